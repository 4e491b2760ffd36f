"""Does each misprint fail and its correction hold, and what holds outside the hypotheses?"""

from collections.abc import Sequence

from analysis.sections.errata import misprints, notes_on_scope, protocol
from analysis.sections.lemmas import LEMMA_5, LEMMA_10
from experiments.command import main
from manifolds._common import MAX_SAMPLES
from manifolds.study._plan import Experiment, Key, Row, Section, Settings

MANIFOLDS = [
    "torus",
    "swiss-roll-2",
    "circle",
    "flat-torus",
    "nonuniform-signal",
    LEMMA_5,
    LEMMA_10,
]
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
    sections = [*misprints(settings), protocol(settings), *notes_on_scope(settings)]
    return [each for each in sections if each.claims[0].manifold in manifolds]


EXPERIMENT = Experiment(
    "errata",
    "Errata: misprints, protocol and scope",
    __doc__,
    plan,
    PRESETS,
    KEYS,
    MANIFOLDS,
    why_fixed="each note is measured where it shows",
)

if __name__ == "__main__":
    main(EXPERIMENT.name)
