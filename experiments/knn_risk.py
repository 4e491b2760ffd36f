"""Does k-NN on the representation learn at the rate of the signal's dimension?"""

from manifolds.experiments.command import main

RESULTS = ["wang-2"]

if __name__ == "__main__":
    main("knn-risk")
