"""Is a fit with no tuning right, and do its intervals hold the truth?"""

from manifolds.experiments.command import main

RESULTS = ["beyond-bandwidth", "beyond-default-fit", "beyond-intervals"]

if __name__ == "__main__":
    main("bandwidth")
