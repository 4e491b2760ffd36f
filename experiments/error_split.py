"""Where does the error come from, how small can it be made, and how loose are the bounds?"""

from manifolds.experiments.command import main

RESULTS = ["wang-error-terms", "dww-remark-5", "dww-4", "dww-condition-6"]

if __name__ == "__main__":
    main("error-split")
