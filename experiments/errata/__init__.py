"""Three kinds of note on the papers, kept apart, one note a file.

A misprint is a statement that a paper prints, and that is false under its own hypotheses. A
difference of protocol lies between a paper's text and its author's code. A note on scope says what
holds where a hypothesis does not, and accuses the papers of nothing.

The experiment `errata` runs every note in this folder that has no presets of its own.
"""

from analysis.common import MAX_SAMPLES, Row
from experiments.catalogue import results_in
from manifolds.study import Experiment, Key

PRESETS: dict[str, Row] = {
    "smoke": {"samples": 300, "repeats": 2},
    "quick": {"samples": 1000, "repeats": 8},
    "full": {"samples": 2000, "repeats": 16},
}
KEYS = {
    "samples": Key("the number of samples m", 100, MAX_SAMPLES),
    "repeats": Key("repeats; the cheap, noisy measures take a multiple", 2, 1000),
}
_NOTES = [each.result for each in results_in("errata") if not each.result.presets]

EXPERIMENT = Experiment(
    "errata",
    "Errata: misprints, protocol and scope",
    "Does each misprint fail and its correction hold, and what holds outside the hypotheses?",
    parts=[part for note in _NOTES for part in note.parts],
    presets=PRESETS,
    keys=KEYS,
    manifolds=list(dict.fromkeys(name for note in _NOTES for name in note.manifolds)),
    why_fixed="each note is measured where it shows",
)
