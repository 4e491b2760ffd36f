"""J. Calder and N. García Trillos, arXiv 1910.13476.

Their n is our m, and their m our d. We have not read the paper's text. The rate is that of its
abstract. The two scaled matrices, the choice of k and of ε, and the errors are those of their
script and its output, `sphere_rates.py` and `error.csv` in github.com/jwcalder/kNNSpectralRates
(MIT). The limits under an uneven density follow from those matrices by our own expansion.
"""

UNTESTED = {
    "The numbered theorems": "We have only the abstract's statement, and so neither their "
    "constants nor all their hypotheses",
}
