"""The sections of the learned-knn experiment."""

from dataclasses import replace

from analysis.sections.laws import Law, Names, among, bound_claim, law_panel, repeated
from analysis.theory.cases import ANCHOR
from analysis.theory.derived import case_of, suited
from analysis.theory.knn import LIPSCHITZ, Family, flat_risk, risk_ceiling
from analysis.trials.learned import floor_trial, learned_trial, predicted_floor
from manifolds import get_manifold
from manifolds._common import MAX_SAMPLES
from manifolds.study._plan import Claim, Key, Row, Section, Series, Settings

# Wide, since only the noise of the representation matters to k-NN, and not its smooth bias;
# but t λ_N / 4 < log n, which keeps the nuisance modes out.
BANDWIDTHS = {"flat-torus-3-1": 0.5, "flat-torus": 0.5, "torus": 10.0, "sphere-circle": 0.4}
PRESETS: dict[str, Row] = {
    "smoke": {
        "labels": 1350,
        "samples": 300,
        "floor_m": (250, 350, 500),
        "floor_n": (3, 4, 5),
        "repeats": 2,
    },
    "quick": {
        "labels": 8100,
        "samples": 2000,
        "floor_m": (250, 500, 1000),
        "floor_n": (3, 6, 12),
        "repeats": 5,
    },
    "full": {
        "labels": 16_200,
        "samples": 4000,
        "floor_m": (250, 500, 1000, 2000),
        "floor_n": (3, 6, 12, 24),
        "repeats": 12,
    },
}
KEYS = {
    "labels": Key("the largest s; three more are each a third of the last", 1350, 200_000),
    "samples": Key("the m from which the representation is learned", 100, MAX_SAMPLES),
    "floor_m": Key("numbers of samples for the floor", 100, MAX_SAMPLES),
    "floor_n": Key("numbers of views for the floor", 2, 1000),
    "repeats": Key("repeats", 2, 1000),
}
_SOURCE, _RISK = "Wang Theorem 4", "worst-case excess risk"
_FLAT, _VIEWS = "flat-torus-3-1", 4
# The theorem gives the rate only above the floor, which for a = ½ is the square root of the
# representation's error. That family gets the manifold with the least error, and fewer labels.
_CELLS = (
    (_FLAT, "Lipschitz", LIPSCHITZ, 1),
    (_FLAT, "β = ½", Family(margin=0.5), 1),
    ("flat-torus", "a = ½", Family(holder=0.5), 4),
    ("torus", "Lipschitz", LIPSCHITZ, 1),
    ("sphere-circle", "Lipschitz", LIPSCHITZ, 1),
)
_STARVED = ({"m": 200, "n": 2}, {"m": 800, "n": 2})


def rates(settings: Settings, manifolds: Names) -> Section:
    title, labels, points, claims, panels = "Rate", settings["labels"], [], [], []
    others = suited(title, [each for each in manifolds if each not in BANDWIDTHS], "wide", ANCHOR)
    for each, name, family, fewer in [*_CELLS, *((x, "Lipschitz", LIPSCHITZ, 1) for x in others)]:
        if each in manifolds:
            fit = {"m": settings["samples"], "n": _VIEWS, "labelled_views": _VIEWS}
            points.append(_point(each, fit, labels // fewer, family))
            laws = [_law(on, points[-1], on) for on in ("Θ₁", "Θ₂")]
            rate = family.exponent(get_manifold(each).signal_dim)
            panels.append(law_panel(f"{each}, {name}", laws, _RISK))
            for law in laws:
                claims += replace(law, label=f"{name}, {law.label}").claims(title)
                if family.margin:  # its sharp slope sets in slowly, on the true eigenfunctions too
                    claims.append(_at_least(f"{title}: {name}, {law.label}", law, rate))
    if _FLAT in manifolds:
        starved = [_point(_FLAT, x | {"labelled_views": 1}, labels, LIPSCHITZ) for x in _STARVED]
        points += starved
        laws = [_law("m = {m}, n = {n}".format(**x), x, "Θ₂") for x in starved]
        panels.append(law_panel(f"{_FLAT}, too few samples", laws, _RISK))
        note = "A deliberate control: a representation from so little data must meet its floor."
        claims += replace(laws[0], control=True, note=note).claims(title)
    statement = (
        f"Θ₁ and Θ₂ are estimated from m = {settings['samples']} samples of {_VIEWS} views, and "
        "extended to each labelled point from as many. With Hölder exponent a and margin "
        "exponent β the risk falls like s^(−a(1+β)/(2a+dₛ)), as on the true eigenfunctions. "
        "The risk is the worst over a family of functions, with the best k, and the bandwidth is "
        "fixed and wide, where the theorem has its own k and its schedule. "
        "Lipschitz means a = 1 and β = 0, and the other families change one of the two. With "
        "too few samples, and one view of each labelled point, the risk levels off instead."
    )
    sweep = repeated("rates", points, settings["repeats"], learned_trial)
    return Section("rates", title, _SOURCE, statement, sweep, panels, claims)


def floor(settings: Settings, manifolds: Names) -> Section:
    title, points, claims, panels = "Floor", [], [], []
    for each in among(manifolds, [_FLAT]):
        space, t = get_manifold(each), BANDWIDTHS[each]
        for x, fixed, bound in (
            ("m", {"n": min(settings["floor_n"])}, -1 / (4 * space.dim + 13)),
            ("n", {"m": min(settings["floor_m"])}, -1 / (2 * space.dim + 5)),
        ):
            sizes = settings[f"floor_{x}"]
            points += [{"manifold": each, **fixed, x: size, "t": t} for size in sizes]
            series, end = Series({"manifold": each} | fixed, x, "floor"), {x: max(sizes)}
            size = predicted_floor(space, **fixed | end, t=t)
            law = Law(f"over {x}", series, "sharp", -0.5, 0.15, end, size / 3, size)
            claims += [*law.claims(title), _at_least(f"{title}: over {x}", law, bound)]
            panel = law_panel(each, [law], "risk with unlimited labels")
            panel.curves[0].references["bound"] = bound
            panels.append(panel)
    statement = (
        "The theorem's second term: the risk that is left when labels are unlimited. The "
        "representation misplaces a point by the noise of a local mean over mn views, so at a "
        "fixed bandwidth the floor is proportional to (mn)^(−1/2). Its size is predicted too."
    )
    sweep = repeated("floor", points, 2 * settings["repeats"], floor_trial)
    return Section("floor", title, _SOURCE, statement, sweep, panels, claims)


def _at_least(name: str, law: Law, slope: float) -> Claim:
    return bound_claim(f"{name}, at least the theorem's rate", law.series, slope)


def _point(manifold: str, fit: Row, labels: int, family: Family) -> Row:
    return {
        "manifold": manifold,
        **fit,
        "t": BANDWIDTHS.get(manifold) or case_of(manifold).wide.t,
        "labels": labels,
        **family._asdict(),
    }


def _law(label: str, point: Row, representation: str) -> Law:
    """The tolerances are those on the true eigenfunctions, and a margin scales the exponent."""
    manifold, labels, family = (
        point["manifold"],
        point["labels"],
        Family(point["holder"], point["margin"]),
    )
    space, where = get_manifold(manifold), point | {"representation": representation}
    risk, _ = flat_risk(space, representation, labels, family)
    sharp = Law(
        label,
        Series(where, "s", "risk"),
        "sharp",
        family.exponent(space.signal_dim),
        tolerance=0.04 * (1 + family.margin),
        end={"s": labels},
        size=risk,
        size_tolerance=risk / 4 * (1 + family.margin),
    )
    if manifold in BANDWIDTHS:
        return sharp
    ceiling = risk_ceiling(space, representation, labels)
    return replace(sharp.as_bound(), size=0.0, size_tolerance=ceiling)
