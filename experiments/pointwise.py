"""Does the graph Laplacian, applied to a function, converge to the stated operator?"""

from analysis.common import MAX_SAMPLES, Row
from experiments._spectral_presets import COUNTED, COUNTED_KEYS
from experiments.command import main
from experiments.dww import theorem_1 as dww_1
from experiments.wang import theorem_1 as wang_1
from experiments.wang import theorem_s1
from manifolds.study import Experiment, Key

PRESETS: dict[str, Row] = {
    "smoke": COUNTED["smoke"] | {"m": (250, 350, 500), "repeats": 2},
    "quick": COUNTED["quick"] | {"m": (200, 450, 1000), "repeats": 32},
    "full": COUNTED["full"] | {"m": (250, 500, 1000, 2000), "repeats": 64},
}
KEYS = {
    **COUNTED_KEYS,
    "m": Key("numbers of real samples", 100, MAX_SAMPLES),
    "repeats": Key("repeats", 2, 1000),
}

EXPERIMENT = Experiment(
    "pointwise",
    "Pointwise convergence",
    __doc__,
    parts=[
        theorem_s1.limit,
        theorem_s1.density,
        dww_1.at_every_sample,
        wang_1.at_every_sample,
        theorem_s1.bias,
        wang_1.few_views,
        dww_1.noise,
        theorem_s1.on_eigenfunctions,
    ],
    presets=PRESETS,
    keys=KEYS,
    manifolds=["nonuniform-circle", "nonuniform-sphere", "nonuniform-signal"],
)

if __name__ == "__main__":
    main(EXPERIMENT.name)
