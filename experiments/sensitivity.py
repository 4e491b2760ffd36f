"""Would the theorems' claims catch a small mistake in the estimator, or in the statement?"""

from experiments._spectral_presets import PRESETS
from experiments.beyond import sensitivity
from experiments.command import main
from manifolds.study import Experiment

EXPERIMENT = Experiment(
    "sensitivity",
    "Sensitivity",
    __doc__,
    parts=[sensitivity.wrong_estimators, sensitivity.wrong_statements],
    presets=PRESETS,
    keys={},
    manifolds=sensitivity.MANIFOLDS,
    why_fixed="its mistakes are made on manifolds of its own",
)

if __name__ == "__main__":
    main(EXPERIMENT.name)
