"""Formulas, and the terms that a page explains."""

from xml.etree.ElementTree import fromstring

import pytest

from manifolds.experiments import catalogue
from manifolds.study import UsageError
from manifolds.study._report.glossary import Glossary, raised
from manifolds.study._report.mathematics import typeset


def parsed(latex):
    return fromstring(f"<div>{typeset(latex)}</div>")


def test_a_formula_becomes_mathml_and_the_rest_stays_text():
    first, second = parsed("If <b> & \\(k < K\\),\n\n\\[ m^{-1/2} \\]")
    assert first.text == "If <b> & " and "".join(first[0].itertext()) == "k<K"
    assert second[0].get("display") == "block" and second.find(".//msup") is not None


@pytest.mark.parametrize(
    "formula",
    [
        r"\text{<script>alert(1)</script>}",
        r"\text{&lt;img src=x&gt;}",
        r"\href{javascript:alert(1)}{x}",
        r"\style{position:fixed}{x}",
        r'\color{" onclick="alert(1)}{x}',
    ],
)
def test_a_formula_cannot_bring_markup(formula):
    for element in parsed(rf"\({formula}\)").find(".//math").iter():
        assert element.tag.startswith("m")
        assert not element.attrib.keys() & {"href", "style", "onclick", "src"}


def test_a_broken_formula_is_named():
    with pytest.raises(UsageError, match=r"the formula x\^ cannot be set"):
        typeset(r"Take \(x^\).")


def test_every_theorem_is_stated_in_full_with_its_place_and_hypotheses():
    for result in catalogue.results().values():
        assert "\\" not in "".join(parsed(result.latex).itertext()), result.name
        if result.group == "theorems":
            assert r"\[" in result.latex and "arXiv" in result.place and result.hypotheses


def test_a_term_is_explained_once_and_only_where_it_stands_alone():
    glossary = Glossary()
    assert list(glossary.first_in([r"k-NN's flat-torus-3-1 \mu 4d+13"])) == ["flat-torus-3-1", "d"]
    assert list(glossary.first_in(["d, and ε²"])) == ["ε", "t"]  # which its meaning uses
    assert not glossary.first_in(["t"])


def test_an_exponent_is_raised_whole():
    assert raised("m^(3/(8d+26)) (t^0.99)") == "m<sup>3/(8d+26)</sup> (t<sup>0.99</sup>)"
