"""Where does the error come from, how small can it be made, and how loose are the bounds?"""

from analysis.common import MAX_SAMPLES, Row
from analysis.theory.hand_settings import HAND_SETTINGS
from experiments import _spectral_presets as spectral
from experiments.command import main
from experiments.dww import remark_5, theorem_2, theorem_4
from experiments.wang import error_terms
from manifolds.study import Experiment, Key

_OWN: dict[str, Row] = {
    "smoke": {"m": (250, 350, 500), "samples": 250, "repeats": 2, "rate_repeats": 8},
    "quick": {"m": (250, 550, 1200), "samples": 500, "repeats": 6, "rate_repeats": 96},
    "full": {"m": (250, 500, 1000, 2000, 4000), "samples": 1000, "repeats": 8, "rate_repeats": 288},
}
PRESETS = {name: spectral.COUNTED[name] | own for name, own in _OWN.items()}
KEYS = {
    "m": Key("numbers of real samples", 100, MAX_SAMPLES),
    "samples": Key("the m at which the error is split", 100, 6000),
    "repeats": Key("repeats on real samples", 2, 1000),
    "rate_repeats": Key(
        "repeats of the true rates where noise leads; the others get fewer", 8, 1000
    ),
    **spectral.COUNTED_KEYS,
}

EXPERIMENT = Experiment(
    "error-split",
    "The parts of the error",
    __doc__,
    parts=[
        error_terms.terms,
        remark_5.true_rates,
        theorem_4.eigenvalues,
        theorem_4.eigenvectors,
        theorem_4.against_alpha_one,
        theorem_4.CHECKS.eigenvalues,
        theorem_4.CHECKS.eigenvectors,
        theorem_2.more_modes,
    ],
    presets=PRESETS,
    keys=KEYS,
    manifolds=[*HAND_SETTINGS, "circle", "sphere"],
)

if __name__ == "__main__":
    main(EXPERIMENT.name)
