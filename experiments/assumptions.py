"""What is estimated when an assumption of the papers is broken?"""

from manifolds.experiments.command import main

RESULTS = ["beyond-assumptions", "beyond-few-views", "beyond-cryo-em"]

if __name__ == "__main__":
    main("assumptions")
