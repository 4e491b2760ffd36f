"""Do the graph Laplacian's eigenvalues converge to the manifold's, and how fast?"""

from manifolds.experiments.command import main

RESULTS = [
    "beyond-comparison",
    "beyond-outside-the-model",
    "wang-error-terms",
    "dww-2",
    "wang-3",
    "beyond-bias-law",
    "beyond-sampling-law",
    "beyond-diagonal",
]

if __name__ == "__main__":
    main("eigenvalues")
