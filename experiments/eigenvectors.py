"""Do the graph Laplacian's eigenvectors converge to the eigenfunctions, and how fast?"""

from manifolds.experiments.command import main

RESULTS = [
    "beyond-comparison",
    "beyond-outside-the-model",
    "wang-error-terms",
    "dww-2",
    "dww-proposition-5",
    "wang-3",
    "beyond-sampling-law",
]

if __name__ == "__main__":
    main("eigenvectors")
