"""Prose with formulas in LaTeX, as HTML with MathML, which a browser sets with no script."""

import html
import re
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element
from markupsafe import Markup, escape

from manifolds.study._plan import UsageError

_FORMULA = re.compile(r"\\\((.+?)\\\)|\\\[(.+?)\\\]", re.DOTALL)
_ACTIVE = ("href", "style", "class")  # attributes by which a formula could link or hide things


def typeset(latex: str) -> Markup:
    r"""Formulas stand in \( \) or, on a line of their own, in \[ \]. The rest is text."""
    paragraphs = []
    for paragraph in re.split(r"\n\s*\n", latex.strip()):
        parts, end = [], 0
        for found in _FORMULA.finditer(paragraph):
            formula = _mathml(found[1] or found[2], "inline" if found[1] else "block")
            parts += [escape(paragraph[end : found.start()]), formula]
            end = found.end()
        paragraphs.append(Markup("<p>{}{}</p>").format(Markup().join(parts), paragraph[end:]))
    return Markup("\n").join(paragraphs)


def _mathml(formula: str, display: str) -> Markup:
    """The library's own `convert` unescapes all that it returns, and so turns text into tags."""
    try:
        root = convert_to_element(formula, display=display)
    except Exception as error:  # its errors have no common base, and no message
        cause = type(error).__name__
        raise UsageError(f"the formula {formula.strip()} cannot be set ({cause})") from error
    for element in root.iter():
        element.text = element.text and html.unescape(element.text)
        kept = (pair for pair in element.attrib.items() if pair[0] not in (*_ACTIVE, "xmlns"))
        element.attrib = {name: html.unescape(value) for name, value in kept}
        _space(element)
    return Markup(tostring(root, encoding="unicode", short_empty_elements=False))


def _space(element: Element) -> None:
    """As TeX does: tight about a bar or a slash, and apart between a function and its argument."""
    if element.tag == "mo" and element.text in ("|", "/"):
        element.attrib |= {"lspace": "0", "rspace": "0"}
    for place in reversed(range(1, len(element) if element.tag == "mrow" else 0)):
        if element[place].tag == "mi" and re.fullmatch("[a-z]{2,}", element[place - 1].text or ""):
            element.insert(place, Element("mspace", width="0.17em"))
