"""Does k-NN keep the signal's rate when the representation has to be estimated?"""

from manifolds.experiments.command import main

RESULTS = ["wang-4", "wang-real-views"]

if __name__ == "__main__":
    main("learned-knn")
