"""Wang (arXiv 2211.00460), section 2.3: the operator of Theorem 1 is not that of Algorithm 1."""

from analysis.common import Names, Settings
from experiments.errata._notes import Reading, mean_of, misprint, on_varying_density
from manifolds.study import Result, Section

TITLE = "Misprint 3. The operator of Algorithm 1"


def readings(settings: Settings, manifolds: Names) -> Section:
    return misprint(
        "operator",
        TITLE,
        place="Wang section 2.3, the text around Theorem 1",
        reason=(
            "The text calls the theorem's operator that of Algorithm 1. It divides by √D on both "
            "sides, which is α = ½, and Algorithm 1 is α = 0, whose limit has the weight f². They "
            "agree for a uniform f. The measure is the power of f in that weight."
        ),
        sweep=on_varying_density(settings),
        tolerance=0.25,
        as_printed=Reading("Algorithm 1 has the weight f", 1.0, mean_of("drift", alpha=0.0)),
        corrected=Reading("it has the weight f²", 2.0, mean_of("drift", alpha=0.0)),
    )


RESULT = Result(
    TITLE,
    "Wang's Algorithm 1 has the weight f² in its limit, not the f of Theorem 1.",
    parts=[readings],
    manifolds=["nonuniform-signal"],
)
