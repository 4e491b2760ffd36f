"""Where a printed statement is off, does it fail, and does its correction hold?"""

from collections.abc import Sequence

from analysis.sections.errata import errata
from experiments.command import main
from manifolds._common import MAX_SAMPLES
from manifolds.study._plan import Experiment, Key, Row, Section, Settings

MANIFOLDS = ["torus", "swiss-roll-2", "circle", "flat-torus", "nonuniform-signal"]
PRESETS: dict[str, Row] = {
    "smoke": {"samples": 300, "repeats": 2},
    "quick": {"samples": 1000, "repeats": 8},
    "full": {"samples": 2000, "repeats": 16},
}
KEYS = {
    "samples": Key("the number of samples m", 100, MAX_SAMPLES),
    "repeats": Key("repeats; the cheap, noisy measures take a multiple", 2, 1000),
}


def plan(settings: Settings, manifolds: Sequence[str]) -> list[Section]:
    return [each for each in errata(settings) if each.claims[0].manifold in manifolds]


EXPERIMENT = Experiment(
    "errata",
    "Errata",
    __doc__,
    plan,
    PRESETS,
    KEYS,
    MANIFOLDS,
    why_fixed="each misprint is measured where it shows",
)

if __name__ == "__main__":
    main(EXPERIMENT.name)
