"""Runs the notes in the folder `errata`."""

from manifolds.experiments.command import main

if __name__ == "__main__":
    main("errata")
