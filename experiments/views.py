"""What do more views buy: the signal factor's spectrum, and at what rate in n?"""

from manifolds.experiments.command import main

RESULTS = ["wang-3", "wang-spectra", "wang-lemma-4"]

if __name__ == "__main__":
    main("views")
