"""Do a few eigenpairs of the graph Laplacian rebuild the heat kernel?"""

from functools import partial

from analysis.theory.hand_settings import HAND_SETTINGS
from experiments._comparison import comparison
from experiments._outside import against_the_reference
from experiments._spectral_presets import KEYS, PRESETS
from experiments.beyond import bias_law, sampling_law
from experiments.command import main
from experiments.dww import section_2, theorem_3
from manifolds.study import Experiment

EXPERIMENT = Experiment(
    "heat-kernel",
    "Heat kernel",
    __doc__,
    parts=[
        partial(comparison, ["heat"]),
        partial(against_the_reference, "heat"),
        theorem_3.from_many_views,
        theorem_3.from_one_view,
        theorem_3.CHECKS.heat_kernel,
        theorem_3.CHECKS_OF_VIEWS.heat_kernel,
        bias_law.volume,
        sampling_law.heat_kernel,
        theorem_3.truncation,
        section_2.baseline,
        theorem_3.picture,
    ],
    presets=PRESETS,
    keys=KEYS,
    manifolds=list(HAND_SETTINGS),
    compares=True,
)

if __name__ == "__main__":
    main(EXPERIMENT.name)
