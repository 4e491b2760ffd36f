"""Wang (arXiv 2211.00460), Theorem 1: its constant is -¼, not ½.

The operator weights g(φ) - g(φ′) by the kernel times √(f(φ′) / f(φ)). The kernel has the variance
t/2 along each axis, so expanding both factors gives -¼ (Δg + ∇log f · ∇g).
"""

from manifolds.experiments.errata._notes import (
    Reading,
    misprint,
    on_varying_density,
)

STATEMENT = r"""
For the signal's density \(f\), the limit is printed as
\[ \frac{1}{2f} \operatorname{div}(f \nabla g), \]
and it is
\[ -\frac{1}{4f} \operatorname{div}(f \nabla g). \]
The paper uses both signs for the Laplacian, so only the size is held against it.
"""
RESULT = misprint(
    "Misprint 2. The constant of Theorem 1",
    "The limit in Wang's Theorem 1 has the constant −¼, not ½.",
    latex=STATEMENT,
    place="Wang Theorem 1",
    reason=(
        "The measure is the multiple of (1/f) div(f ∇g) that the theorem's operator gives. It "
        "is printed as ½. The paper uses both signs for the Laplacian, so the claim grants it "
        "the one that fits."
    ),
    trials=on_varying_density,
    tolerance=0.025,
    as_printed=Reading("its size is ½", -0.5, "theorem_1_scale", {"alpha": 0.5}),
    corrected=Reading("it is −¼", -0.25, "theorem_1_scale", {"alpha": 0.5}),
)
