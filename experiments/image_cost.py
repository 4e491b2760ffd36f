"""On images, how do Algorithms 1 and 2 compare in error and in time?"""

from manifolds.experiments.command import main

RESULTS = ["wang-images-figure-5"]

if __name__ == "__main__":
    main("image-cost")
