"""Augmentations, encoders and the graph."""

import colorsys

import numpy as np
import pytest
from scipy import ndimage
from scipy.spatial.distance import cdist

torch = pytest.importorskip("torch")

from sklearn.datasets import load_sample_images

from manifolds import ManifoldWarning, get_manifold
from manifolds.learning import integrated_kernel
from manifolds.neural import (
    ColourJitter,
    NeuralEigenmaps,
    RandomCrop,
    conv_net,
    resnet20,
    strided_net,
)
from manifolds.neural import _graph as graph
from manifolds.neural import _recipes as recipes
from manifolds.neural._samples import Samples
from manifolds.neural._settings import DEFAULTS
from manifolds.neural._training import CPU


@pytest.fixture(autouse=True)
def seed():
    torch.manual_seed(0)


def test_a_crop_is_a_window_of_an_enlarged_image():
    image = np.random.default_rng(0).random((28, 28))
    windows = {}
    for size in range(29, 33):
        large = ndimage.zoom(image, size / 28, order=1, mode="grid-constant", grid_mode=True)
        for top, left in np.ndindex(size - 27, size - 27):
            windows[size, top, left] = large[top : top + 28, left : left + 28].ravel()
    views = RandomCrop(degrees=0)(torch.tensor(image).expand(1500, 1, 28, 28))
    distances = cdist(views.flatten(1), list(windows.values()), "chebyshev")
    assert distances.min(axis=1).max() < 1e-9 and len(set(distances.argmin(axis=1))) == len(windows)


def test_a_turn_spans_its_degrees_also_in_an_oblong():
    ramp = torch.arange(200.0).expand(300, 1, 100, 200)
    views = RandomCrop(degrees=10, margin=1)(ramp)[:, 0]
    down, across = views[:, 60, 100] - views[:, 40, 100], views[:, 50, 110] - views[:, 50, 90]
    angles = torch.atan2(down, across).rad2deg()
    assert [angles.min(), angles.max()] == pytest.approx([-10, 10], abs=0.4)


def test_each_jitter_moves_its_own_quality():
    image = torch.tensor([[0.5, 0.3], [0.3, 0.2], [0.2, 0.4]]).expand(500, 1, 3, 2).swapaxes(1, 2)
    luma = torch.tensor([0.299, 0.587, 0.114])[:, None, None]

    def jittered(**setting):
        return ColourJitter(**dict.fromkeys(vars(ColourJitter()), 0) | setting)(image)

    def spans(values, low, high, error=0.02):
        return [values.min(), values.max()] == pytest.approx([low, high], abs=error)

    assert torch.allclose(jittered(), image)
    assert spans(jittered(brightness=0.4) / image, 0.6, 1.4)
    assert spans(jittered(contrast=0.4).diff() / image.diff(), 0.6, 1.4)
    paler = jittered(saturation=0.4)
    assert torch.allclose((paler * luma).sum(1), (image * luma).sum(1))
    assert spans(paler.diff(dim=1) / image.diff(dim=1), 0.6, 1.4)
    hues = np.array([colorsys.rgb_to_hsv(*x)[0] for x in jittered(hue=0.1)[:, :, 0, 1].tolist()])
    assert spans(hues - 0.75, -0.1, 0.1, error=0.006)


def test_the_encoders_have_the_published_sizes():
    """He et al. give 0.27 million weights for ten classes."""

    def weights(network):
        return sum(each.numel() for each in network.parameters())

    assert weights(conv_net((1, 28, 28), 40)) == 10 * 40 + 361 * 40 + 1001 * 40
    network = resnet20(10)
    assert weights(network) == 269_722
    assert sum(isinstance(x, torch.nn.Conv2d | torch.nn.Linear) for x in network.modules()) == 20
    assert network(torch.rand(2, 3, 33, 96)).shape == (2, 10)


def test_low_precision_follows_the_plain_gradient_and_is_not_used_for_outputs(monkeypatch):
    torch.manual_seed(0)
    network, images, found = strided_net(10), torch.rand(50, 3, 32, 32), []
    for is_low in False, True:
        monkeypatch.setattr("manifolds.neural._encoders._HAS_BFLOAT16", is_low)
        with torch.no_grad():
            outputs = network.eval()(images)
        gradients = torch.autograd.grad(network(images).square().sum(), network.parameters())
        found.append((outputs, torch.cat([each.flatten() for each in gradients])))
    (plain, plain_gradient), (low, low_gradient) = found
    assert torch.equal(plain, low)
    assert 0 < (low_gradient - plain_gradient).norm() < 0.05 * plain_gradient.norm()


@pytest.mark.parametrize("channels", [1, 3])
def test_the_defaults_do_not_collapse_on_photographs(channels):
    tiles = np.stack(load_sample_images().images)[:, :416].reshape(2, 26, 16, 40, 16, 3)
    tiles = tiles.transpose(0, 1, 3, 5, 2, 4).reshape(-1, 3, 16, 16)[::2, :channels]

    def rank(**settings):
        def augment(batch):
            return ColourJitter()(RandomCrop(0)(batch.expand(-1, 3, -1, -1)))[:, :channels]

        return NeuralEigenmaps(augment=augment, recipe="graph", **settings).fit(tiles).rank_

    assert rank() >= 10  # a quarter of the outputs, under which a fit warns
    with pytest.warns(ManifoldWarning, match="has collapsed"):
        rank(orthogonality=0.3)  # which suits digits


@pytest.mark.parametrize("shape", [(1, 8, 8), (3, 5, 31), (1, 1, 1)])
def test_any_image_passes_three_blocks(shape):
    assert conv_net(shape, 4, blocks=3, hidden=5)(torch.rand(2, *shape)).shape == (2, 4)


def test_edges_are_drawn_in_proportion_to_the_kernel():
    views = get_manifold("flat-torus").sample(6, 3, rng=0).views
    weights = integrated_kernel(views, 2.0) * (1 - np.eye(6))
    expected = 0.75 * weights + 0.25 * np.diag(weights.sum(axis=1))
    counts = np.zeros((6, 6))
    np.add.at(counts, graph.kernel_edges(views, 2.0).draw(400_000, share=0.75), 1)
    assert counts / 400_000 == pytest.approx(expected / expected.sum(), abs=0.002)


def test_neighbours_are_nearest_by_their_views_and_within_their_pool(monkeypatch):
    """A view flips the sign, so the nearest samples are those of the nearest absolute value."""
    points = np.arange(1.0, 41)[:, None] ** 2 * np.resize([1, -1], (40, 1))
    samples = Samples.read(points, torch.neg, CPU, views=False)
    rows, partners = graph.neighbour_edges(samples, 1).ends
    assert partners.tolist() == (rows - 1).abs().tolist()
    monkeypatch.setattr(graph, "_POOL", 10)
    ends = graph.neighbour_edges(samples, 9).ends
    assert len({frozenset([i, *ends[1, ends[0] == i].tolist()]) for i in range(40)}) == 4


@pytest.mark.parametrize("recipe", DEFAULTS)
def test_a_step_makes_no_tensor_on_another_device(recipe):
    """The meta device holds no values, and refuses to mix with the CPU as a GPU does."""
    meta = torch.device("meta")
    settings = DEFAULTS[recipe] | {"bandwidth": 1.0, "batch_size": 4}
    samples = Samples.read(
        np.zeros((4, 3, 8, 8), np.uint8), lambda x: ColourJitter()(RandomCrop()(x)), meta, False
    )
    loss, encoder = recipes.loss_of(recipe, settings, 4), conv_net((3, 8, 8), 2).to(meta)
    for _ in range(2):
        value = loss(encoder, *samples.pairs(np.arange(4), np.arange(4), first_plain=False))
    assert value.device == meta
