"""Do the rates last over decades of m, up to a million samples?"""

from analysis.common import MAX_SAMPLES, Row
from experiments.beyond import fast_schedule, large_samples
from experiments.command import main
from manifolds.study import Experiment, Key

PRESETS: dict[str, Row] = {
    "smoke": {
        "circle_m": (250, 500, 4500),
        "product_m": (150, 250, 400),
        "fast_m": (125, 250, 500),
        "large_repeats": 2,
    },
    "quick": {
        "circle_m": (500, 3000, 20_000),
        "product_m": (150, 400, 1200),
        "fast_m": (125, 500, 2000, 8000),
        "large_repeats": 8,
    },
    "full": {
        "circle_m": (1000, 10_000, 100_000, 1_000_000),
        "product_m": (500, 3000, 16_000, 100_000),
        "fast_m": (250, 1000, 4000, 16_000),
        "large_repeats": 8,
    },
}
KEYS = {
    "circle_m": Key("numbers of samples on the circle", 100, 10**7),
    "product_m": Key("numbers of samples on the sphere and the products", 100, 10**6),
    "fast_m": Key("numbers of samples along the fast schedule", 100, MAX_SAMPLES),
    "large_repeats": Key("repeats at the largest m; smaller ones get up to 6 times more", 2, 1000),
}

EXPERIMENT = Experiment(
    "large-samples",
    "Large samples",
    __doc__,
    parts=[large_samples.sampling, large_samples.bounds, fast_schedule.eigenvalues],
    presets=PRESETS,
    keys=KEYS,
    manifolds=list(large_samples.WIDE),
    why_fixed="its bandwidths are set to keep the kernel's rank low",
)

if __name__ == "__main__":
    main(EXPERIMENT.name)
