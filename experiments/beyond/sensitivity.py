"""A check is worth what it can reject: the smallest mistake of each kind that each theorem catches.

Each probe takes a theorem's real claims on one manifold, with their trials, predictions and
tolerances. It runs the trials as they are, to see how they scatter, and one of them again with a
mistake, to see how far that moves each claim. A mistake is caught if it makes a claim fail 19 times
in 20. Slopes are left aside, since a small mistake moves a size first.
"""

from typing import NamedTuple

import numpy as np

from analysis.common import Names, Row, Settings
from analysis.trials.mistakes import KINDS
from analysis.trials.sensitivity import smallest_caught
from experiments import eigenvalues, error_split, knn_risk, learned_knn, pointwise
from experiments.dww import theorem_1 as dww_1
from experiments.dww import theorem_2 as dww_2
from experiments.dww import theorem_3 as dww_3
from experiments.dww import theorem_4 as dww_4
from experiments.wang import theorem_1 as wang_1
from experiments.wang import theorem_2 as wang_2
from experiments.wang import theorem_3 as wang_3
from experiments.wang import theorem_4 as wang_4
from experiments.wang import theorem_s1 as wang_s1
from manifolds.study import Claim, Experiment, Result, Section, Series, Sweep


class Probe(NamedTuple):
    """Some `parts` of a theorem on a `manifold`, with the settings of an `experiment`."""

    manifold: str
    experiment: Experiment
    parts: tuple
    kinds: tuple[str, ...]


_SPECTRAL = ("eigenvalues", "one_eigenvalue", "alpha", "bandwidth", "norm")
_POINTWISE = ("operator", "alpha", "bandwidth")
_ROLL, _SPECTRA, _OPERATORS = "swiss-roll-1", eigenvalues.EXPERIMENT, pointwise.EXPERIMENT
PROBES = {
    "DWW 1": Probe("nonuniform-circle", _OPERATORS, (dww_1.bias,), _POINTWISE),
    "DWW 2": Probe(
        _ROLL, _SPECTRA, (dww_2.EACH_TRIAL.eigenvalues, dww_2.EACH_TRIAL.eigenvectors), _SPECTRAL
    ),
    "DWW 3": Probe(
        _ROLL, _SPECTRA, (dww_3.EACH_TRIAL.heat_kernel,), ("eigenvalues", "bandwidth", "volume")
    ),
    "DWW 4": Probe(
        "circle",
        error_split.EXPERIMENT,
        (dww_4.EACH_TRIAL.eigenvalues, dww_4.EACH_TRIAL.eigenvectors),
        _SPECTRAL,
    ),
    "Wang 1": Probe("nonuniform-signal", _OPERATORS, (wang_1.bias,), _POINTWISE),
    "Wang 2": Probe("flat-torus", knn_risk.EXPERIMENT, (wang_2.risk,), ("leak",)),
    "Wang 3": Probe(
        _ROLL, _SPECTRA, (wang_3.EACH_TRIAL.eigenvalues, wang_3.EACH_TRIAL.eigenvectors), _SPECTRAL
    ),
    "Wang 4": Probe("flat-torus", learned_knn.EXPERIMENT, (wang_4.in_labels,), ("leak",)),
    "Wang S1": Probe("nonuniform-signal", _OPERATORS, (wang_s1.bias,), _POINTWISE),
}
# What the sharpest claims are built to catch. The other rows are only measured.
_SPECTRAL_AIMS = {"eigenvalues": 0.003, "one_eigenvalue": 0.003, "alpha": 0.01, "norm": 0.01}
AIMS = {"DWW 2": _SPECTRAL_AIMS, "Wang 3": _SPECTRAL_AIMS, "DWW 3": {"volume": 0.01}}
_AIM = "The ceiling is the mistake that these claims are built to catch."
_NONE = "Each is one estimate, and a size of 1 means that none up to that is caught."


def smallest_mistakes(settings: Settings, manifolds: Names) -> Section:
    title, points, claims = "The smallest mistake caught", [], []
    for theorem, probe in PROBES.items():
        if probe.manifold not in manifolds:
            continue
        points.append({"manifold": probe.manifold, "theorem": theorem, "of": settings["preset"]})
        for kind in probe.kinds:
            series = Series({"theorem": theorem, "mistake": kind}, "repeat", "smallest")
            name, aim = f"{title}: {theorem}, in {KINDS[kind]}", AIMS.get(theorem, {}).get(kind)
            claims.append(
                Claim(name, series, 0.0, aim, note=_AIM, manifold=probe.manifold)
                if aim
                else Claim.measurement(name, series, manifold=probe.manifold)
            )
    statement = (
        "For each theorem, the smallest mistake that makes one of its claims fail 19 times in 20, "
        "in either direction, on one manifold and at this preset. A size is a share, so 0.002 is "
        "0.2%. For α it is a difference. For a leak it is the spread of the raw coordinates that "
        f"are added to a representation, over that of the representation. {_NONE}"
    )
    sweep = Sweep("mistakes", sensitivity_trial, points, repeats=1, slow=True)
    return Section("smallest", title, "Our claims", statement, sweep, claims=claims, headline=True)


def sensitivity_trial(rng: np.random.Generator, manifold: str, theorem: str, of: str) -> list[Row]:
    """A row for each kind of mistake, for the claims `of` a preset."""
    probe = PROBES[theorem]
    planned = [part(probe.experiment.presets[of], [manifold]) for part in probe.parts]
    sections = [x for each in planned for x in (each if isinstance(each, list) else [each])]
    return smallest_caught(rng, sections, probe.kinds)


RESULT = Result(
    "Sensitivity",
    "The claims catch eigenvalues that are 0.3% off, an α off by 0.01 and a volume 1% off.",
    parts=[smallest_mistakes],
)
