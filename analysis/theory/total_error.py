"""The ceilings of `ceilings.py` on a named manifold, with what its shape adds to them."""

from analysis.theory.ceilings import MARGIN, bias_ceiling, noise_ceiling
from analysis.theory.derived import hand_set, samples_for_ceiling
from analysis.theory.distortion import distortion
from analysis.theory.hand_settings import FitSettings, recovered


def total_ceiling(error: str, manifold: str, fit: FitSettings, m: int, alpha: float = 1.0) -> float:
    """On the error against the closed form: that of the bias and that of the noise."""
    space = recovered(manifold, fit.n)
    spectrum, samples = space.eigenvalues(fit.modes + 1), samples_for_ceiling(manifold, space, m)
    noise = noise_ceiling(error, spectrum, fit, samples, space, alpha)
    return curved_bias_ceiling(error, manifold, fit) + noise


def curved_bias_ceiling(error: str, manifold: str, fit: FitSettings) -> float:
    """Hand-set bandwidths keep curvature within the flat ceiling. Others are allowed for it."""
    space = recovered(manifold, fit.n)
    flat = bias_ceiling(error, space.eigenvalues(fit.modes), fit.t, fit.modes, space.has_boundary)
    if hand_set(manifold):
        return flat
    _, bend, volume, blur = distortion(space, fit.t, fit.modes)
    return flat + MARGIN * (2 * blur + (bend if error == "values" else 2 * bend + volume))
