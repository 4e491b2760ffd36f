"""X. Cheng and N. Wu, arXiv 2101.09875.

Their N is our m, and their ϵ is proportional to our t. We have not read the paper's text: the
schedules and the rates are those of its abstract. One version of that gives the second schedule
without its logarithm, which changes no exponent.
"""

UNTESTED = {
    "The unnormalised Laplacian": "The abstract gives it the same rates under uniform sampling. It "
    "takes no counted samples here, so only the random walk and the density-corrected one are "
    "tested",
    "The pointwise and Dirichlet-form rates": "The abstract names them, and does not state them",
}
