"""D. Dunson, H.-T. Wu and N. Wu, arXiv 1912.05680.

Their n is our m, their time t is our τ, and our bandwidth is t = 4ε².
"""

UNTESTED = {
    "Theorem 5": "A perturbation theorem for operators on a Banach space, quoted for the proof; "
    "it involves no sample",
    "Table 1": "It lists the relations between ε and λ that the proof assumes, and holds no "
    "measurement. The paper has no figures",
    "Propositions 1 and 3": "They bound the bias and the sampling error. The bias law and the "
    "sampling law, beyond the papers, sharpen them",
    "Proposition 2, Corollary 1, the other lemmas": "Steps to Theorems 2 and 3, with unknown "
    "constants",
    "Propositions 6 to 8, Corollary 2": "Steps to Theorem 4. On a uniform density the exact "
    "operator is the same for every α, so the bias law covers Proposition 6",
    "Remarks 2 and 4": "The moment in Remark 2 is tested among the errata, which also list the "
    "slip in Remark 4. No measurement could fail that one",
    "Remarks 1 and 6 to 8": "Comments on names, constants and the proofs",
}
