"""S. Wang, arXiv 2211.00460.

A manifold of dimension d is the product of a signal factor, of dimension dₛ, and a fibre along
which the n views of a sample lie.
"""

UNTESTED = {
    "Algorithm 1": "It is `LaplacianEigenmaps`, and Θ₁ of the tables and figures",
    "Algorithm S1": "It is `DiffusionMaps`, on which every spectral result runs. Misprint 4 "
    "concerns the weights of its coordinates",
    "Figure S3": "`wang-figure-7` draws it from ImageNet32, on which it has not run",
    "Figure S1, Figure S4": "Their values are not printed. `wang-images-settings` redraws them",
    "Figure S2": "It shows three augmented images, as `wang-figure-s2` does, and claims nothing",
    "Lemmas 1 to 3 and 6 to 9": "Steps of the proofs, with unknown constants. Lemmas 1 to 3 bound "
    "the view error, 6 the sampling error and 7 to 9 the bias. Those three are measured in "
    "`wang-error-terms/terms`, and the view error alone in `wang-lemma-4/law`",
    "Lemmas 5 and 10": "They are false as printed, and are tested among the errata",
}
