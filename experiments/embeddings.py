"""Do the embeddings of Wang's Figures 1 to 4 recover φ, and forget ψ?"""

from collections.abc import Sequence

from analysis.sections.embeddings import BANDWIDTHS, figure_1, figure_2, figure_3, figure_4
from experiments.command import main
from manifolds.study._plan import Experiment, Key, Row, Section, Settings

PRESETS: dict[str, Row] = {
    "smoke": {"repeats": 2},
    "quick": {"repeats": 10},
    "full": {"repeats": 50},
}


def plan(settings: Settings, manifolds: Sequence[str]) -> list[Section]:
    return [figure(settings, manifolds) for figure in (figure_1, figure_2, figure_3, figure_4)]


KEYS = {"repeats": Key("repeats of the numbers behind the pictures", 2, 1000)}
EXPERIMENT = Experiment(
    "embeddings",
    "Wang's figures",
    __doc__,
    plan,
    PRESETS,
    KEYS,
    list(BANDWIDTHS),
    why_fixed="it redraws Wang's figures",
)

if __name__ == "__main__":
    main(EXPERIMENT.name)
