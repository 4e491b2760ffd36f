"""Does the graph Laplacian, applied to a function, converge to the stated operator?"""

from manifolds.experiments.command import main

RESULTS = ["wang-s1", "dww-1", "wang-1"]

if __name__ == "__main__":
    main("pointwise")
