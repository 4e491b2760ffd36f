"""Do a few eigenpairs of the graph Laplacian rebuild the heat kernel?"""

from collections.abc import Sequence

from analysis.sections import heat, spectral
from analysis.sections.comparison import comparison
from analysis.sections.laws import law_section
from analysis.sections.scope import under
from analysis.theory.cases import CASES
from analysis.theory.derived import case_of
from analysis.theory.hypotheses import DWW_POINTWISE, DWW_SPECTRAL
from analysis.theory.schedules import DWW_HEAT
from analysis.trials.heat import heat_trial
from experiments.command import main
from manifolds.study._plan import Experiment, Section, Settings


def plan(settings: Settings, manifolds: Sequence[str]) -> list[Section]:
    m = max(settings["m"])
    signal = spectral.for_bounds("Bound for the signal factor", settings, manifolds, "signal")
    times = {each: case_of(each).heat_time for each in signal}
    sampled = spectral.for_sampling(settings, manifolds)
    return [
        *comparison(["heat"], settings, manifolds),
        law_section(
            "bound",
            "Bound for the signal factor",
            "DWW Theorem 3",
            "With K modes and ε ∝ (log m / m)^(1/(4d+13)), the sup error over all pairs of "
            "samples is at most a truncation term plus a multiple of ε. K and the time τ are set "
            "so that truncation is negligible. The theorem is stated for one view; here its "
            "estimator is built on the integrated kernel, and compared with the signal factor's "
            "heat kernel. The error is relative to the kernel's peak.",
            spectral.schedule_sweep(DWW_HEAT, settings, signal, heat_trial, times),
            [spectral.bound_law(DWW_HEAT, "heat", 1.0, x, m, heat.ceiling(x, m)) for x in signal],
            hypotheses=DWW_SPECTRAL,
        ),
        under(DWW_SPECTRAL, heat.one_view_bound(settings, manifolds)),
        law_section(
            "sampling",
            "Sampling law",
            "Central limit theorem",
            "At τ = 1 / μ₁, the sup error against the exact operator's heat kernel, with the "
            f"same modes, falls like m^(−1/2). {spectral.SAMPLING_CONDITIONS}",
            spectral.sampling_sweep(settings, sampled),
            [spectral.sampling_law("heat", settings, each) for each in sampled],
            hypotheses=DWW_SPECTRAL,
        ),
        heat.truncation(settings, manifolds),
        under(DWW_POINTWISE, heat.baseline(settings, manifolds)),
        heat.picture(settings, manifolds),
    ]


KEYS = {name: key for name, key in spectral.KEYS.items() if name != "t_factor"}
EXPERIMENT = Experiment(
    "heat-kernel", "Heat kernel", __doc__, plan, spectral.PRESETS, KEYS, list(CASES), compares=True
)

if __name__ == "__main__":
    main(EXPERIMENT.name)
