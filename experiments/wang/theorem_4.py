"""Wang (arXiv 2211.00460), Theorem 4: k-NN keeps the signal's rate on a learned representation.

`real_views.py` measures its floor.
"""

import numpy as np

from manifolds import Manifold
from manifolds.analysis.cases import EXAMPLES, TORUS, suited
from manifolds.analysis.common import FIT_KEYS, REPEATS, Cases, Row, Settings, brief
from manifolds.analysis.hypotheses import WANG_MODEL, positive_ricci, simple_eigenvalues
from manifolds.analysis.theory.knn import LIPSCHITZ, Family
from manifolds.analysis.trials.counted import counted_fit
from manifolds.analysis.trials.knn import QUERIES, worst_risks
from manifolds.experiments.wang.theorem_2 import INSIDE, RISK, risk_rate
from manifolds.experiments.wang.theorem_3 import SCHEDULE
from manifolds.learning import DiffusionMaps
from manifolds.study import Case, Key, Panel, Rate, Result, Section, Series, Sweep

STATEMENT = r"""
Under the assumptions of Theorems 2 and 3, let \(\Theta_1\) and \(\Theta_2\) be estimated from \(m\)
samples of \(n\) views. With \(s\) labels, \(k \propto s^{2a/(2a+d_s)}\) and probability at least
\(1 - m^{-2}\), the excess risk of k-NN is at most a constant times
\[ s^{-a(1+\beta)/(2a+d_s)} + r^{a(1+\beta)}, \]
for the Hölder exponent \(a\), the margin exponent \(\beta\), and
\[ r = u^{1/(4d+13)} + w^{1/(2d+5)}, \]
where \(u = \log m / m\) and \(w = \log m / n\). The second term is a floor, which no number of
labels removes.
"""
HYPOTHESES = (*WANG_MODEL, simple_eigenvalues, positive_ricci)
LABELS = Key("the largest s; three more are each a third of the last", 1350, 200_000)
_COUNTED_M = 10**10
_OTHER_FAMILIES = Case(
    "flat-torus", families={"β = ½": Family(margin=0.5), "a = ½": Family(holder=0.5)}
)


def dimension(space: Manifold) -> int:
    """The one that the theorem puts in its rate and in its k."""
    return space.signal_dim


def risk_exponent(family: Family, dim: int) -> float:
    """The power of s in the risk."""
    return -family.holder * (1 + family.margin) / (2 * family.holder + dim)


def k_exponent(family: Family, dim: int) -> float:
    """The power of s in k."""
    return 2 * family.holder / (2 * family.holder + dim)


def in_labels(settings: Settings, cases: Cases) -> Section:
    title, points, repeats, claims, panels = "Rate", [], [], [], []
    for each, at in suited(title, cases, lambda x: SCHEDULE.point(x, _COUNTED_M)).items():
        for name, family in each.settings.get("families", {"Lipschitz": LIPSCHITZ}).items():
            points.append(learned_point(each, settings, family, m=_COUNTED_M, t=at["t"]))
            # The verdict rests on the cases inside the hypotheses, and a margin adds scatter.
            is_inside = not any(broken(points[-1]) for broken in HYPOTHESES)
            repeats.append(settings["repeats"] * (2 if is_inside or family.margin else 1))
            curves = ("Θ₁", "prescribed"), ("Θ₂", "prescribed"), ("Θ₁", "risk")
            rates = [
                learned_rate(points[-1], *x) for x in curves[: 3 if family == LIPSCHITZ else 1]
            ]
            panels.append(Panel.of_rates(f"{each}, {name}", rates, RISK))
            claims += [claim for rate in rates for claim in rate.claims(f"{title}, {name}")]
    statement = (
        "Θ₁ and Θ₂ are estimated from 10¹⁰ counted samples with unlimited views, at the bandwidth "
        "of Assumption 2, so that the floor is out of sight. With Hölder exponent a and margin "
        "exponent β the risk then falls like s^(−a(1+β)/(2a+dₛ)), as on the true eigenfunctions. "
        "It is the worst over a family of functions: Lipschitz means a = 1 and β = 0, and the "
        "others change one of the two. The verdict uses the theorem's k, with the best k beside it."
    )
    sweep = Sweep("rates", learned_trial, points, repeats, FIT_KEYS, counted=True)
    return Section("rates", title, "Wang Theorem 4", statement, sweep, panels, claims)


def learned_point(case: Case, settings: Settings, family: Family, **fit: float) -> Row:
    space = case.manifold
    stated = {"modes": 1 + 4 * space.signal_dim, "labels": settings["labels"], **family._asdict()}
    return {
        "manifold": case,
        **fit,
        **stated,
        "k_power": round(k_exponent(family, dimension(space)), 4),
    }


def learned_rate(point: Row, representation: str, column: str) -> Rate:
    """The tolerances are those of Theorem 2."""
    family, space = Family(point["holder"], point["margin"]), point["manifold"].manifold
    series = Series(point | {"representation": representation}, "s", column)
    return risk_rate(series, risk_exponent(family, dimension(space)), point["labels"])


def learned_trial(
    rng: np.random.Generator,
    manifold: Case,
    m: int,
    t: float,
    modes: int,
    labels: int,
    holder: float,
    margin: float,
    k_power: float,
    n: int = 0,
    labelled_views: int = 1,
) -> list[Row]:
    """The worst-case risk over s. With no n, the samples are counted and the views unlimited.

    Nyström's extension places each labelled point. Smaller sets of labels are disjoint parts of the
    largest, and their risks are averaged.
    """
    space = manifold.load()
    sample = space.sample(labels + QUERIES, labelled_views, rng)
    if n:
        model = DiffusionMaps(modes - 1, bandwidth=t).fit(space.sample(m, n, rng).views)
        first = model.transform(sample.views)
    else:
        counted, model = counted_fit(rng, space, m, t, modes)
        # The representation is then a function of the signal, so any point of the fibre will do.
        nuisance = np.tile(counted.nuisance[0, 0], (len(sample.signal), 1))
        first = model.transform(space.whole.embed(np.hstack([sample.signal, nuisance])))
    values, family = model.eigenvalues_[1:], Family(holder, margin)
    points, rows = {"Θ₁": first, "Θ₂": first * np.exp(-values / values[0])}, []
    powers = dict.fromkeys(points, k_power)
    for step in range(4):
        s, parts = labels // 3**step, []
        for part in range(2**step):
            used = np.r_[part * s : (part + 1) * s, labels : labels + QUERIES]
            some = {name: each[used] for name, each in points.items()}
            parts.append(worst_risks(rng, space, sample.signal[used], some, family, powers))
        for name, same in zip(points, zip(*parts, strict=True), strict=True):
            found = {y: np.mean([x[y] for x in same]) for y in ("prescribed", "risk", "flat_risk")}
            rows.append({"s": s, "representation": name, **brief(found)})
    return rows


RESULT = Result(
    "Wang, Theorem 4",
    "On learned eigenvectors k-NN keeps the rate s^(−1/(2+dₛ)), down to a floor that falls with m "
    "and n.",
    latex=STATEMENT,
    place="Wang, arXiv 2211.00460, section 3.2",
    parts=[in_labels],
    hypotheses=HYPOTHESES,
    lead={"representation": "Θ₁", "holder": 1.0, "margin": 0.0},
    manifolds=[*INSIDE, *EXAMPLES, _OTHER_FAMILIES],
    presets={
        "smoke": {"labels": 1350, "repeats": 2, "manifolds": [TORUS]},
        "quick": {"labels": 5400, "repeats": 4, "manifolds": INSIDE[:1]},
        "full": {"labels": 16_200, "repeats": 10},
    },
    keys={"labels": LABELS, "repeats": REPEATS},
)
