"""What do more views buy: the signal factor's spectrum, and at what rate in n?"""

from analysis.common import Row
from experiments._spectral_presets import COUNTED, COUNTED_KEYS
from experiments.command import main
from experiments.wang import lemma_4, theorem_3
from experiments.wang._theorem_3_spectra import MANIFOLDS
from manifolds.study import Experiment, Key

_LAW_N = tuple(10**power for power in (1, 3, 5, 7, 9, 12))
PRESETS: dict[str, Row] = {
    "smoke": {"counted_n": (10, 100, 1000), "law_n": (2, 3, 4), "samples": 250, "repeats": 2},
    "quick": {
        "counted_n": tuple(10**power for power in (2, 4, 7, 9, 12)),
        "law_n": _LAW_N,
        "samples": 500,
        "repeats": 4,
    },
    "full": {
        "counted_n": tuple(10**power for power in (1, 3, 5, 7, 9, 11, 12)),
        "law_n": _LAW_N,
        "samples": 1000,
        "repeats": 6,
    },
}
for name, preset in PRESETS.items():
    preset["counted_repeats"] = COUNTED[name]["counted_repeats"]
KEYS = {
    "samples": Key("half the m of the spectra, and twice that of the view law", 200, 6000),
    "repeats": Key("repeats on real samples", 2, 1000),
    **COUNTED_KEYS,
}

EXPERIMENT = Experiment(
    "views",
    "Views",
    __doc__,
    parts=[theorem_3.which_spectrum, theorem_3.in_views, lemma_4.view_law],
    presets=PRESETS,
    keys=KEYS,
    manifolds=MANIFOLDS,
)

if __name__ == "__main__":
    main(EXPERIMENT.name)
