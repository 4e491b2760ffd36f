"""Claims name the hypotheses that they break, and the lemmas' corrections can fail."""

import numpy as np
import pytest
from judging import judged, planned
from scipy.integrate import quad
from scipy.special import ellipe

from manifolds import Circle, Interval, Product, Sphere
from manifolds.analysis.hypotheses import no_boundary, positive_ricci
from manifolds.analysis.theory import ellipse
from manifolds.experiments import command
from manifolds.study import Case

WORDS = ("boundary", "warped", "repeat", "Ricci", "several views", "not uniform", "uneven")


@pytest.mark.parametrize(
    ("result", "section", "manifold", "broken"),
    [
        ("dww-2", "eigenvalues", "torus", {"repeat"}),
        ("dww-2", "eigenvalues", "swiss-roll-2", {"boundary"}),
        ("wang-3", "eigenvalues", "torus", {"warped"}),
        ("wang-3", "eigenvalues", "swiss-roll-2", {"boundary", "not uniform"}),
        ("wang-3", "eigenvectors", "sphere-circle", {"repeat"}),
        ("beyond-sampling-law", "sampling", "swiss-roll-1", {"boundary", "several views"}),
        ("dww-3", "many-views", "sphere-circle", {"repeat", "several views"}),
        ("wang-2", "risk", "torus", {"warped", "Ricci"}),
        ("wang-2", "flat", "flat-torus-5-2", {"Ricci"}),
        ("wang-2", "risk", "sphere", set()),
        ("wang-real-views", "floor", "flat-torus-3-1", {"repeat", "Ricci"}),
        ("wang-lemma-4", "law", "nonuniform-fibre", {"not uniform"}),
        ("dww-2", "eigenvectors", "nonuniform-ellipsoid", set()),
        ("wang-3", "eigenvalues", "nonuniform-ellipsoid-circle", set()),
        ("wang-4", "rates", "nonuniform-ellipsoid-sphere", set()),
        ("dww-4", "eigenvalues", "torus", {"uneven", "repeat"}),
        ("dww-proposition-4", "rate", "torus", {"warped", "several views"}),
        ("wang-s1", "limit", "flat-torus", set()),
    ],
)
def test_every_claim_names_just_what_is_broken(result, section, manifold, broken):
    (found,) = planned(result, manifold, section=section).sections
    notes = {" ".join(claim.outside) for claim in found.claims}
    assert all({word for word in WORDS if word in note} == broken for note in notes)


def test_a_fibres_boundary_counts_and_two_spheres_have_positive_curvature():
    cylinder, spheres = Product(Circle(), Interval()), Product(Sphere(), Sphere())
    assert no_boundary({"manifold": Case("a", cylinder)}) == "the fibre has a boundary"
    assert positive_ricci({"manifold": Case("a", cylinder)})
    assert not positive_ricci({"manifold": Case("a", spheres)})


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


@pytest.mark.parametrize("name", ["errata-lemma-5", "errata-lemma-10"])
def test_a_correction_that_is_off_by_a_twentieth_fails(tmp_path, monkeypatch, name):
    def wrong(t, nodes=ellipse.nodes):
        return (found := nodes(t))._replace(curvature_term=1.05 * found.curvature_term)

    monkeypatch.setattr(ellipse, "nodes", wrong)
    (found,) = judged(tmp_path, [planned(name, section="remainder")])
    assert [x["verdict"] for x in found.lines if ": corrected" in x["claim"]] == ["fails"] * 2


def test_a_lemmas_manifold_is_refused_by_other_experiments(tmp_path, capsys):
    words = f"run errata eigenvalues --manifold circle-ellipse --out {tmp_path}"
    assert command.invoke(words.split()) == 2
    assert "does not take circle-ellipse" in capsys.readouterr().err
