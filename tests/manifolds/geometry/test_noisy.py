import numpy as np
import pytest

from manifolds import Circle, Noisy, Product, check_manifold, get_manifold
from manifolds.convergence import Influence

TORUS = get_manifold("torus")


def test_the_truth_and_the_clean_points_are_the_manifolds():
    noisy = Noisy(TORUS, sigma=0.2, ambient=40)
    sample, clean = (each.sample(500, n_views=2, rng=0) for each in (noisy, TORUS))
    assert np.array_equal(sample.signal, clean.signal)
    assert np.array_equal(noisy.eigenvalues(5, 0.5), TORUS.eigenvalues(5, 0.5))
    assert np.array_equal(noisy.whole.eigenvalues(5), TORUS.whole.eigenvalues(5))
    noise = sample.views - np.pad(clean.views, ((0, 0), (0, 0), (0, 37)))
    assert noise.std(axis=(0, 1)) == pytest.approx(0.2, rel=0.1)
    assert abs(np.corrcoef(noise[:, 0].ravel(), noise[:, 1].ravel())[0, 1]) < 0.03
    assert noisy.whole.sample(100, rng=0).views[..., 3:].std() == pytest.approx(0.2, rel=0.1)


def test_sigma_is_a_function_of_each_clean_view():
    noisy = Noisy(TORUS, sigma=lambda x: np.abs(x[:, 0]), ambient=2000)
    views, clean = (each.sample(6, n_views=3, rng=1).views for each in (noisy, TORUS))
    assert views[..., 3:].std(axis=2) == pytest.approx(np.abs(clean[..., 0]), rel=0.06)
    check_manifold(noisy)


def test_the_check_sees_noise_of_the_wrong_size():
    class Louder(Noisy):
        def sample(self, m, n_views=1, rng=None):
            return Noisy(self.manifold, 1.1 * self.sigma).sample(m, n_views, rng)

    with pytest.raises(AssertionError, match=r"1\.1 times as large"):
        check_manifold(Louder(Circle()))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Noisy(Circle(), -0.1), "sigma must be"),
        (lambda: Noisy(Circle(), lambda x: x[:, 0]), "not negative"),
        (lambda: Noisy(Circle(), lambda x: 0.1), r"numbers \(k,\)"),
        (lambda: Noisy(TORUS, 0.1, ambient=2), "at least 3"),
        (lambda: Noisy("circle"), "must be a manifold"),
        (lambda: Product(Noisy(Circle()), Circle()), "add the noise last"),
        (lambda: Influence(Noisy(Circle()), 0.4, 3), "pass the clean manifold"),
    ],
)
def test_a_refusal_names_its_cause(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()
