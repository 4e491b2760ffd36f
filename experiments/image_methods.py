"""On images, does Algorithm 2 match the paper, and can it beat four baselines?"""

from manifolds.experiments.command import main

RESULTS = ["wang-images-table-s1", "wang-images-figure-6", "wang-images-figure-7"]

if __name__ == "__main__":
    main("image-methods")
