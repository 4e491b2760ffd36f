"""What do more views buy: the signal factor's spectrum, and at what rate in n?"""

from collections.abc import Sequence

from analysis.sections import views
from experiments.command import main
from manifolds.study._plan import Experiment, Section, Settings


def plan(settings: Settings, manifolds: Sequence[str]) -> list[Section]:
    return [
        views.spectra(settings, manifolds),
        views.bound(settings, manifolds),
        views.sharp_law(settings, manifolds),
    ]


EXPERIMENT = Experiment(
    "views", "Views", __doc__, plan, views.PRESETS, views.KEYS, list(views.SIGNAL)
)

if __name__ == "__main__":
    main(EXPERIMENT.name)
