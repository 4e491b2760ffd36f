"""Wang (arXiv 2211.00460), Tables 1 and 2: the errors of k-NN in his simulation.

`analysis/theory/printed.py` has the printed cells, and `experiments/errata/protocol.py` is about
the two readings of "s labelled samples".
"""

from collections.abc import Mapping, Sequence

from manifolds.analysis.cases import ROLL_2, TORUS
from manifolds.analysis.common import REPEATS, Cases, Row, Settings
from manifolds.analysis.theory import printed
from manifolds.analysis.trials.tables import bayes_error, table_trial
from manifolds.study import Case, Claim, Curve, Panel, Result, Section, Series, Sweep

TOLERANCE = 0.03  # a printed cell has a standard error of about 0.006, and there are 48
PROTOCOLS = (
    f'Under "script" we follow the author\'s public script ({printed.SCRIPT}): '
    "t = 10, N = 2 and k = 10, with the "
    "views listed as rows and the first s rows labelled, so that s counts a third as many distinct "
    'samples. Under "text" s distinct samples are labelled, as the paper describes. The claims '
    "concern the script. Θ₁, Θ₂ and Θ₃ have α = 0, ½ and 1, and ± is a standard error."
)
AXES = {"s": "labels s", "delta": "frequency δ"}


def table_1(settings: Settings, cases: Cases) -> Section:
    cells = {each: printed.TABLE_1[each] for each in cases}
    points = [{"manifold": each, "s": s} for each in cases for s in printed.LABELS]
    sweep, subject = (
        Sweep("cells", table_trial, points, settings["repeats"]),
        "over the number of labels",
    )
    return _table(1, subject, sweep, cells, x="s", columns=printed.LABELS, fixed={"delta": 1})


def table_2(settings: Settings, cases: Cases) -> Section:
    cells, fixed = {TORUS: printed.TABLE_2}, {"s": printed.LABELS[-1]}
    sweep = Sweep("rougher", table_trial, [{"manifold": TORUS} | fixed], settings["repeats"])
    subject = "for rougher γ = |sin δφ|"
    return _table(2, subject, sweep, cells, x="delta", columns=printed.DELTAS, fixed=fixed)


def _table(
    number: int,
    subject: str,
    sweep: Sweep,
    cells: Mapping[Case, Mapping[str, Sequence[float]]],
    x: str,
    columns: Sequence[int],
    fixed: Row,
) -> Section:
    title, symbol, claims, panels = f"Table {number}", AXES[x][-1], [], []
    lines: list[Row] = []

    def errors(manifold: Case, on: str, protocol: str, **at: int) -> Series:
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
                bayes = bayes_error(manifold.manifold, script.where["delta"])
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
    manifolds=[TORUS, ROLL_2],
    why_fixed="it repeats Wang's tables",
    presets={
        "smoke": {"repeats": 2},
        "quick": {"repeats": 30},
        "full": {"repeats": 100},
    },
    keys={"repeats": REPEATS},
)
