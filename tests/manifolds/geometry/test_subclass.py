"""A subclass of `Manifold` that is written in public names alone."""

import numpy as np
import pytest

from manifolds import Circle, Interval, Manifold, Product, Sample, Sphere, check_manifold

METHODS = ("draw", "embed", "quadrature", "eigenvalues", "eigenfunctions")


def like(known, *more, without="", **changed):
    """With the public methods of a built-in manifold, and nothing else of it."""
    members = {x: staticmethod(getattr(known, x)) for x in (*METHODS, *more) if x != without}
    facts = {x: getattr(known, x) for x in ("dim", "volume", "has_boundary")}
    return type("Mine", (Manifold,), members | facts | changed)()


@pytest.mark.parametrize(
    "mine",
    [like(Interval(2.0)), like(Circle(tilt=0.5), "density"), like(Sphere(), "tangents")],
    ids=["a boundary", "a density", "unit vectors"],
)
def test_it_keeps_the_contract_alone_and_in_a_product(mine):
    check_manifold(mine)
    check_manifold(Product(mine, Interval()), count=4)


def test_it_may_define_sample_in_place_of_draw():
    def sample(self, m, n_views=1, rng=None):
        return Sample(**vars(Circle().sample(m, n_views, rng)))

    check_manifold(Product(Circle(), like(Circle(), without="draw", sample=sample)))


def test_its_heat_kernel_follows():
    x = np.linspace(0, 6, 5)
    mine = like(Circle()).heat_kernel(x, x, 0.01)
    assert mine == pytest.approx(Circle().heat_kernel(x, x, 0.01), abs=1e-9)


@pytest.mark.parametrize("name", METHODS)
def test_a_missing_method_is_named(name):
    with pytest.raises(TypeError, match=f"Mine must define {name}"):
        check_manifold(like(Circle(), without=name))


def test_unit_vectors_need_their_tangents_for_the_check_alone():
    assert like(Sphere()).sample(4, rng=0).views.shape == (4, 1, 3)
    with pytest.raises(TypeError, match="must define tangents"):
        check_manifold(like(Sphere()))


def test_a_wrong_shape_and_a_wrong_value_are_named():
    with pytest.raises(ValueError, match=r"Mine.draw must return an array of shape \(3, any\)"):
        like(Circle(), draw=lambda self, m, rng: rng.random(m)).sample(3)
    with pytest.raises(AssertionError, match=r"eigenvalue 1 is 1\.01"):
        off = staticmethod(lambda count, alpha=1.0: 1.01 * Circle().eigenvalues(count))
        check_manifold(like(Circle(), eigenvalues=off))
