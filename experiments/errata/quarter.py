"""Wang (arXiv 2211.00460), Theorems 3 and S1 and Lemma 7: (I - P) / t lacks a factor 4."""

from manifolds.experiments.errata._notes import (
    Reading,
    formulas_on,
    misprint,
)

STATEMENT = r"""
The paper says that \((I - P) / t\) tends to the Laplacian \(-\Delta\). But the kernel has the
variance \(t/2\) along each axis, so
\[ P g = g + \frac{t}{4} \Delta g + O(t^2), \]
and the limit is \(-\Delta / 4\).
"""
RESULT = misprint(
    "Misprint 1. The factor 4",
    "Wang's (I − P) / t tends to a quarter of the Laplacian, so it must be multiplied by 4.",
    latex=STATEMENT,
    place="Wang Theorems 3 and S1, and Lemma 7",
    reason=(
        "A step of the walk has variance t/2 along each axis, so (I − P) / t tends to a "
        "quarter of the Laplacian. The measure is its first eigenvalue over the true one. "
        "That is Theorem S1 for g = cos φ, which needs no gap between eigenvalues."
    ),
    trials=formulas_on("flat-torus"),
    tolerance=0.025,
    as_printed=Reading("(I − P) / t tends to the Laplacian", 1.0, "quarter"),
    corrected=Reading("it tends to a quarter of it", 0.25, "quarter"),
)
