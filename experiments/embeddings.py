"""Do the embeddings of Wang's Figures 1 to 4 recover φ, and forget ψ?"""

from analysis.common import Row
from experiments.command import main
from experiments.wang import figures
from manifolds.study import Experiment, Key

PRESETS: dict[str, Row] = {
    "smoke": {"repeats": 2},
    "quick": {"repeats": 10},
    "full": {"repeats": 50},
}
KEYS = {"repeats": Key("repeats of the numbers behind the pictures", 2, 1000)}

EXPERIMENT = Experiment(
    "embeddings",
    "Wang's figures",
    __doc__,
    parts=[figures.figure_1, figures.figure_2, figures.figure_3, figures.figure_4],
    presets=PRESETS,
    keys=KEYS,
    manifolds=list(figures.BANDWIDTHS),
    why_fixed="it redraws Wang's figures",
)

if __name__ == "__main__":
    main(EXPERIMENT.name)
