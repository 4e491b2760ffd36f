"""Wang (arXiv 2211.00460), Table 1: the text and the author's script label different things."""

from analysis.common import Names, Row, Settings
from analysis.theory import printed
from analysis.trials.tables import table_trial
from experiments.errata._notes import mean_of, one_point
from manifolds.study import Claim, Result, Section

TITLE = "Protocol. The labels of Table 1"


def readings(settings: Settings, manifolds: Names) -> Section:
    statement = (
        "No misprint: the table is what the author's script gives. The text has training sets of s "
        f"samples, and the script ({printed.SCRIPT}) labels s views, of a third as many samples. "
        "That matters most where labels are fewest, and there the table understates the method. "
        "The measure is the error on Θ₁ at s = 50."
    )
    text, script = (
        mean_of("error", representation="Θ₁", delta=1, protocol=by) for by in ("text", "script")
    )
    printed_cell: Row = {
        "predicted": printed.TABLE_1["torus"]["Θ₁"][0],
        "tolerance": 0.03,
        "manifold": "torus",
    }
    claims = [
        Claim(
            f"{TITLE}: s samples, as in the text, give the table's cell",
            text,
            note=statement,
            expected="fails",
            **printed_cell,
        ),
        Claim(f"{TITLE}: s views, as in the script, give it", script, **printed_cell),
    ]
    sweep = one_point("cell", table_trial, "torus", 24 * settings["repeats"], s=50)
    return Section(
        "protocol", TITLE, "Wang section 5.1 and Table 1", statement, sweep, claims=claims
    )


RESULT = Result(
    TITLE,
    "Wang's text labels s samples, and his script s views; the table is the script's.",
    parts=[readings],
    manifolds=["torus"],
)
