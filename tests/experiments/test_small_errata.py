"""The misprints whose trials are so cheap that every seed can be asked to decide them."""

import numpy as np
import pytest
from judging import planned

from manifolds.convergence._rates import mean_interval
from manifolds.convergence._verdicts import allowed_range, verdict


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("note", ["errata-ball-volume", "errata-moment", "errata-density"])
def test_the_printed_form_fails_and_the_correction_holds_with_room_to_spare(note, seed):
    (section,), rng = planned(note).sections, np.random.default_rng(seed)
    (point,), (repeats,) = section.sweep.points, section.sweep.repeats
    rows = [section.sweep.trial(rng, **point) for _ in range(repeats)]
    assert [claim.expected for claim in section.claims] == ["fails", "holds"]
    for claim in section.claims:
        mean, low, high = mean_interval(np.array([row[claim.series.y] for row in rows]))
        allowed = allowed_range(claim.kind, claim.predicted, claim.tolerance)
        assert verdict(3 * low - 2 * mean, 3 * high - 2 * mean, allowed) == claim.expected
