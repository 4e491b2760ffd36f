"""Do the graph Laplacian's eigenvalues converge to the manifold's, and how fast?"""

from functools import partial

from analysis.theory.hand_settings import HAND_SETTINGS
from experiments._comparison import comparison
from experiments._outside import against_the_reference, limit
from experiments._spectral_presets import KEYS, PRESETS
from experiments.beyond import bias_law, diagonal, sampling_law
from experiments.command import main
from experiments.dww import theorem_2 as dww_2
from experiments.wang import error_terms
from experiments.wang import theorem_3 as wang_3
from manifolds.study import Experiment

EXPERIMENT = Experiment(
    "eigenvalues",
    "Eigenvalues",
    __doc__,
    parts=[
        partial(comparison, ["values"]),
        partial(against_the_reference, "values"),
        limit,
        error_terms.eigenvalue_map,
        dww_2.eigenvalues,
        wang_3.eigenvalues,
        dww_2.CHECKS.eigenvalues,
        wang_3.CHECKS.eigenvalues,
        bias_law.eigenvalues,
        sampling_law.eigenvalues,
        diagonal.eigenvalues,
    ],
    presets=PRESETS,
    keys=KEYS,
    manifolds=list(HAND_SETTINGS),
    compares=True,
)

if __name__ == "__main__":
    main(EXPERIMENT.name)
