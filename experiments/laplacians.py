"""Do the adaptive and the bistochastic estimator tend to the operators that they are said to?"""

from manifolds.experiments.command import main

RESULTS = ["beyond-laplacians"]

if __name__ == "__main__":
    main("laplacians")
