"""Would the theorems' claims catch a small mistake in the estimator, or in the statement?"""

from manifolds.experiments.command import main

RESULTS = ["beyond-sensitivity"]

if __name__ == "__main__":
    main("sensitivity")
