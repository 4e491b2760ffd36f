"""Do a few eigenpairs of the graph Laplacian rebuild the heat kernel?"""

from manifolds.experiments.command import main

RESULTS = [
    "beyond-comparison",
    "beyond-outside-the-model",
    "dww-3",
    "dww-section-2",
    "beyond-bias-law",
    "beyond-sampling-law",
]

if __name__ == "__main__":
    main("heat-kernel")
