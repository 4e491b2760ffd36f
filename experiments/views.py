"""What do more views buy: the signal factor's spectrum, and at what rate in n?"""

from analysis.common import Row
from experiments.command import main
from experiments.wang import lemma_4, theorem_3
from manifolds.study import Experiment, Key

PRESETS: dict[str, Row] = {
    "smoke": {"n": (2, 3, 4), "law_n": (2, 3, 4), "samples": 250, "repeats": 2},
    "quick": {"n": (3, 8, 20), "law_n": (6, 12, 24), "samples": 500, "repeats": 4},
    "full": {"n": (3, 6, 12, 24), "law_n": (6, 12, 24, 48), "samples": 1000, "repeats": 6},
}
KEYS = {
    "n": Key("numbers of views for the bound", 2, 1000),
    "law_n": Key("numbers of views for the sharp law", 2, 1000),
    "samples": Key(
        "the m that is held fixed; twice it for the spectra, half for the law", 200, 6000
    ),
    "repeats": Key("repeats", 2, 1000),
}

EXPERIMENT = Experiment(
    "views",
    "Views",
    __doc__,
    parts=[theorem_3.which_spectrum, theorem_3.in_views, lemma_4.view_law],
    presets=PRESETS,
    keys=KEYS,
    manifolds=theorem_3.MANIFOLDS,
)

if __name__ == "__main__":
    main(EXPERIMENT.name)
