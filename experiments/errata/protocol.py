"""Wang (arXiv 2211.00460), Table 1: the text and the author's script label different things."""

from dataclasses import replace

from manifolds.analysis.cases import TORUS
from manifolds.analysis.common import Cases, Settings
from manifolds.analysis.theory import printed
from manifolds.analysis.trials.tables import table_trial
from manifolds.experiments.errata._notes import note, one_point
from manifolds.study import Claim, Section, Series

TITLE = "Protocol. The labels of Table 1"


def readings(settings: Settings, cases: Cases) -> Section:
    statement = (
        "No misprint: the table is what the author's script gives. The text has training sets of s "
        f"samples, and the script ({printed.SCRIPT}) labels s views, of a third as many samples. "
        "That matters most where labels are fewest, and there the table understates the method. "
        "The measure is the error on Θ₁ at s = 50."
    )
    where, cell = {"manifold": TORUS, "representation": "Θ₁"}, printed.TABLE_1["torus"]["Θ₁"][0]
    text, script = (Series(where | {"protocol": x}, "s", "error") for x in ("text", "script"))
    wrong = Claim(f"{TITLE}: s samples, as in the text, give the table's cell", text, cell, 0.03)
    claims = [
        replace(wrong, note=statement, expected="fails"),
        Claim(f"{TITLE}: s views, as in the script, give it", script, cell, 0.03),
    ]
    sweep = one_point(table_trial, TORUS, 24 * settings["repeats"], s=50)
    return Section(
        "readings", TITLE, "Wang section 5.1 and Table 1", statement, sweep, claims=claims
    )


RESULT = note(
    TITLE,
    "Wang's text labels s samples, and his script s views; the table is the script's.",
    "torus",
    readings,
)
