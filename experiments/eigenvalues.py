"""Do the graph Laplacian's eigenvalues converge to the manifold's, and how fast?"""

from collections.abc import Sequence
from dataclasses import replace

from analysis.sections import spectral
from analysis.sections.comparison import comparison
from analysis.sections.laws import Law, law_section
from analysis.theory.cases import CASES
from analysis.theory.hypotheses import DWW_SPECTRAL, WANG_SPECTRAL
from analysis.theory.schedules import DWW_VALUES, WANG
from experiments.command import main
from manifolds.study._plan import Experiment, Section, Settings


def plan(settings: Settings, manifolds: Sequence[str]) -> list[Section]:
    m = max(settings["m"])
    whole, signal, exact, sampled = spectral.for_each_law(settings, manifolds)
    return [
        *comparison(["values"], settings, manifolds),
        spectral.error_map(
            "error-map", "Largest error over m and bandwidth", "values", settings, manifolds
        ),
        law_section(
            "dww-bound",
            "Bound for one view",
            "DWW Theorem 2",
            "With one view and ε ∝ (log m / m)^(1/(4d+13)), the eigenvalues of the whole manifold "
            "are recovered to order ε^(3/2). At these sizes terms in 1/m, such as each sample's "
            "weight with itself, lead the error, which falls far faster than the bound. So the "
            "slope checks consistency only; it takes the size claims and the sharp laws to catch "
            "a wrong estimator.",
            spectral.schedule_sweep(DWW_VALUES, settings, whole),
            [spectral.bound_law(DWW_VALUES, "values", 1.5, each, m) for each in whole],
            hypotheses=DWW_SPECTRAL,
        ),
        law_section(
            "wang-bound",
            "Bound for many views",
            "Wang Theorem 3",
            "With t ∝ (log m / m)^(2/(4d+13)) + (log m / n)^(2/(2d+5)), the eigenvalues of the "
            "signal factor are recovered to order t^(3/4). Here n grows so that both terms fall "
            "together. The estimate is 4 (I − P) / t: the printed (I − P) / t tends to a quarter "
            "of the Laplacian.",
            spectral.schedule_sweep(WANG, settings, signal),
            [spectral.bound_law(WANG, "values", 1.5, each, m) for each in signal],
            hypotheses=WANG_SPECTRAL,
        ),
        law_section(
            "bias",
            "Bias law",
            "DWW Proposition 1, sharpened",
            "With infinitely many samples, computed by quadrature, the eigenvalue error is "
            "proportional to t, or to √t where there is a boundary.",
            spectral.bias_sweep(exact),
            [spectral.bias_law("values", each) for each in exact],
            hypotheses=DWW_SPECTRAL,
        ),
        law_section(
            "sampling",
            "Sampling law",
            "DWW Proposition 3, sharpened",
            "The eigenvalues approach those of the exact operator like m^(−1/2). The same "
            f"eigenvalues scaled by 1.1 must fail this law. {spectral.SAMPLING_CONDITIONS}",
            spectral.sampling_sweep(settings, sampled),
            [
                law
                for each in sampled
                for law in with_control(spectral.sampling_law("values", settings, each))
            ],
            hypotheses=DWW_SPECTRAL,
        ),
    ]


def with_control(law: Law) -> list[Law]:
    """On a derived case the noise at small m could hide it from the slope, so it is put to the
    ceiling, if that is under a tenth."""
    control = replace(
        law,
        label="scaled by 1.1",
        series=replace(law.series, y="values_scaled"),
        note="A deliberate control: an estimate that is 10% too large must stop converging.",
        control=True,
    )
    if law.manifold in CASES:
        return [law, control]
    return [law, replace(control, slope=None)] if (law.size_tolerance or 1) < 0.1 else [law]


EXPERIMENT = Experiment(
    "eigenvalues",
    "Eigenvalues",
    __doc__,
    plan,
    spectral.PRESETS,
    spectral.KEYS,
    list(CASES),
    compares=True,
)

if __name__ == "__main__":
    main(EXPERIMENT.name)
