"""What the notes on Wang's Lemmas 5 and 10 share.

They are measured on isometric products of a unit circle and an ellipse. Neither factor has a
boundary, and both are sampled uniformly, so the lemmas' hypotheses hold.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from manifolds.analysis.common import FIT_KEYS, Array, Row
from manifolds.study import Claim, Curve, Panel, Section, Series, Sweep

# κ² reaches 4, so t κ² is under 1% here, and the next order a few percent of the leading one.
_BANDWIDTHS = (0.00025, 0.0005, 0.001, 0.002)
_NEXT_ORDER = 0.02  # at the least of them


def false_remainder(
    title: str, place: str, reason: str, trial: Callable[..., Row], manifold: str
) -> Section:
    """A lemma's O(t²) must fail as it is printed, and hold after a term in the curvature."""
    as_printed, corrected, size = (
        Series({"manifold": manifold}, "t", y) for y in ("as_printed", "corrected", "size")
    )
    wrong = Claim(
        f"{title}: as printed, the remainder is O(t²)", as_printed, 2.0, 0.2, kind="bound"
    )
    name, size = f"{title}: corrected,", replace(size, where=size.where | {"t": _BANDWIDTHS[0]})
    claims = [
        replace(wrong, note=reason, expected="fails"),
        Claim(f"{name} it is O(t²) after the curvature's term", corrected, 2.0, 0.1, kind="sharp"),
        Claim(f"{name} the printed remainder over that term", size, 1.0, _NEXT_ORDER),
    ]
    curves = [
        Curve("as printed", as_printed),
        Curve("corrected", corrected, references={"O(t²)": 2.0}),
    ]
    panel = Panel(manifold, manifold, "bandwidth t", "remainder", curves)
    points = [{"manifold": manifold, "t": t} for t in _BANDWIDTHS]
    sweep = Sweep("remainder", trial, points, repeats=1, same_sample=FIT_KEYS)
    return Section("remainder", title, place, reason, sweep, [panel], claims)


def remainders(found: Array, term: Array) -> Row:
    """The largest remainder as printed, what the curvature's term leaves of it, and its size
    over that term."""
    largest, predicted, left = (np.abs(each).max() for each in (found, term, found - term))
    return {"as_printed": largest, "corrected": left, "size": largest / predicted}
