"""Dunson, Wu and Wu (arXiv 1912.05680), Proposition 4: the divisor of Nyström's extension."""

from manifolds.experiments.errata._notes import (
    Reading,
    formulas_on,
    misprint,
)

STATEMENT = r"""
The formula extends an eigenvector \(v\) of the walk \(A\) to new points, and divides by an
eigenvalue \(\lambda\) of \(I - A\). As
\[ A v = (1 - \lambda) v, \]
the divisor that returns \(v\) on the samples is \(1 - \lambda\). The proof uses that.
"""
RESULT = misprint(
    "Misprint 6. The divisor of Nyström's extension",
    "DWW's Proposition 4 must divide by the eigenvalue of A, not by that of I − A.",
    latex=STATEMENT,
    place="DWW Proposition 4, part 2",
    reason=(
        "A typo, which its proof and equation (77) do not share. The extension must return "
        "each eigenvector on the samples, so it divides by the eigenvalue of A, our P. The "
        "measure is the relative miss."
    ),
    trials=formulas_on("circle", n=1),
    tolerance=1e-9,
    as_printed=Reading("divide by the eigenvalue of I − A", 0.0, "printed_extension"),
    corrected=Reading("divide by that of A", 0.0, "extension"),
)
