"""Wang (arXiv 2211.00460), Theorem 1: its constant is -¼, not ½."""

from analysis.common import Names, Settings
from experiments.errata._notes import Reading, mean_of, misprint, on_varying_density
from manifolds.study import Result, Section

TITLE = "Misprint 2. The constant of Theorem 1"


def readings(settings: Settings, manifolds: Names) -> Section:
    return misprint(
        "constant",
        TITLE,
        place="Wang Theorem 1",
        reason=(
            "The measure is the multiple of (1/f) div(f ∇g) that the theorem's operator gives. It "
            "is printed as ½. The paper uses both signs for the Laplacian, so the claim grants it "
            "the one that fits."
        ),
        sweep=on_varying_density(settings),
        tolerance=0.025,
        as_printed=Reading("its size is ½", -0.5, mean_of("theorem_1_scale", alpha=0.5)),
        corrected=Reading("it is −¼", -0.25, mean_of("theorem_1_scale", alpha=0.5)),
    )


RESULT = Result(
    TITLE,
    "The limit in Wang's Theorem 1 has the constant −¼, not ½.",
    parts=[readings],
    manifolds=["nonuniform-signal"],
)
