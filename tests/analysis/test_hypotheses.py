"""Claims name the hypotheses that they break, and the lemmas' corrections can fail."""

import numpy as np
import pytest
from judging import judged, planned
from scipy.integrate import quad
from scipy.special import ellipe

from analysis.theory import ellipse, hypotheses
from analysis.theory.hypotheses import no_boundary, positive_ricci
from experiments import command
from manifolds import Circle, Interval, Product, Sphere

WORDS = ("boundary", "warped", "repeat", "Ricci", "several views", "not uniform", "uneven")


@pytest.mark.parametrize(
    ("experiment", "section", "manifold", "broken"),
    [
        ("eigenvalues", "dww-bound", "torus", {"repeat"}),
        ("eigenvalues", "dww-bound", "swiss-roll-2", {"boundary"}),
        ("eigenvalues", "wang-bound", "torus", {"warped"}),
        ("eigenvalues", "wang-bound", "swiss-roll-2", {"boundary", "not uniform"}),
        ("eigenvectors", "wang-bound", "sphere-circle", {"repeat"}),
        ("eigenvectors", "sampling", "swiss-roll-1", {"boundary", "several views"}),
        ("heat-kernel", "bound", "sphere-circle", {"repeat", "several views"}),
        ("knn-risk", "named", "torus", {"warped", "Ricci"}),
        ("knn-risk", "flat", "flat-torus-5-2", {"Ricci"}),
        ("knn-risk", "own", "sphere", set()),
        ("learned-knn", "floor", "flat-torus-3-1", {"repeat", "Ricci"}),
        ("views", "law", "nonuniform-fibre", {"not uniform"}),
        ("eigenvectors", "dww-bound", "nonuniform-ellipsoid", set()),
        ("eigenvalues", "wang-bound", "nonuniform-ellipsoid-circle", set()),
        ("learned-knn", "rates", "nonuniform-ellipsoid-sphere", set()),
        ("error-split", "unnormalised-eigenvalues", "torus", {"uneven", "repeat"}),
        ("nystrom", "rate", "torus", {"warped", "several views"}),
        ("pointwise", "limit", "flat-torus", set()),
    ],
)
def test_every_claim_names_just_what_is_broken(experiment, section, manifold, broken):
    (found,) = planned(experiment, manifold, section=section).sections
    notes = {claim.note.partition("Outside the paper's hypotheses")[2] for claim in found.claims}
    assert all({word for word in WORDS if word in note} == broken for note in notes)


def test_a_fibres_boundary_counts_and_two_spheres_have_positive_curvature(monkeypatch):
    shapes = {"cylinder": Product(Circle(), Interval()), "spheres": Product(Sphere(), Sphere())}
    monkeypatch.setattr(hypotheses, "get_manifold", shapes.get)
    assert no_boundary({"manifold": "cylinder"}) == "the fibre has a boundary"
    assert positive_ricci({"manifold": "cylinder"}) and not positive_ricci({"manifold": "spheres"})


def test_the_ellipses_formulas_against_quadrature_and_differences():
    nodes, t = ellipse.nodes(1e-4), 1e-4
    assert nodes.lengths.sum() == pytest.approx(8 * ellipe(0.75), rel=1e-12)
    for place in 0, len(nodes.g) // 7, len(nodes.g) // 4:
        u = 2 * np.pi * place / len(nodes.g)

        def weight(v, u=u):
            chord = np.hypot(2 * (np.cos(u) - np.cos(v)), np.sin(u) - np.sin(v))
            return np.exp(-(chord**2) / t) * np.hypot(2 * np.sin(v), np.cos(v))

        mass = quad(weight, u - 0.1, u + 0.1, epsabs=1e-14)[0] / np.sqrt(np.pi * t)
        assert (mass - 1) / t == pytest.approx(nodes.curvature_term[place], rel=0.01)
    slopes = (np.roll(nodes.g, -1) - np.roll(nodes.g, 1)) / (2 * nodes.lengths)
    second = (np.roll(slopes, -1) - np.roll(slopes, 1)) / (2 * nodes.lengths)
    assert second == pytest.approx(nodes.laplacian, abs=1e-3)


@pytest.mark.parametrize("section", ["lemma-5", "lemma-10"])
def test_a_correction_that_is_off_by_a_twentieth_fails(tmp_path, monkeypatch, section):
    def wrong(t, nodes=ellipse.nodes):
        return (found := nodes(t))._replace(curvature_term=1.05 * found.curvature_term)

    monkeypatch.setattr(ellipse, "nodes", wrong)
    (found,) = judged(tmp_path, [planned("errata", section=section)])
    assert [x["verdict"] for x in found.lines if ": corrected" in x["claim"]] == ["fails"] * 2


def test_a_lemmas_manifold_is_refused_by_other_experiments(tmp_path, capsys):
    words = f"run errata eigenvalues --manifold circle-ellipse --out {tmp_path}"
    assert command.invoke(words.split()) == 2
    assert "does not take circle-ellipse" in capsys.readouterr().err
