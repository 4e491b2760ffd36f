"""Wang (arXiv 2211.00460), Theorems 3 and S1 and Lemma 7: (I - P) / t lacks a factor 4."""

from analysis.common import Names, Settings
from experiments.errata._notes import Reading, mean_of, misprint, on_flat_torus
from manifolds.study import Result, Section

TITLE = "Misprint 1. The factor 4"


def readings(settings: Settings, manifolds: Names) -> Section:
    return misprint(
        "quarter",
        TITLE,
        place="Wang Theorems 3 and S1, and Lemma 7",
        reason=(
            "A step of the walk has variance t/2 along each axis, so (I − P) / t tends to a "
            "quarter of the Laplacian. The measure is its first eigenvalue over the true one. "
            "That is Theorem S1 for g = cos φ, which needs no gap between eigenvalues."
        ),
        sweep=on_flat_torus(settings),
        tolerance=0.025,
        as_printed=Reading("(I − P) / t tends to the Laplacian", 1.0, mean_of("quarter")),
        corrected=Reading("it tends to a quarter of it", 0.25, mean_of("quarter")),
    )


RESULT = Result(
    TITLE,
    "Wang's (I − P) / t tends to a quarter of the Laplacian, so it must be multiplied by 4.",
    parts=[readings],
    manifolds=["flat-torus"],
)
