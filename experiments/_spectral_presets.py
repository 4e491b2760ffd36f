"""The settings that the spectral experiments share, and with them their trials."""

from analysis.common import MAX_SAMPLES, Row
from manifolds.study import Key

# The counted sizes are no keys: a rate is claimed only where it has set in.
COUNTED: dict[str, Row] = {
    "smoke": {"counted_m": (10**4, 10**5, 10**6), "truncation_m": 10**8, "counted_repeats": 2},
    "quick": {
        "counted_m": tuple(10**power for power in (4, 7, 10, 13, 15, 18)),
        "truncation_m": 10**18,
        "counted_repeats": 2,
    },
    "full": {
        "counted_m": tuple(10**power for power in (3, 5, 7, 9, 11, 13, 15, 17, 18)),
        "truncation_m": 10**18,
        "counted_repeats": 3,
    },
}
COUNTED_KEYS = {"counted_repeats": Key("repeats on counted samples", 2, 1000)}
PRESETS: dict[str, Row] = {
    "smoke": {
        "m": (250, 350, 500),
        "repeats": 2,
        "sampling_m": (125, 250, 500),
        "sampling_repeats": 2,
        "sampling_draws": 2,
        **COUNTED["smoke"],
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
        **COUNTED["quick"],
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
        **COUNTED["full"],
        "map_repeats": 6,
        "t_factor": (0.25, 0.5, 1.0, 2.0, 4.0),
        "views": 3,
    },
}
KEYS = {
    "m": Key("numbers of real samples", 100, MAX_SAMPLES),
    "repeats": Key("repeats on real samples", 2, 1000),
    "sampling_m": Key("numbers of samples for the sampling law", 100, MAX_SAMPLES),
    "sampling_repeats": Key("its repeats; at a smaller m each is a mean of several draws", 2, 1000),
    "sampling_draws": Key("the draws in a repeat at the m where its size is claimed", 1, 1000),
    **COUNTED_KEYS,
    "map_repeats": Key("repeats in the figures that carry no claim", 2, 1000),
    "t_factor": Key("bandwidths of the figures over t, as multiples of each manifold's", 0.01, 100),
    "views": Key("views in the comparison with an --estimator; 1 takes the whole manifold", 1, 100),
}
