"""Do the embeddings of Wang's Figures 1 to 4 recover φ, and forget ψ?"""

from manifolds.experiments.command import main

RESULTS = ["wang-figures"]

if __name__ == "__main__":
    main("embeddings")
