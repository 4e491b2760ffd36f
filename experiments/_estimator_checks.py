"""That a theorem is tested on the estimator that it is about, to a hundredth of a percent.

A slope would forgive a small mistake. These claims do not, with `sample_weight` or without it.
"""

from dataclasses import KW_ONLY, dataclass, replace

from analysis.common import ERROR_NAMES, Names, Row, Settings
from analysis.compared import as_control
from analysis.theory.hand_settings import recovered, significant
from analysis.theory.model import is_smooth, why_outside
from analysis.trials.estimator_checks import (
    MISTAKES,
    against_the_exact_operator,
    against_the_plain_formula,
)
from experiments._bounds import cases
from manifolds import get_manifold
from manifolds.study import Claim, Section, Series, Sweep

# A fifth of the 0.05% that must be caught in an eigenvalue. An approximate solver gives the modes
# less accurately than their eigenvalues.
TOLERANCES = {"values": 1e-4, "sup": 1e-3, "heat": 1e-3}
SAMPLES = 500
_STATEMENT = (
    "On 10¹⁸ counted samples the estimate must be that of the exact operator, which a separate "
    f"quadrature gives. On {SAMPLES} real samples, with no weights, it must be that of the papers' "
    "formula written out plainly, with each of the three solvers. The errors are relative."
)


@dataclass(frozen=True)
class EstimatorChecks:
    """For samples of n views and for this α, by default `on` some manifolds."""

    name: str
    source: str
    _: KW_ONLY
    on: Names
    n: int = 1
    alpha: float = 1.0

    def eigenvalues(self, settings: Settings, manifolds: Names) -> Section:
        return self._section("values", cases(settings, manifolds, self.on, beside=False))

    def eigenvectors(self, settings: Settings, manifolds: Names) -> Section:
        section = self._section("sup", cases(settings, manifolds, self.on, beside=False))
        return replace(section, name=f"{self.name}-vectors")

    def heat_kernel(self, settings: Settings, manifolds: Names) -> Section:
        return self._section("heat", cases(settings, manifolds, self.on, beside=False))

    def with_mistakes(self, counted: Names, real: Names) -> Section:
        """The claims on eigenvalues, for an estimator with each of the named `MISTAKES`."""
        right = self._section("values", self.on[:1])
        sweeps, claims = [], []
        for sweep, claim, mistakes in zip(
            [right.sweep, *right.other_sweeps], right.claims, (real, counted), strict=True
        ):
            points = [sweep.points[0] | {"mistake": each} for each in mistakes]
            sweeps.append(Sweep(sweep.name, sweep.trial, points, repeats=1))
            for each in mistakes:
                series = replace(claim.series, where=claim.series.where | {"mistake": each})
                name = f"{claim.name}, with {MISTAKES[each]}"
                claims.append(as_control(replace(claim, name=name, series=series)))
        return replace(right, sweep=sweeps[0], other_sweeps=sweeps[1:], claims=claims)

    def _section(self, error: str, manifolds: Names) -> Section:
        title = f"The estimator itself, {'one view' if self.n == 1 else 'several views'}"
        real: list[Row] = []
        counted: list[Row] = []
        for each in manifolds:
            space = recovered(each, self.n)
            has_views = get_manifold(each).signal_dim < get_manifold(each).dim
            if why_outside(space) or (self.n > 1 and not has_views):
                continue  # the theorem's own section gives the notice
            # So wide that every sample has neighbours, and that the exact operator is cheap.
            t = significant(2 / space.eigenvalues(5)[-1], 2)
            point = {"manifold": each, "t": t, "alpha": self.alpha}
            real.append(point | {"m": SAMPLES, "n": self.n})
            if is_smooth(space) and space.signal_dim <= 2:
                counted.append(point | {"n": 1} if self.n == 1 else point)
        sweeps = {
            "real samples": Sweep(f"{self.name}-real", against_the_plain_formula, real, 1),
            "counted samples": Sweep(
                f"{self.name}-counted", against_the_exact_operator, counted, 1
            ),
        }
        claims = [
            Claim(
                f"{title}: {ERROR_NAMES[error]}, on {kind}",
                Series({"sweep": sweep.name, "manifold": point["manifold"]}, "t", error),
                predicted=0.0,
                tolerance=TOLERANCES[error],
            )
            for kind, sweep in sweeps.items()
            for point in sweep.points
        ]
        first, *others = sweeps.values()
        others = [each for each in others if each.points]
        return Section(
            self.name, title, self.source, _STATEMENT, first, claims=claims, other_sweeps=others
        )
