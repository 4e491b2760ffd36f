"""The sharpest test of a theorem's estimator: predict each trial, and judge what is left.

The first order of a sample's noise is known from the influence function. The rest is of order 1/m,
so a few thousand samples resolve a mistake that the error itself would hide.
"""

from dataclasses import dataclass, replace

from analysis.common import FIT_KEYS, Names, Row, Settings, tapered
from analysis.compared import Compared, as_control, sharp_if_wide
from analysis.theory.derived import leave_out, settings_for, suited_to_sampling
from analysis.theory.expanded import why_no_expansion
from analysis.theory.hand_settings import FitSettings, recovered
from analysis.theory.remainders import controls, remainders
from analysis.trials.remainder import remainder_trial
from manifolds.study import Claim, Panel, Rate, Section, Sweep

REMAINDER_EXPONENT = -1.0
TITLE = "Each trial predicted"
# The kernels are very wide, so that their rank is low and large samples are cheap. They join the
# turns of the spiral, in the prediction as in the estimate.
ONE_VIEW = {
    "torus": FitSettings(t=32.0, n=1, modes=11),
    "swiss-roll-1": FitSettings(t=32.0, n=1, modes=5),
    "swiss-roll-2": FitSettings(t=48.0, n=1, modes=5),
    "sphere-circle": FitSettings(t=1.6, n=1, modes=6),
}
MANY_VIEWS = {
    "torus": FitSettings(t=32.0, n=3, modes=3),
    "swiss-roll-1": FitSettings(t=32.0, n=3, modes=5),
    "swiss-roll-2": FitSettings(t=16.0, n=3, modes=2),
    "sphere-circle": FitSettings(t=1.6, n=3, modes=4),
}
_METHOD = (
    "This is the papers' estimator, with its diagonal, at a wide bandwidth. The influence function "
    "of the exact operator predicts each estimate from where its samples fell. What is left must "
    "fall like 1/m, and have the mean that the second order predicts."
)


@dataclass(frozen=True)
class Remainders:
    """The sections of one sweep, which has a `name` and these `fits` on the built-in manifolds."""

    name: str
    source: str
    fits: dict[str, FitSettings]
    alpha: float = 1.0
    takes_others: bool = True

    def eigenvalues(self, settings: Settings, manifolds: Names) -> Section:
        both, claims, panels = self.compared(settings, manifolds), [], []
        for point, sizes in _by_manifold(both.measured):
            rate, last = _rate(both, point, "eigenvalues", "left_values", sizes), {"m": sizes[-1]}
            claims += both.claims(TITLE, rate)
            claims.append(_mean(both, point, "the mean over the modes", "left_mean", rate.end))
            for k in range(1, point["modes"]):
                claims.append(_mean(both, point, f"μ{k}", f"left_{k}", last))
            wrong = f"μ1 made {controls(point['is_sharp']).eigenvalue:.1%} too large"
            claims.append(as_control(_mean(both, point, wrong, "left_1_wrong", last)))
            panels.append(_panel(rate))
            panels[-1].curves.insert(0, both.curve(rate.series))
        statement = f"{_METHOD} The curve is its root mean square over the eigenvalues."
        return self._section(self.name, statement, both, panels, claims)

    def eigenvectors(self, settings: Settings, manifolds: Names) -> Section:
        both, claims, panels = self.compared(settings, manifolds), [], []
        for point, sizes in _by_manifold(both.measured):
            rate, last = _rate(both, point, "eigenspaces", "left_l2", sizes), {"m": sizes[-1]}
            wrong = f"a norm made {controls(point['is_sharp']).scale:.0%} too large"
            claims += [
                *rate.claims(TITLE),
                _mean(both, point, "their norm", "left_norm", last),
                as_control(_mean(both, point, wrong, "left_norm_wrong", last)),
            ]
            panels.append(_panel(rate))
        statement = f"{_METHOD} The curve is its L² norm, by eigenspace, on 100 of the samples."
        return self._section(f"{self.name}-vectors", statement, both, panels, claims)

    def heat_kernel(self, settings: Settings, manifolds: Names) -> Section:
        both, claims, panels = self.compared(settings, manifolds), [], []
        for point, sizes in _by_manifold(both.measured):
            rate, last = _rate(both, point, "heat kernel", "left_heat", sizes), {"m": sizes[-1]}
            wrong = f"a volume made {controls(point['is_sharp']).scale:.0%} too large"
            claims += [
                *rate.claims(TITLE),
                _mean(both, point, "its scale", "left_scale", last),
                as_control(_mean(both, point, wrong, "left_scale_wrong", last)),
            ]
            if point["n"] == 1:
                claims.append(_mean(both, point, "the volume", "left_volume", {"m": sizes[0]}))
            panels.append(_panel(rate))
        statement = (
            f"{_METHOD} The curve is its largest value in the heat kernel at τ = 1 / μ₁, among 100 "
            "of the samples. The volume is the kernel's own estimate, and is predicted too."
        )
        return self._section(self.name, statement, both, panels, claims)

    @property
    def has_views(self) -> bool:
        return all(fit.n > 1 for fit in self.fits.values())

    def fits_of(self, settings: Settings, manifolds: Names) -> dict[str, FitSettings]:
        """Another manifold takes the setting of its sampling law, if that has views as these do."""
        fits, sizes = {x: self.fits[x] for x in manifolds if x in self.fits}, settings["sampling_m"]
        others = [x for x in manifolds if x not in fits and self.takes_others]
        for each in suited_to_sampling(others, sizes):
            fit = settings_for(each).sampling
            if (fit.n > 1) != self.has_views:
                continue
            if reason := why_no_expansion(recovered(each, fit.n), fit, max(sizes)):
                leave_out(TITLE, each, reason)
            else:
                fits[each] = fit
        return fits

    def compared(self, settings: Settings, manifolds: Names) -> Compared:
        """Another manifold's kernel may not have a low rank, so it keeps to the sampling law's last
        three sizes."""
        points: list[Row] = []
        repeats: list[int] = []
        for each, fit in self.fits_of(settings, manifolds).items():
            is_sharp, more = each in self.fits, {} if self.alpha == 1 else {"alpha": self.alpha}
            sizes = settings["remainder_m"] if is_sharp else sorted(settings["sampling_m"])[-3:]
            points += (own := [fit.point(each, m, is_sharp=is_sharp, **more) for m in sizes])
            repeats += tapered(settings["remainder_repeats"], own, "m")
        sweep = Sweep(self.name, remainder_trial, points, repeats, same_sample=FIT_KEYS)
        return Compared.of(sweep, remainders, judged=lambda point: True)

    def _section(
        self, name: str, statement: str, both: Compared, panels: list[Panel], claims: list[Claim]
    ) -> Section:
        views = "many views" if self.has_views else "one view"
        claims = [replace(x, name=x.name.replace(TITLE, f"{TITLE}, {views}")) for x in claims]
        title, source = f"{TITLE}, {views}", f"{self.source}, sharpened"
        theory = [both.theory]
        return Section(
            name, title, source, statement, both.measured, panels, claims, other_sweeps=theory
        )


def _by_manifold(sweep: Sweep) -> list[tuple[Row, list[int]]]:
    points = {point["manifold"]: point for point in sweep.points}
    return [
        (point, sorted(each["m"] for each in sweep.points if each["manifold"] == name))
        for name, point in points.items()
    ]


def _rate(both: Compared, point: Row, label: str, column: str, sizes: list[int]) -> Rate:
    series = both.series({"manifold": point["manifold"]}, "m", column)
    rate = Rate(label, series, REMAINDER_EXPONENT, tolerance=0.15, end={"m": sizes[1]})
    return sharp_if_wide(rate, sizes)


def _mean(both: Compared, point: Row, subject: str, column: str, end: Row) -> Claim:
    series = both.series({"manifold": point["manifold"]}, "m", column)
    return both.size(f"{TITLE}: what is left of {subject}, at m = {end['m']}", series, end)


def _panel(rate: Rate) -> Panel:
    return Panel.of_rates(rate.series.where["manifold"], [rate], "relative remainder")
