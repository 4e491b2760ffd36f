"""Sections that run together, on shared settings."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

from manifolds.study._plan.section import Section

Settings = Mapping[str, Any]
Part = Callable[[Settings, Sequence[str]], Section | Sequence[Section]]
"""Plans a section, or several, from the settings of a preset and the names of the manifolds."""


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
class Experiment:
    """Parts of several results that share their settings, their trials and a folder of a run.

    A `Result` needs none: what no experiment lists runs as one of its own.

    Parameters
    ----------
    name : str
        As in `manifold-lab run NAME`. It also names the folder.
    title, question : str
        For the report, and for `manifold-lab list`.
    parts : sequence of callable
        As for a `Result`. Where two give sections of one name, these are joined.
    presets, keys, manifolds
        As for a `Result`.
    why_fixed : str, optional
        The reason why it takes no other manifold.
    compares : bool, default False
        Its parts read users' estimators from `settings["estimators"]`.
    reads_images : bool, default False
        Its parts read images from `settings["data"]`.
    extra : str, optional
        It runs only where this extra of the package is installed.

    Examples
    --------
    >>> from manifolds.study import Experiment
    >>> presets = {"quick": {"repeats": 10}}
    >>> Experiment("noise", "Noise", "How large is it?", [], presets, {}, ["circle"]).manifolds
    ['circle']
    """

    name: str
    title: str
    question: str
    parts: Sequence[Part]
    presets: Mapping[str, Settings]
    keys: Mapping[str, Key]
    manifolds: Sequence[str]
    _: KW_ONLY
    why_fixed: str = ""
    compares: bool = False
    reads_images: bool = False
    extra: str = ""
