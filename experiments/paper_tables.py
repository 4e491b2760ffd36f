"""Do the misclassification errors of Wang's Tables 1 and 2 reproduce?"""

from analysis.common import Row
from analysis.theory import printed
from experiments.command import main
from experiments.wang import tables
from manifolds.study import Experiment, Key

PRESETS: dict[str, Row] = {
    "smoke": {"repeats": 2},
    "quick": {"repeats": 60},
    "full": {"repeats": 100},
}
KEYS = {"repeats": Key("repeats", 2, 1000)}

EXPERIMENT = Experiment(
    "paper-tables",
    "Wang's tables",
    __doc__,
    parts=[tables.table_1, tables.table_2],
    presets=PRESETS,
    keys=KEYS,
    manifolds=list(printed.TABLE_1),
    why_fixed="it repeats Wang's tables",
)

if __name__ == "__main__":
    main(EXPERIMENT.name)
