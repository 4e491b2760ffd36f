"""Wang (arXiv 2211.00460), section 2.3: the operator of Theorem 1 is not that of Algorithm 1.

A step is weighted by f(φ′)^(1-α), so α = 0 gives -¼ (Δg + 2 ∇log f · ∇g), whose weight is f².
"""

from manifolds.experiments.errata._notes import (
    Reading,
    misprint,
    on_varying_density,
)

STATEMENT = r"""
The text calls the operator of Theorem 1, with the weight \(f\), that of Algorithm 1. But the
algorithm has \(α = 0\), and for the signal's density \(f\) it tends to
\[ -\frac{1}{4 f^2} \operatorname{div}(f^2 \nabla g). \]
The theorem's operator is that of \(α = 1/2\). For a uniform \(f\) they agree.
"""
RESULT = misprint(
    "Misprint 3. The operator of Algorithm 1",
    "Wang's Algorithm 1 has the weight f² in its limit, not the f of Theorem 1.",
    latex=STATEMENT,
    place="Wang section 2.3, the text around Theorem 1",
    reason=(
        "The text calls the theorem's operator that of Algorithm 1. It divides by √D on both "
        "sides, which is α = ½, and Algorithm 1 is α = 0, whose limit has the weight f². They "
        "agree for a uniform f. The measure is the power of f in that weight."
    ),
    trials=on_varying_density,
    tolerance=0.25,
    as_printed=Reading("Algorithm 1 has the weight f", 1.0, "drift", {"alpha": 0.0}),
    corrected=Reading("it has the weight f²", 2.0, "drift", {"alpha": 0.0}),
)
