"""The sizes that a data set allows, and the words for where they fall short of the paper's."""

from collections.abc import Sequence

from manifolds.analysis.images.datasets import DataSet
from manifolds.study import UsageError, notice

FEWEST_LABELS = 10


def announce(data: DataSet) -> None:
    if data == "digits":
        notice(
            "With no --data this uses scikit-learn's 1,797 digits of 8 × 8 pixels, not MNIST, so "
            "its errors are not comparable with the paper's."
        )


def at_most(key: str, wanted: int, available: int) -> int:
    if wanted > available:
        notice(f"The data allows {key}={available}, not {wanted}.")
    return min(wanted, available)


def within(key: str, wanted: Sequence[int], available: int, fewest: int = 1) -> list[int]:
    """Those of the sizes that the data allows."""
    sizes = [each for each in wanted if each <= available]
    if len(sizes) < fewest:
        raise UsageError(
            f"the data allows {key} up to {available}; ask for fewer with --set {key}="
        )
    if len(sizes) < len(wanted):
        notice(f"The data allows {key} up to {available} only.")
    return sizes


def scaled(key: str, wanted: Sequence[int], available: int) -> list[int]:
    """The sizes, all shrunk by one factor if the data does not allow the largest."""
    factor = min(1, available / max(wanted))
    sizes = sorted({max(FEWEST_LABELS, round(each * factor)) for each in wanted})
    if factor < 1:
        notice(f"The data allows {key} up to {available}, so {key}={','.join(map(str, sizes))}.")
    return sizes


def smaller(**pairs: tuple[object, object]) -> str:
    """A sentence on each setting whose pair, ours and the paper's, differs."""

    def words(value: object) -> str:
        return ",".join(map(str, value)) if isinstance(value, tuple | list) else str(value)

    changes = [
        f"{key}={words(ours)} (paper: {words(theirs)})"
        for key, (ours, theirs) in pairs.items()
        if words(ours) != words(theirs)
    ]
    return f" Unlike the paper, {'; '.join(changes)}; --set changes these." if changes else ""
