"""Does the encoder of Algorithm 2 learn the true eigenfunctions?"""

from collections.abc import Sequence

from analysis.sections.laws import repeated
from analysis.sections.scope import under
from analysis.theory.cases import CASES
from analysis.theory.hypotheses import WANG_MODEL
from analysis.trials.neural import ABLATION, OURS, PRINTED, RECIPES, encoder_trial
from experiments.command import main
from manifolds.study._plan import (
    Claim,
    Curve,
    Experiment,
    Key,
    Panel,
    Row,
    Section,
    Series,
    Settings,
)

# With the constant. Each number ends an eigenspace, and the next eigenvalue is over twice the last.
MODES = {"torus": 5, "swiss-roll-1": 3, "swiss-roll-2": 3, "sphere-circle": 4}
# The paper gives no rate for Algorithm 2, so these are conventions: the span holds 96% of the
# variance of the true modes, and 99% of those that minimise its loss on the sample. They were set
# with one run of each manifold in view.
LEARNED, SAME = 0.2, 0.1
PRESETS: dict[str, Row] = {
    "smoke": {"samples": 300, "epochs": 16, "repeats": 2},
    "quick": {"samples": 2000, "epochs": 400, "repeats": 3},
    "full": {"samples": 2000, "epochs": 400, "repeats": 5},
}
KEYS = {
    "samples": Key("the number of samples m", 100, 10_000),
    "epochs": Key("epochs", 1, 100_000),
    "repeats": Key("repeats", 2, 1000),
}
_CONTROL = (
    "A control: every function of the signal is invariant, so only the kernel term can pick the "
    "lowest modes. Elsewhere they are nearly linear in the coordinates, and the network finds them "
    "first anyway."
)


def plan(settings: Settings, manifolds: Sequence[str]) -> list[Section]:
    title, m, epochs = "Learned eigenfunctions", settings["samples"], settings["epochs"]
    points, panels, claims = [], [], []
    table: list[Row] = []

    def final(manifold: str, method: str, y: str) -> Series:
        return Series({"manifold": manifold, "method": method, "epoch": epochs}, "epoch", y)

    for manifold in manifolds:
        fit, curves = CASES[manifold].signal, []
        common = {"m": m, "n": fit.n, "t": fit.t, "modes": MODES[manifold], "epochs": epochs}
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
                claims.append(Claim(name, manifold, "value", 0.0, LEARNED, error))
            elif manifold == "swiss-roll-1":
                claims.append(
                    Claim(name, manifold, "value", 0.0, LEARNED, error, _CONTROL, "fails")
                )
            else:
                claims.append(Claim.measurement(name, manifold, error))
        name, distance = f"{title}: {OURS} from Algorithm 1", final(manifold, OURS, "algorithm_1")
        claims.append(Claim(name, manifold, "value", 0.0, SAME, distance))
        for method, y in (PRINTED, "algorithm_1"), (OURS, "reference"):
            name = f"{PRINTED} from Algorithm 1" if method == PRINTED else "error of Algorithm 1"
            claims.append(
                Claim.measurement(f"{title}: {name}", manifold, final(manifold, method, y))
            )
        curves.append(Curve("Algorithm 1", Series(where, "epoch", "reference"), False, guide=True))
        panels.append(Panel(manifold, manifold, "epoch", "subspace error", curves))
    statement = (
        f"A perceptron is trained on {m:,} samples of 8 views. Its error is the root of the share "
        "of the first true eigenfunctions (α = 0) that its outputs miss on new points. The table "
        "adds its distances from Algorithm 1 and from the eigenvectors of D − W. The printed loss "
        "leaves the degrees D out of its constraint, so it seeks the latter, and the two differ "
        "where the density varies. Ours draws its pairs in proportion to W, which puts D back."
    )
    sweep = repeated("subspace", points, settings["repeats"], encoder_trial, "method", "epochs")
    about = "subspace", title, "Wang Algorithm 2", statement
    return [under(WANG_MODEL, Section(*about, sweep, panels, claims, table=table))]


EXPERIMENT = Experiment(
    "neural-manifolds",
    "Algorithm 2 on manifolds",
    __doc__,
    plan,
    PRESETS,
    KEYS,
    list(MODES),
    why_fixed="its numbers of modes are set by hand",
    extra="neural",
)

if __name__ == "__main__":
    main(EXPERIMENT.name)
