"""Does the graph Laplacian, applied to a function, converge to the stated operator?"""

from analysis.common import MAX_SAMPLES, Row
from analysis.theory.pointwise import ONE_VIEW, PRODUCTS
from experiments.command import main
from experiments.dww import theorem_1 as dww_1
from experiments.wang import theorem_1 as wang_1
from experiments.wang import theorem_s1
from manifolds.study import Experiment, Key

PRESETS: dict[str, Row] = {
    "smoke": {"m": (250, 350, 500), "repeats": 2},
    "quick": {"m": (200, 450, 1000), "repeats": 32},
    "full": {"m": (250, 500, 1000, 2000), "repeats": 64},
}
KEYS = {"m": Key("numbers of samples", 100, MAX_SAMPLES), "repeats": Key("repeats", 2, 1000)}

EXPERIMENT = Experiment(
    "pointwise",
    "Pointwise convergence",
    __doc__,
    parts=[
        theorem_s1.limit,
        theorem_s1.density,
        dww_1.at_every_sample,
        wang_1.at_every_sample,
        dww_1.bias,
        theorem_s1.bias,
        wang_1.bias,
        dww_1.noise,
        theorem_s1.on_eigenfunctions,
    ],
    presets=PRESETS,
    keys=KEYS,
    manifolds=[*ONE_VIEW, *PRODUCTS],
)

if __name__ == "__main__":
    main(EXPERIMENT.name)
