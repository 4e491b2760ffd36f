"""Runs the notes in the folder `errata`, whose `__init__.py` has the experiment."""

from experiments.command import main

if __name__ == "__main__":
    main("errata")
