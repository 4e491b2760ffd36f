"""Do the eigenvectors, extended to new points, converge as fast as on the samples?"""

from manifolds.experiments.command import main

RESULTS = ["dww-proposition-4", "beyond-outside-the-model"]

if __name__ == "__main__":
    main("nystrom")
