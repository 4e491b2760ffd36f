"""A theorem, a lemma, a table or an erratum: the unit of which the report gives one answer."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from pathlib import Path
from typing import NamedTuple

from manifolds.study._plan.experiment import Key, Part, Settings
from manifolds.study._plan.sweep import Row

OUTSIDE = "Outside the paper's hypotheses: "  # in a claim's note, before those that are broken


@dataclass(frozen=True)
class Result:
    """A statement, and the sections that test it. A file holds one, named `RESULT`.

    `manifold-lab run --theorem FILE.py` runs it. One that makes no claim is an error.

    Parameters
    ----------
    title : str
        As in "Wang, Theorem 3".
    says : str
        The statement in one sentence.
    parts : sequence of callable
        Each is called as `part(settings, manifolds)`, and returns a `Section` or a list of them.
        The first that claims a slope gives the report its lead figure and its exponent.
    hypotheses : sequence of callable, optional
        Each takes a point of a sweep, and returns words on how it breaks the hypothesis, or "".
        Those words are added to the note of every claim that is measured there.
    lead : dict, optional
        If the lead figure has several kinds of curve, picks those that give the exponent.
    caveat : str, optional
        A condition that the verdict must carry, such as a misprint that is corrected.
    proves_rate : bool, default True
        False if the predicted exponent is not the statement's own, so that it cannot be loose.
    presets : dict, optional
        The `settings` for each of "smoke", "quick" and "full". By default there are none.
    keys : dict of str to Key, optional
        The settings that `--set` may change.
    manifolds : sequence of str, optional
        The names that its parts get, unless `--manifold` gives others. A part that an `Experiment`
        lists takes these last three from there.

    Examples
    --------
    >>> from manifolds.study import Rate, Result, Section, Series, Sweep
    >>> def trial(rng, m):
    ...     return {"error": abs(rng.normal(size=m).mean())}
    >>> def noise(settings, manifolds):
    ...     sweep = Sweep("means", trial, [{"m": m} for m in (10, 100, 1000)], repeats=200)
    ...     rate = Rate("mean", Series({}, "m", "error"), -0.5, tolerance=0.1)
    ...     return Section.of_rates("noise", "Noise", "Laplace", "It falls.", sweep, [rate])
    >>> RESULT = Result("Central limit theorem", "A mean errs by m^(-1/2).", [noise])
    >>> RESULT.parts[0]({}, []).claims[0].predicted
    -0.5
    """

    title: str
    says: str
    parts: Sequence[Part]
    _: KW_ONLY
    hypotheses: Sequence[Callable[[Row], str]] = ()
    lead: Row = field(default_factory=dict)
    caveat: str = ""
    proves_rate: bool = True
    presets: Mapping[str, Settings] = field(default_factory=dict)
    keys: Mapping[str, Key] = field(default_factory=dict)
    manifolds: Sequence[str] = ()

    def __post_init__(self) -> None:
        if not (isinstance(self.parts, Sequence) and self.parts and all(map(callable, self.parts))):
            raise ValueError(
                f"{self.title} makes no claim: its parts must list one or more functions, each "
                "of which plans a Section"
            )
        for preset, settings in self.presets.items():
            if absent := self.keys.keys() - settings.keys():
                raise ValueError(f"{self.title}: the preset {preset} lacks the key {min(absent)}")


class Listed(NamedTuple):
    """A result as the command knows it: by the `name` and the `group` that its `file` gives it,
    with the `experiments` that run its parts."""

    name: str
    group: str
    result: Result
    file: Path
    experiments: tuple[str, ...] = ()


def natural_order(title: str) -> str:
    """In which Lemma 5 comes before Lemma 10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(6), title)
