"""Do the misclassification errors of Wang's Tables 1 and 2 reproduce?"""

from collections.abc import Mapping, Sequence

from analysis.sections.laws import repeated
from analysis.theory import printed
from analysis.trials.tables import bayes_error, table_trial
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
    Sweep,
)

PRESETS: dict[str, Row] = {
    "smoke": {"repeats": 2},
    "quick": {"repeats": 60},
    "full": {"repeats": 100},
}
TOLERANCE = 0.03  # a printed cell has a standard error of about 0.006, and there are 48
PROTOCOLS = (
    f'Under "script" we follow the author\'s public script ({printed.SCRIPT}): '
    "t = 10, N = 2 and k = 10, with the "
    "views listed as rows and the first s rows labelled, so that s counts a third as many distinct "
    'samples. Under "text" s distinct samples are labelled, as the paper describes. The claims '
    "concern the script. Θ₁, Θ₂ and Θ₃ have α = 0, ½ and 1, and ± is a standard error."
)
AXES = {"s": "labels s", "delta": "frequency δ"}


def plan(settings: Settings, manifolds: Sequence[str]) -> list[Section]:
    points: list[Row] = [{"manifold": each, "s": s} for each in manifolds for s in printed.LABELS]
    sweep = repeated("cells", points, settings["repeats"], table_trial)
    first = {each: printed.TABLE_1[each] for each in manifolds}
    sections = [
        table(1, "over the number of labels", sweep, first, "s", printed.LABELS, {"delta": 1})
    ]
    if "torus" in manifolds:
        second, fixed = {"torus": printed.TABLE_2}, {"s": printed.LABELS[-1]}
        sections.append(
            table(2, "for rougher γ = |sin δφ|", sweep, second, "delta", printed.DELTAS, fixed)
        )
    return sections


def table(
    number: int,
    subject: str,
    sweep: Sweep,
    cells: Mapping[str, Mapping[str, Sequence[float]]],
    x: str,
    columns: Sequence[int],
    fixed: Row,
) -> Section:
    title, symbol, claims, panels = f"Table {number}", AXES[x][-1], [], []
    lines: list[Row] = []

    def errors(manifold: str, on: str, protocol: str, **at: int) -> Series:
        where = {"manifold": manifold, "representation": on, "protocol": protocol}
        return Series(where | fixed | at, x, "error")

    for manifold, rows in cells.items():
        for on, values in rows.items():
            for column, value in zip(columns, values, strict=True):
                script, text = (
                    errors(manifold, on, by, **{x: column}) for by in ("script", "text")
                )
                name = f"{title}: {on}, {symbol} = {column}"
                claims.append(Claim(name, manifold, "value", value, TOLERANCE, script))
                cell: Row = {"manifold": manifold, "points": on, symbol: column, "printed": value}
                bayes = bayes_error(manifold, script.where["delta"])
                lines.append(cell | {"script": script, "text": text, "Bayes": bayes})
        for by in ("script", "text"):
            curves = [Curve(on, errors(manifold, on, by), fit=False) for on in rows]
            panels.append(
                Panel(f"{manifold}, {by}", manifold, AXES[x], "test error", curves, "linear")
            )
    statement = f"The error of k-NN {subject}. {PROTOCOLS}"
    return Section(
        f"table-{number}", title, f"Wang {title}", statement, sweep, panels, claims, table=lines
    )


EXPERIMENT = Experiment(
    "paper-tables",
    "Wang's tables",
    __doc__,
    plan,
    PRESETS,
    {"repeats": Key("repeats", 2, 1000)},
    list(printed.TABLE_1),
    why_fixed="it repeats Wang's tables",
)

if __name__ == "__main__":
    main(EXPERIMENT.name)
