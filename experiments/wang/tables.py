"""Wang (arXiv 2211.00460), Tables 1 and 2: the errors of k-NN in his simulation.

`analysis/theory/printed.py` has the printed cells, and `experiments/errata/protocol.py` is about
the two readings of "s labelled samples".
"""

from collections.abc import Mapping, Sequence

from analysis.common import Names, Row, Settings
from analysis.theory import printed
from analysis.trials.tables import bayes_error, table_trial
from manifolds.study import Claim, Curve, Panel, Result, Section, Series, Sweep

TOLERANCE = 0.03  # a printed cell has a standard error of about 0.006, and there are 48
PROTOCOLS = (
    f'Under "script" we follow the author\'s public script ({printed.SCRIPT}): '
    "t = 10, N = 2 and k = 10, with the "
    "views listed as rows and the first s rows labelled, so that s counts a third as many distinct "
    'samples. Under "text" s distinct samples are labelled, as the paper describes. The claims '
    "concern the script. Θ₁, Θ₂ and Θ₃ have α = 0, ½ and 1, and ± is a standard error."
)
AXES = {"s": "labels s", "delta": "frequency δ"}


def table_1(settings: Settings, manifolds: Names) -> Section:
    cells = {each: printed.TABLE_1[each] for each in manifolds}
    sweep = _sweep(settings, manifolds)
    return _table(
        1,
        "over the number of labels",
        sweep,
        cells,
        x="s",
        columns=printed.LABELS,
        fixed={"delta": 1},
    )


def table_2(settings: Settings, manifolds: Names) -> list[Section]:
    if "torus" not in manifolds:
        return []
    cells, fixed = {"torus": printed.TABLE_2}, {"s": printed.LABELS[-1]}
    sweep, subject = _sweep(settings, manifolds), "for rougher γ = |sin δφ|"
    return [_table(2, subject, sweep, cells, x="delta", columns=printed.DELTAS, fixed=fixed)]


def _sweep(settings: Settings, manifolds: Names) -> Sweep:
    points: list[Row] = [{"manifold": each, "s": s} for each in manifolds for s in printed.LABELS]
    return Sweep("cells", table_trial, points, settings["repeats"])


def _table(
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
                claims.append(Claim(name, script, predicted=value, tolerance=TOLERANCE))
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


RESULT = Result(
    "Wang, Tables 1 and 2",
    "With few labels, k-NN errs less on the learned coordinates than on the raw points, by the "
    "printed amounts.",
    parts=[table_1, table_2],
    caveat="as the author's script labels",
)
