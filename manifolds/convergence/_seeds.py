"""Random streams named after what they are for."""

import hashlib
import json

import numpy as np


def digest(*parts: object) -> bytes:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).digest()


def named_rng(*parts: object) -> np.random.Generator:
    """A stream that depends on `parts` alone. NumPy pads short entropy with zeros, so that
    [7, 1] and [7, 1, 0] collide; the eight words of a hash cannot."""
    return np.random.default_rng(np.frombuffer(digest(*parts), dtype="<u4").tolist())
