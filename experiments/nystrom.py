"""Do the eigenvectors, extended to new points, converge as fast as on the samples?"""

from functools import partial

from analysis.theory.hand_settings import HAND_SETTINGS
from experiments._outside import against_the_reference
from experiments._spectral_presets import KEYS, PRESETS
from experiments.command import main
from experiments.dww import proposition_4
from manifolds.study import Experiment

EXPERIMENT = Experiment(
    "nystrom",
    "Nyström's extension",
    __doc__,
    parts=[proposition_4.out_of_sample, partial(against_the_reference, "new_l2")],
    presets=PRESETS,
    keys={
        name: key for name, key in KEYS.items() if name in ("m", "repeats") or "sampling" in name
    },
    manifolds=list(HAND_SETTINGS),
)

if __name__ == "__main__":
    main(EXPERIMENT.name)
