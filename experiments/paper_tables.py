"""Do the misclassification errors of Wang's Tables 1 and 2 reproduce?"""

from manifolds.experiments.command import main

RESULTS = ["wang-tables"]

if __name__ == "__main__":
    main("paper-tables")
