"""How do the settings of Algorithm 2 move its error on images?"""

from manifolds.experiments.command import main

RESULTS = ["wang-images-settings"]

if __name__ == "__main__":
    main("image-tuning")
