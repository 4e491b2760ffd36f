"""Wang's simulations as printed: their settings, and his tables.

The paper omits t, N and k. These are the values of the author's public script.
"""

SCRIPT = "github.com/lakerwsl/AIML, Simulation_LD.R at commit a40522c"
BANDWIDTH, COORDINATES, NEIGHBOURS, VIEWS, TEST_POINTS, TIME = 10.0, 2, 10, 3, 100, 0.1
ALPHAS = {"Θ₁": 0.0, "Θ₂": 0.5, "Θ₃": 1.0}

# Misclassification errors on the raw points X and on each representation.
LABELS = (50, 100, 200, 300)
TABLE_1 = {
    "torus": {
        "X": (0.423, 0.380, 0.301, 0.274),
        "Θ₁": (0.311, 0.236, 0.216, 0.223),
        "Θ₂": (0.306, 0.232, 0.218, 0.221),
        "Θ₃": (0.305, 0.234, 0.216, 0.221),
    },
    "swiss-roll-2": {
        "X": (0.437, 0.438, 0.435, 0.440),
        "Θ₁": (0.423, 0.427, 0.379, 0.343),
        "Θ₂": (0.432, 0.421, 0.364, 0.347),
        "Θ₃": (0.434, 0.410, 0.357, 0.332),
    },
}
DELTAS = (1, 2, 3, 4)  # on the torus, at the largest s
TABLE_2 = {
    "X": (0.267, 0.400, 0.430, 0.425),
    "Θ₁": (0.208, 0.226, 0.242, 0.280),
    "Θ₂": (0.207, 0.222, 0.244, 0.273),
    "Θ₃": (0.211, 0.223, 0.243, 0.275),
}

# Errors of k-NN on MNIST: by the outputs N; by the epochs and the batch; by λ₂ and λ₁.
TABLE_S1 = {20: 0.138, 40: 0.080, 60: 0.073, 80: 0.086}
BATCHES = (50, 100, 200, 400)
TABLE_S2 = {
    25: (0.101, 0.167, 0.336, 0.586),
    50: (0.083, 0.118, 0.254, 0.609),
    100: (0.082, 0.095, 0.124, 0.438),
}
PENALTIES = (0.1, 1.0, 10.0, 100.0, 1000.0)
TABLE_S3 = {
    0.1: (0.870, 0.897, 0.903, 0.899, 0.892),
    1.0: (0.081, 0.216, 0.906, 0.901, 0.901),
    10.0: (0.073, 0.091, 0.243, 0.873, 0.897),
    100.0: (0.089, 0.079, 0.097, 0.231, 0.900),
    1000.0: (0.085, 0.082, 0.090, 0.076, 0.432),
}
