"""The settings that the spectral experiments share, and with them their trials."""

from analysis.common import MAX_SAMPLES, Row
from manifolds.study import Key

PRESETS: dict[str, Row] = {
    "smoke": {
        "m": (250, 350, 500),
        "repeats": 2,
        "sampling_m": (125, 250, 500),
        "sampling_repeats": 2,
        "sampling_draws": 2,
        "remainder_m": (250, 350, 500),
        "remainder_repeats": 2,
        "map_repeats": 2,
        "t_factor": (0.5, 1.0, 2.0),
        "views": 3,
    },
    "quick": {
        "m": (250, 500, 1000, 2000),
        "repeats": 6,
        "sampling_m": (200, 400, 800, 1600),
        "sampling_repeats": 20,
        "sampling_draws": 8,
        "remainder_m": (400, 1200, 8000),
        "remainder_repeats": 10,
        "map_repeats": 3,
        "t_factor": (0.25, 0.5, 1.0, 2.0, 4.0),
        "views": 3,
    },
    "full": {
        "m": (250, 500, 1000, 2000, 4000),
        "repeats": 16,
        "sampling_m": (250, 500, 1000, 2000, 4000),
        "sampling_repeats": 50,
        "sampling_draws": 18,
        "remainder_m": (500, 2000, 8000, 32_000),
        "remainder_repeats": 12,
        "map_repeats": 6,
        "t_factor": (0.25, 0.5, 1.0, 2.0, 4.0),
        "views": 3,
    },
}
KEYS = {
    "m": Key("numbers of samples", 100, MAX_SAMPLES),
    "repeats": Key("repeats along the papers' schedules", 2, 1000),
    "sampling_m": Key("numbers of samples for the sampling law", 100, MAX_SAMPLES),
    "sampling_repeats": Key("its repeats; at a smaller m each is a mean of several draws", 2, 1000),
    "sampling_draws": Key("the draws in a repeat at the m where its size is claimed", 1, 1000),
    "remainder_m": Key("numbers of samples at which each trial is predicted", 100, 100_000),
    "remainder_repeats": Key("its repeats at the largest m; smaller ones get more", 2, 1000),
    "map_repeats": Key("repeats in the figures that carry no claim", 2, 1000),
    "t_factor": Key("bandwidths of the figures over t, as multiples of each manifold's", 0.01, 100),
    "views": Key("views in the comparison with an --estimator; 1 takes the whole manifold", 1, 100),
}
