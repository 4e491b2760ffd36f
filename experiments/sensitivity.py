"""How small a mistake in the estimator would each theorem's claims catch?"""

from experiments.beyond import sensitivity
from experiments.command import main
from manifolds.study import Experiment

EXPERIMENT = Experiment(
    "sensitivity",
    "Sensitivity",
    __doc__,
    parts=[sensitivity.smallest_mistakes],
    presets={name: {"preset": name} for name in ("smoke", "quick", "full")},
    keys={},
    manifolds=list(dict.fromkeys(probe.manifold for probe in sensitivity.PROBES.values())),
    why_fixed="it probes each theorem on one manifold of its own",
)

if __name__ == "__main__":
    main(EXPERIMENT.name)
