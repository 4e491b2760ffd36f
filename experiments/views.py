"""What do more views buy: the signal factor's spectrum, and at what rate in n?"""

from collections.abc import Sequence

from analysis.sections import views
from analysis.sections.scope import under
from analysis.theory.hypotheses import WANG_MODEL, WANG_SPECTRAL
from experiments.command import main
from manifolds.study._plan import Experiment, Section, Settings


def plan(settings: Settings, manifolds: Sequence[str]) -> list[Section]:
    return [
        under(WANG_SPECTRAL, views.spectra(settings, manifolds)),
        under(WANG_SPECTRAL, views.bound(settings, manifolds)),
        under(WANG_MODEL, views.sharp_law(settings, manifolds)),
    ]


EXPERIMENT = Experiment(
    "views", "Views", __doc__, plan, views.PRESETS, views.KEYS, list(views.SIGNAL)
)

if __name__ == "__main__":
    main(EXPERIMENT.name)
