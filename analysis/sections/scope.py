"""Each claim says which of its theorem's hypotheses its manifold breaks."""

from collections.abc import Collection
from dataclasses import replace

from analysis.theory.hypotheses import Hypothesis, Setup, outside
from manifolds import get_manifold
from manifolds.study._plan import Claim, Section

_MODES = 3  # where a trial names none: it has the constant and two more at least


def under(hypotheses: Collection[Hypothesis], section: Section, one_view: bool = False) -> Section:
    """The section, with that note on each claim. Set `one_view` if its trials take one view without
    naming `n`."""

    def noted(claim: Claim) -> Claim:
        where = claim.series.where | {"manifold": claim.manifold}
        point = next(
            each
            for each in section.sweep.points
            if all(each.get(key, value) == value for key, value in where.items())
        )
        setup = Setup(
            get_manifold(point["manifold"]),
            one_view=one_view or point.get("n") == 1,
            modes=point.get("modes", _MODES),
            alpha=point.get("alpha", 1.0),
        )
        return replace(claim, note=f"{claim.note} {outside(hypotheses, setup)}".strip())

    return replace(section, claims=list(map(noted, section.claims)))
