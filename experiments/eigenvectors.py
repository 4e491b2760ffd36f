"""Do the graph Laplacian's eigenvectors converge to the eigenfunctions, and how fast?"""

from functools import partial

from analysis.theory.hand_settings import HAND_SETTINGS
from experiments._comparison import comparison
from experiments._outside import against_the_reference
from experiments._spectral_presets import KEYS, PRESETS
from experiments.beyond import sampling_law
from experiments.command import main
from experiments.dww import proposition_5
from experiments.dww import theorem_2 as dww_2
from experiments.wang import error_terms
from experiments.wang import theorem_3 as wang_3
from manifolds.study import Experiment

EXPERIMENT = Experiment(
    "eigenvectors",
    "Eigenvectors",
    __doc__,
    parts=[
        partial(comparison, ["sup", "l2"]),
        partial(against_the_reference, "l2"),
        error_terms.eigenvector_maps,
        dww_2.eigenvectors,
        proposition_5.normalisation,
        wang_3.eigenvectors,
        dww_2.CHECKS.eigenvectors,
        wang_3.CHECKS.eigenvectors,
        sampling_law.eigenvectors,
    ],
    presets=PRESETS,
    keys=KEYS,
    manifolds=list(HAND_SETTINGS),
    compares=True,
)

if __name__ == "__main__":
    main(EXPERIMENT.name)
