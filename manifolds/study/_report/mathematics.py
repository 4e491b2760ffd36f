"""Prose with formulas in LaTeX, as HTML with MathML, which a browser sets with no script."""

import html
import re
from xml.etree.ElementTree import tostring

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
    return Markup(tostring(root, encoding="unicode", short_empty_elements=False))
