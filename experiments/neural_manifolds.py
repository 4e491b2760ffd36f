"""Does the encoder of Algorithm 2 learn the true eigenfunctions?"""

from manifolds.experiments.command import main

RESULTS = ["wang-algorithm-2"]

if __name__ == "__main__":
    main("neural-manifolds")
