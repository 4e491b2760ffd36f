"""Each loss against a case worked by hand. The encoder is mostly the identity."""

from math import e, exp, log, sqrt

import pytest

torch = pytest.importorskip("torch")

from manifolds.neural._baselines import NNCLR, BarlowTwins, MoCo, SimCLR
from manifolds.neural._losses import Author, OnGraph, Printed

SAME = torch.nn.Identity()
AXES = torch.eye(2)
X1, X2 = torch.tensor([[0.0, 0], [1, 0]]), torch.tensor([[0.0, 1], [1, 2]])
Z1, Z2 = torch.tensor([[1.0, 0], [1, 2]]), torch.tensor([[2.0, 1], [0, 2]])
SWAP, KEEP = torch.tensor([1, 0]), torch.tensor([0, 1])
# Squared distances from row i of the first batch to row j of the second:
#   inputs [[1, 5], [2, 4]], outputs [[2, 5], [2, 1]]; and Z1ᵀ Z2 = [[2, 3], [0, 4]].


def test_the_printed_terms():
    """Z is the output over √2. The Gram matrix less I is [[0, 1.5], [0, 1]]."""
    terms = Printed(2.0, 1, 1, 1).terms(X1, X2, Z1, Z2, SWAP, KEEP)
    swapped, kept = 5 * exp(-5 / 2) + 2 * exp(-2 / 2), 2 * exp(-1 / 2) + exp(-4 / 2)
    assert terms.tolist() == pytest.approx([(swapped + kept) / 4, 3 / 2, 1.5**2 + 1])


def test_the_printed_penalty_leaves_out_the_lower_triangle():
    assert Printed(2.0, 1, 1, 1).terms(X2, X1, Z2, Z1, SWAP, KEEP)[2] == pytest.approx(1)


def test_the_authors_terms():
    """Distances are means over 2 values, and each term a mean over 4 entries."""
    terms = Author(0.5, 1, 1, 1).terms(X1, X2, Z1, Z2, SWAP, SWAP)
    assert terms.tolist() == pytest.approx([(5 * exp(-5) + 2 * exp(-2)) / 4, 3 / 4, 19 / 4])
    assert Author(0.5, 1, 1, 1).terms(X2, X1, Z2, Z1, SWAP, SWAP)[2] == pytest.approx(19 / 4)


def test_each_weight_goes_with_its_term():
    assert Printed(2.0, 0.0, 10.0, 100.0)(SAME, Z1, Z2) == pytest.approx(15 + 325)


def test_the_graph_loss():
    """Squared, the pairs are 2 and 1 apart and the rows 1, 5, 5 and 4 long; Z1 Z2ᵀ has 0 and 4
    off its diagonal."""
    expected = 3 / 2 + 0.5 * ((0**2 + 4**2) / 2 - 2 * 15 / 4 + 2)
    assert OnGraph(0.5)(SAME, Z1, Z2) == pytest.approx(expected)


def test_the_graph_penalty_has_no_bias():
    """Over all batches of two independent rows it averages to the population's own."""
    rows = torch.randn(5, 3, generator=torch.Generator().manual_seed(0), dtype=torch.float64)
    batches = [rows[[i, j]] for i in range(5) for j in range(5)]
    mean = torch.stack([OnGraph(1.0)(SAME, each, each) for each in batches]).mean()
    assert mean == pytest.approx((rows.T @ rows / 5 - torch.eye(3)).square().sum())


def test_simclr():
    """Each view has the cosine 1 with its partner and 0 with the two others, or the reverse."""
    assert SimCLR(0.5)(SAME, AXES, 3 * AXES) == pytest.approx(log(1 + 2 / e**2))
    assert SimCLR(0.5)(SAME, AXES, AXES.flip(0)) == pytest.approx(log(2 + e**2))


def test_barlow_twins():
    """The columns (1, 0, -1) and (1, -2, 1) against (1, -1, 0) and (1, -2, 1), all shifted."""
    first = torch.tensor([[1.0, 1], [0, -2], [-1, 1]]) + 7
    second = torch.tensor([[1.0, 1], [-1, -2], [0, 1]]) * 5
    expected = (1 - 1 / 2) ** 2 + 0.1 * (3 / sqrt(12)) ** 2
    assert BarlowTwins(0.1)(SAME, first, second) == pytest.approx(expected, rel=1e-5)


def test_moco():
    """The queue starts empty. Then the encoder turns by a right angle and its follower, halfway
    there, by 45°; the queries (0, 1) and (-1, 0) meet the old keys (1, 0) and (0, 1)."""
    encoder, loss = torch.nn.Linear(2, 2, bias=False), MoCo(1.0, memory=2, momentum=0.5)
    encoder.weight.data = AXES.clone()
    assert loss(encoder, AXES, AXES).item() == 0
    encoder.weight.data = torch.tensor([[0.0, -1], [1, 0]])
    own, value = exp(sqrt(0.5)), loss(encoder, AXES, AXES)
    assert value.item() == pytest.approx(
        (log((own + 1 + e) / own) + log((own + 1 / e + 1) / own)) / 2
    )
    value.backward()
    assert loss.follower.weight.grad is None and len(loss.queue.rows) == 2


def test_nnclr():
    """The axes in the queue stand in for (0.8, 0.6) and (0.6, 0.8): the logits are 0.8 and 0.6,
    where the views themselves would give 1 and 0.96."""
    loss, views = NNCLR(1.0, memory=2), torch.tensor([[4.0, 3], [3, 4]])
    assert loss(SAME, AXES, AXES) == pytest.approx(log(1 + 1 / e))
    assert loss(SAME, views, views) == pytest.approx(log(1 + exp(-0.2)))
