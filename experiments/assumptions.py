"""What is estimated when an assumption of the papers is broken?"""

from analysis.common import MAX_SAMPLES, Row
from experiments.beyond import assumptions, cryo_em, few_views
from experiments.command import main
from manifolds.study import Experiment, Key

PRESETS: dict[str, Row] = {
    "smoke": {"samples": 300, "repeats": 2},
    "quick": {"samples": 1000, "repeats": 5},
    "full": {"samples": 2000, "repeats": 16},
}
KEYS = {
    "samples": Key("the number of samples m", 100, MAX_SAMPLES),
    "repeats": Key("repeats", 2, 1000),
}

EXPERIMENT = Experiment(
    "assumptions",
    "Assumptions",
    __doc__,
    parts=[assumptions.limit, assumptions.violations, few_views.bias, cryo_em.example],
    presets=PRESETS,
    keys=KEYS,
    manifolds=[assumptions.DEFORMED, cryo_em.NAME],
    why_fixed="it builds shapes of its own",
)

if __name__ == "__main__":
    main(EXPERIMENT.name)
