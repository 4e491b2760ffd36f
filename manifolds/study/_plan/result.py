"""A theorem, a lemma, a table or an erratum: the one unit that is run, stored and reported."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Literal, get_args

from manifolds._common import EXTRAS, check_choice
from manifolds.study._plan.section import Section
from manifolds.study._plan.sweep import Row

Group = Literal["theorems", "errata", "beyond", "papers", "figures", "other"]
Settings = Mapping[str, Any]
Part = Callable[[Settings, Sequence[Any]], Section | Sequence[Section]]
"""Plans a section, or several, from the settings of a preset and the cases."""


@dataclass(frozen=True)
class Key:
    """A setting that `--set` may change.

    Its type is that of its value in a preset: a number, or a tuple of them.

    Parameters
    ----------
    meaning : str
        As `manifold-lab list` shows it.
    least, most : float
        The range of each of its values.

    Examples
    --------
    >>> from manifolds.study import Key
    >>> Key("numbers of samples", least=100, most=30_000).most
    30000
    """

    meaning: str
    least: float
    most: float


@dataclass(frozen=True)
class Result:
    """A statement, and the sections that test it. A file holds one, named `RESULT`.

    `manifold-lab run --theorem FILE.py` runs it, and so does `run_results`. One that makes no claim
    is an error.

    Parameters
    ----------
    title : str
        As in "Wang, Theorem 3".
    says : str
        The statement in one sentence.
    parts : sequence of callable
        Each is called as `part(settings, cases)`, and returns a `Section` or a list of them. The
        first that claims a slope gives the report its lead figure and its exponent.
    latex : str, optional
        The statement in full, for its page: text, with formulas in ``\\( \\)`` or, on a line of
        their own, in ``\\[ \\]``.
    place : str, optional
        Where its source prints it. By default, the `source` of its first section.
    hypotheses : sequence of callable, optional
        Each takes a point of a sweep, and returns words on how it breaks the hypothesis, or "".
        A claim that is measured there counts as `outside`. The first line of its docstring, or
        else its name, states the hypothesis in the report.
    lead : dict, optional
        Picks the curves that give the lead figure and the exponent, by the `where` of their series.
    caveat : str, optional
        A condition that the verdict must carry, such as a misprint that is corrected.
    proves_rate : bool, default True
        False if the predicted exponent is not the statement's own, so that it cannot be loose.
    presets : dict, optional
        The `settings` for each of "smoke", "quick" and "full". By default there are none. A preset
        may have "manifolds" of its own.
    keys : dict of str to Key, optional
        The settings that `--set` may change.
    manifolds : sequence of Case or str, optional
        The `cases` that its parts get, unless `--manifold` gives others. A built-in manifold's
        name stands for its `Case` with no settings.
    why_fixed : str, optional
        The reason why it takes no other manifold.
    takes : {"estimators", "data"}, optional
        Its parts read from `settings`, under this key, what `--estimator` or `--data` gives.
    takes_kernels : bool, default False
        Its parts read from `settings["kernels"]` what `--kernel` gives, which may be nothing. Each
        is text that `manifolds.Kernel` takes. Any other result is left out if a kernel is given.
    exponent : callable, optional
        From a dimension to the power of 1/m that it proves for the eigenvalues' error, which must
        be its lead figure's. The report draws that beside the measured ones.
    extra : str, optional
        It runs only where this extra of the package is installed.
    name : str, optional
        Of its folder in a run. By default it comes from its file, or else from its title.
    group : {"theorems", "errata", "beyond", "papers", "figures", "other"}, default "theorems"
        Its place in the report. Only "figures" may do without a claim.
    experiments : sequence of str, optional
        The lists that it belongs to. The command fills in these last three for its own results.

    Examples
    --------
    >>> from manifolds.study import Rate, Result, Section, Series, Sweep
    >>> def trial(rng, m):
    ...     return {"error": abs(rng.normal(size=m).mean())}
    >>> def noise(settings, cases):
    ...     sweep = Sweep("means", trial, [{"m": m} for m in (10, 100, 1000)], repeats=200)
    ...     rate = Rate("mean", Series({}, "m", "error"), -0.5, tolerance=0.1)
    ...     return Section.of_rates("noise", "Noise", "Laplace", "It falls.", sweep, [rate])
    >>> Result("Central limit theorem", "A mean errs by m^(-1/2).", [noise]).name
    'central-limit-theorem'
    """

    title: str
    says: str
    parts: Sequence[Part]
    _: KW_ONLY
    latex: str = ""
    place: str = ""
    hypotheses: Sequence[Callable[[Row], str]] = ()
    lead: Row = field(default_factory=dict)
    caveat: str = ""
    proves_rate: bool = True
    presets: Mapping[str, Settings] = field(default_factory=dict)
    keys: Mapping[str, Key] = field(default_factory=dict)
    manifolds: Sequence[str] = ()
    why_fixed: str = ""
    takes: str = ""
    takes_kernels: bool = False
    exponent: Callable[[int], float] | None = None
    extra: str = ""
    name: str = ""
    group: Group = "theorems"
    experiments: Sequence[str] = ()

    def __post_init__(self) -> None:
        if not (isinstance(self.parts, Sequence) and self.parts and all(map(callable, self.parts))):
            raise ValueError(
                f"{self.title} makes no claim: its parts must list one or more functions, each "
                "of which plans a Section"
            )
        for preset, settings in self.presets.items():
            if absent := self.keys.keys() - settings.keys():
                raise ValueError(f"{self.title}: the preset {preset} lacks the key {min(absent)}")
        check_choice("group", self.group, get_args(Group))
        if self.extra:
            check_choice("extra", self.extra, EXTRAS)
        if self.takes:
            check_choice("takes", self.takes, ("estimators", "data"))
        # The class is frozen, so its fields cannot be assigned in the usual way.
        vars(self)["presets"] = self.presets or {x: {} for x in ("smoke", "quick", "full")}
        vars(self)["name"] = self.name or as_name(self.title.lower())
        if re.search(r"^\.|[/\\]", self.name):
            raise ValueError(f"a result cannot be named {self.name!r}, as that names its folder")


def as_name(text: str) -> str:
    return re.sub(r"[\W_]+", "-", text).strip("-") or "result"


def natural_order(title: str) -> str:
    """In which Lemma 5 comes before Lemma 10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(6), title)
