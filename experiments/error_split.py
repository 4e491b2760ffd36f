"""Where does the error come from, how small can it be made, and how loose are the bounds?"""

from analysis.common import MAX_SAMPLES, Row
from analysis.theory.hand_settings import HAND_SETTINGS, SPHERES
from experiments import _spectral_presets as spectral
from experiments.command import main
from experiments.dww import remark_5, theorem_2, theorem_4
from experiments.wang import error_terms
from manifolds.study import Experiment, Key

_OWN: dict[str, Row] = {
    "smoke": {"m": (250, 350, 500), "tail_m": (100, 120, 140), "samples": 250, "repeats": 2},
    "quick": {"m": (250, 550, 1200), "tail_m": (100, 200, 400), "samples": 500, "repeats": 6},
    "full": {
        "m": (250, 500, 1000, 2000, 4000),
        "tail_m": (125, 250, 500, 1000),
        "samples": 1000,
        "repeats": 8,
    },
}
PRESETS = {name: spectral.PRESETS[name] | own for name, own in _OWN.items()}
KEYS = {
    "m": Key("numbers of samples", 100, MAX_SAMPLES),
    "tail_m": Key("numbers of samples for the 95th percentile", 100, MAX_SAMPLES),
    "samples": Key("the m at which the error is split", 100, 6000),
    "repeats": Key("repeats", 2, 1000),
    **{name: spectral.KEYS[name] for name in ("remainder_m", "remainder_repeats")},
}

EXPERIMENT = Experiment(
    "error-split",
    "The parts of the error",
    __doc__,
    parts=[
        error_terms.terms,
        remark_5.best_bandwidth,
        theorem_4.eigenvalues,
        theorem_4.eigenvectors,
        theorem_4.EACH_TRIAL.eigenvalues,
        theorem_4.EACH_TRIAL.eigenvectors,
        theorem_2.more_modes,
        theorem_2.high_probability,
    ],
    presets=PRESETS,
    keys=KEYS,
    manifolds=[*HAND_SETTINGS, *SPHERES],
)

if __name__ == "__main__":
    main(EXPERIMENT.name)
