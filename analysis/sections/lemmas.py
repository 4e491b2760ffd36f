"""The two lemmas of Wang's supplement that are false as printed, and what follows from that."""

from analysis.sections.laws import SLACK, repeated
from analysis.theory.cases import significant
from analysis.trials.lemmas import expansion_trial, fibre_mass_trial, view_error_trial
from manifolds.study._plan import Claim, Curve, Panel, Row, Section, Series, Settings, Sweep

LEMMA_5, LEMMA_10 = "circle-ellipse", "ellipse-circle"  # signal × fibre
# κ² reaches 4, so t κ² is under 1% here, and the next order a few percent of the leading one.
_BANDWIDTHS = (0.00025, 0.0005, 0.001, 0.002)
_NEXT_ORDER = 0.02  # at the least of them
_VIEWS = (4, 8, 16, 32)
_DIM = 2


def lemma_5(title: str) -> Section:
    reason = (
        "The lemma says that the kernel's mass on a fibre is the same from each of its points, up "
        "to a relative O(t²). On a curve that mass is √(πt) (1 + κ² t / 16 + …), so it varies by "
        "O(t) wherever the curvature κ varies along the fibre. The measure is its largest relative "
        "distance from the mean, on an ellipse with semi-axes 2 and 1."
    )
    sweep = repeated("lemma-5", _points(LEMMA_5), 1, fibre_mass_trial)
    return _lemma(title, "Wang Lemma 5, in section S4.5", reason, sweep)


def lemma_10(title: str) -> Section:
    reason = (
        "The lemma expands the smoothed function as m₀ (g + t Δg / 4) + O(t²). Curvature adds "
        "m₀ t ω g, where on a product of curves ω sums their κ² / 16. That term cancels in the "
        "walk P, so Theorems 1 and S1, and the bias in Theorem 3, survive it. The measure is the "
        "largest remainder, on an ellipse with semi-axes 2 and 1 times a unit circle."
    )
    sweep = repeated("lemma-10", _points(LEMMA_10), 1, expansion_trial)
    section = _lemma(title, "Wang Lemma 10, in section S4.5", reason, sweep)
    name = f"{title}: Theorem S1 survives, as the walk's bias is of order t"
    section.claims.append(Claim(name, LEMMA_10, "sharp", 1.0, 0.1, Series({}, "t", "walk")))
    return section


def after_lemma_5(settings: Settings) -> Section:
    title, power = "Theorem 3 where Lemma 5 fails", -1 / (2 * _DIM + 5)  # of n in ε
    points: list[Row] = [
        {"manifold": LEMMA_5, "m": settings["samples"] // 4, "n": n}
        | {"t": significant(0.2 * (n / 8) ** (2 * power), 6)}  # as on the flat torus
        for n in _VIEWS
    ]
    statement = (
        "Lemma 5 leads to the theorem's term in n. Carried through the proof as it stands, the "
        "corrected lemma would weaken n^(−3/(4d+10)) to n^(−3/(4d+18)). But Lemmas 1 and 2 give "
        "away a factor t^(d/2), which for d ≥ 2 can pay for the lost power of t, so we expect the "
        "printed rate to stand. Here it is measured along the printed schedule, on the manifold "
        "that refutes the lemma. The error is that from infinitely many views of the same samples."
    )
    slope, series = 1.5 * power, Series({}, "n", "view_values")
    note = "Outside the paper's hypotheses: the eigenvalues of any closed curve repeat."
    claim = Claim(
        f"{title}: the printed rate in n", LEMMA_5, "bound", slope, SLACK * -slope, series, note
    )
    curve = Curve("eigenvalues", series, references={"bound": slope})
    panel = Panel(LEMMA_5, LEMMA_5, "views n", "relative error", [curve])
    sweep = repeated("views", points, settings["repeats"], view_error_trial)
    return Section("lemma-5-views", title, "Wang Theorem 3", statement, sweep, [panel], [claim])


def _points(manifold: str) -> list[Row]:
    return [{"manifold": manifold, "t": t} for t in _BANDWIDTHS]


def _lemma(title: str, source: str, reason: str, sweep: Sweep) -> Section:
    manifold = sweep.points[0]["manifold"]
    printed, corrected = Series({}, "t", "as_printed"), Series({}, "t", "corrected")
    size = Series({"t": _BANDWIDTHS[0]}, "t", "size")
    claims = [
        Claim(
            f"{title}: as printed, the remainder is O(t²)",
            *(manifold, "bound", 2.0, 0.2, printed, reason, "fails"),
        ),
        Claim(
            f"{title}: corrected, it is O(t²) after the curvature's term",
            *(manifold, "sharp", 2.0, 0.1, corrected),
        ),
        Claim(
            f"{title}: corrected, the printed remainder over that term",
            *(manifold, "value", 1.0, _NEXT_ORDER, size),
        ),
    ]
    curves = [
        Curve("as printed", printed),
        Curve("corrected", corrected, references={"O(t²)": 2.0}),
    ]
    panel = Panel(manifold, manifold, "bandwidth t", "remainder", curves)
    return Section(sweep.name, title, source, reason, sweep, [panel], claims)
