"""So that `python -m` runs the errata as it does any other experiment."""

from manifolds.experiments.command import main

if __name__ == "__main__":
    main("errata")
