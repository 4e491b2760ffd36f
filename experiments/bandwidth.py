"""Does the automatic bandwidth come close to the best one, and do the intervals hold the truth?"""

from manifolds.experiments.command import main

RESULTS = ["beyond-bandwidth", "beyond-intervals"]

if __name__ == "__main__":
    main("bandwidth")
