"""Do the graph Laplacian's eigenvectors converge to the eigenfunctions, and how fast?"""

import math
from collections.abc import Sequence

from analysis.sections import spectral
from analysis.sections.comparison import comparison
from analysis.sections.laws import among, law_section, repeated
from analysis.sections.scope import under
from analysis.theory.cases import CASES
from analysis.theory.hypotheses import DWW_SPECTRAL, WANG_SPECTRAL
from analysis.theory.schedules import DWW_VECTORS, WANG
from analysis.trials.spectral import norm_trial
from experiments.command import main
from manifolds import get_manifold
from manifolds.study._plan import Claim, Experiment, Section, Series, Settings

NORMS = ("sup", "l2")


def plan(settings: Settings, manifolds: Sequence[str]) -> list[Section]:
    m = max(settings["m"])
    whole, signal, exact, sampled = spectral.for_each_law(settings, manifolds)
    return [
        *comparison(NORMS, settings, manifolds),
        spectral.error_map(
            "error-map-sup", "Sup error over m and bandwidth", "sup", settings, manifolds
        ),
        spectral.error_map(
            "error-map-l2", "L² error over m and bandwidth", "l2", settings, manifolds
        ),
        law_section(
            "dww-bound",
            "Bound for one view",
            "DWW Theorem 2",
            "With one view and ε ∝ (log m / m)^(1/(4d+8)), the eigenvectors, normalised by counts "
            "in ε-balls, approach the eigenfunctions of the whole manifold to order ε^(1/2) in "
            "the sup norm, and so in L². The theorem takes eigenvalues to be simple. Here they "
            "repeat, so eigenspaces are compared, after a rotation but with no rescaling.",
            spectral.schedule_sweep(DWW_VECTORS, settings, whole),
            [spectral.bound_law(DWW_VECTORS, x, 0.5, each, m) for each in whole for x in NORMS],
            hypotheses=DWW_SPECTRAL,
        ),
        under(DWW_SPECTRAL, normalisation(settings, manifolds)),
        law_section(
            "wang-bound",
            "Bound for many views",
            "Wang Theorem 3",
            "Along the schedule for eigenvalues, the eigenvectors approach the eigenfunctions of "
            "the signal factor to order t^(1/2) in the sup norm, and so in L². The theorem leaves "
            "their scale free. Here it is set by the kernel's own estimate of the volume.",
            spectral.schedule_sweep(WANG, settings, signal),
            [spectral.bound_law(WANG, x, 1.0, each, m) for each in signal for x in NORMS],
            hypotheses=WANG_SPECTRAL,
        ),
        law_section(
            "bias",
            "Bias law",
            "DWW Proposition 1, sharpened",
            "With infinitely many samples, computed by quadrature, the error of an eigenspace is "
            "proportional to t, or to √t where there is a boundary. On the sphere only the "
            "volume has a bias, and it is exponentially small.",
            spectral.bias_sweep(exact),
            [spectral.bias_law(x, each) for each in exact for x in NORMS],
            hypotheses=DWW_SPECTRAL,
        ),
        law_section(
            "sampling",
            "Sampling law",
            "DWW Proposition 3, sharpened",
            "The eigenspaces approach those of the exact operator like m^(−1/2), in both norms. "
            + spectral.SAMPLING_CONDITIONS,
            spectral.sampling_sweep(settings, sampled),
            [spectral.sampling_law(x, settings, each) for each in sampled for x in NORMS],
            hypotheses=DWW_SPECTRAL,
        ),
    ]


def normalisation(settings: Settings, manifolds: Sequence[str]) -> Section:
    """On the torus alone, which has a varying density and no boundary to cut the balls."""
    title, m, fit = "Normalisation", max(settings["m"]), CASES["torus"].whole
    points = [spectral.point(each, m, fit) for each in among(manifolds, ["torus"])]
    # A ball that holds μ other samples on average counts a share exp(-μ) too little volume.
    empty = math.exp(-m * math.pi * fit.t / 4 / get_manifold("torus").whole.volume)
    prediction = "value", 1.0, round(0.05 + empty, 2), Series({}, "m", "norm")
    claims = [Claim(f"{title}: mean squared L² norm", "torus", *prediction)]
    statement = (
        "Scaled by counts in ε-balls, and extended to the whole surface, the eigenvectors have "
        "L² norm 1. The density on the torus varies threefold, so without the counts the constant "
        "alone would be off by 15%."
    )
    sweep = repeated("norm", points, settings["repeats"], norm_trial)
    source = "DWW Definition 1 and Proposition 5"
    return Section("normalisation", title, source, statement, sweep, [], claims)


EXPERIMENT = Experiment(
    "eigenvectors",
    "Eigenvectors",
    __doc__,
    plan,
    spectral.PRESETS,
    spectral.KEYS,
    list(CASES),
    compares=True,
)

if __name__ == "__main__":
    main(EXPERIMENT.name)
