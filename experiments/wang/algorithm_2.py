"""Wang (arXiv 2211.00460), Algorithm 2 on manifolds: an encoder learns the eigenfunctions.

It is set against the closed forms, and against Algorithm 1 on the same samples.
"""

import numpy as np
from scipy.linalg import eigh, orth

from manifolds.analysis.cases import ROLL_1, ROLL_2, SPHERE_CIRCLE, TORUS, signal_fit
from manifolds.analysis.common import FIT_KEYS, REPEATS, Array, Cases, Row, Settings
from manifolds.analysis.hypotheses import WANG_MODEL
from manifolds.analysis.images.models import trial_seed
from manifolds.learning import LaplacianEigenmaps, integrated_kernel
from manifolds.study import Case, Claim, Curve, Key, Panel, Result, Section, Series, Sweep

OURS, PRINTED, ABLATION = "graph (ours)", "as printed", "no kernel term"
RECIPES: dict[str, Row] = {
    OURS: {"recipe": "graph"},
    PRINTED: {},
    ABLATION: {"kernel_weight": 0.0},
}
# With the constant. Each number ends an eigenspace, and the next eigenvalue is over twice the last.
CASES = (
    Case(TORUS, modes=5),
    Case(ROLL_1, modes=3, control=True),
    Case(ROLL_2, modes=3),
    Case(SPHERE_CIRCLE, modes=4),
)
# The paper gives no rate for Algorithm 2, so these are conventions: the span holds 96% of the
# variance of the true modes, and 99% of those that minimise its loss on the sample. They were set
# with one run of each manifold in view.
LEARNED, SAME = 0.2, 0.1
_CONTROL = (
    "A control: every function of the signal is invariant, so only the kernel term can pick the "
    "lowest modes. Elsewhere they are nearly linear in the coordinates, and the network finds them "
    "first anyway."
)


def learned_modes(settings: Settings, cases: Cases) -> Section:
    title, m, epochs = "Learned eigenfunctions", settings["samples"], settings["epochs"]
    points, panels, claims = [], [], []
    table: list[Row] = []

    def final(manifold: Case, method: str, y: str) -> Series:
        return Series({"manifold": manifold, "method": method, "epoch": epochs}, "epoch", y)

    for manifold in cases:
        fit, curves = signal_fit(manifold), []
        common = {
            "m": m,
            "n": fit.n,
            "t": fit.t,
            "modes": manifold.settings["modes"],
            "epochs": epochs,
        }
        for method in RECIPES:
            where, error = (
                {"manifold": manifold, "method": method},
                final(manifold, method, "truth"),
            )
            points.append(where | common)
            curves.append(Curve(method, Series(where, "epoch", "truth"), fit=False))
            table.append(
                where
                | {"closed form": error, "Algorithm 1": final(manifold, method, "algorithm_1")}
                | {"D − W": final(manifold, method, "unnormalised")}
            )
            name = f"{title}: error, {method}"
            if method != ABLATION:
                claims.append(Claim(name, error, predicted=0.0, tolerance=LEARNED))
            elif "control" in manifold.settings:
                claims.append(Claim(name, error, 0.0, LEARNED, note=_CONTROL, expected="fails"))
            else:
                claims.append(Claim.measurement(name, error))
        name, distance = f"{title}: {OURS} from Algorithm 1", final(manifold, OURS, "algorithm_1")
        claims.append(Claim(name, distance, predicted=0.0, tolerance=SAME))
        for method, y in (PRINTED, "algorithm_1"), (OURS, "reference"):
            name = f"{PRINTED} from Algorithm 1" if method == PRINTED else "error of Algorithm 1"
            claims.append(Claim.measurement(f"{title}: {name}", final(manifold, method, y)))
        curves.append(
            Curve("Algorithm 1", Series(where, "epoch", "reference"), fit=False, guide=True)
        )
        panels.append(Panel(manifold, manifold, "epoch", "subspace error", curves))
    statement = (
        f"A perceptron is trained on {m:,} samples of 8 views. Its error is the root of the share "
        "of the first true eigenfunctions (α = 0) that its outputs miss on new points. The table "
        "adds its distances from Algorithm 1 and from the eigenvectors of D − W. The printed loss "
        "leaves the degrees D out of its constraint, so it seeks the latter, and the two differ "
        "where the density varies. Ours draws its pairs in proportion to W, which puts D back."
    )
    varied = *FIT_KEYS, "method", "epochs"
    sweep = Sweep("subspace", encoder_trial, points, settings["repeats"], same_sample=varied)
    source = "Wang Algorithm 2"
    return Section("subspace", title, source, statement, sweep, panels, claims, table=table)


def subspace_error(estimate: Array, truth: Array) -> float:
    """The root of the share of `truth` (m, K) that lies outside the span of `estimate`, counted
    over the K - 1 modes that are not constant. It is 1 for an estimate that holds none of them."""
    modes = truth.shape[1]
    inside = np.sum((orth(estimate).T @ orth(truth)) ** 2)
    return float(np.sqrt(np.clip((modes - inside) / (modes - 1), 0, 1)))


def encoder_trial(
    rng: np.random.Generator,
    manifold: Case,
    method: str,
    m: int,
    n: int,
    t: float,
    modes: int,
    epochs: int,
) -> list[Row]:
    """A row after each `epoch` that is a last one halved. `truth` is the error on new points, each
    seen in one view. `algorithm_1` and `unnormalised` are the distances on the training points from
    Algorithm 1 and from the eigenvectors of D - W, and `reference` is Algorithm 1's own error."""
    from manifolds.neural import NeuralEigenmaps

    space, rows = manifold.load(), []
    sample, new = space.sample(m, n, rng), space.sample(2000, 1, rng)
    truth, new_truth = (space.eigenfunctions(x.signal, modes, alpha=0) for x in (sample, new))
    first = LaplacianEigenmaps(modes - 1, bandwidth=t).fit_transform(sample.views)
    first, weights = np.column_stack([np.ones(m), first]), integrated_kernel(sample.views, t)
    plain = eigh(np.diag(weights.sum(axis=1)) - weights, subset_by_index=(0, modes - 1))[1]

    def score(model: NeuralEigenmaps) -> None:
        if (epoch := len(model.losses_)) in (epochs >> halvings for halvings in range(5)):
            learned = model.transform(sample.views)
            rows.append(
                {
                    "epoch": epoch,
                    "truth": subspace_error(model.transform(new.views), new_truth),
                    "algorithm_1": subspace_error(learned, first),
                    "unnormalised": subspace_error(learned, plain),
                    "reference": subspace_error(first, truth),
                }
            )

    with trial_seed(rng) as seed:
        model = NeuralEigenmaps(modes, bandwidth=t, epochs=epochs, seed=seed, **RECIPES[method])
        model.fit(sample.views, callback=score)
    return rows


RESULT = Result(
    "Wang, Algorithm 2",
    "An encoder that is trained on pairs of views learns the first eigenfunctions.",
    parts=[learned_modes],
    hypotheses=WANG_MODEL,
    manifolds=CASES,
    why_fixed="its numbers of modes are set by hand",
    extra="neural",
    presets={
        "smoke": {"samples": 300, "epochs": 16, "repeats": 2},
        "quick": {"samples": 2000, "epochs": 400, "repeats": 3},
        "full": {"samples": 2000, "epochs": 400, "repeats": 5},
    },
    keys={
        "samples": Key("the number of samples m", 100, 10_000),
        "epochs": Key("epochs", 1, 100_000),
        "repeats": REPEATS,
    },
)
