"""Characters as pdfLaTeX can set them with its default fonts and no package."""

import unicodedata

_GREEK = {
    letter: "\\" + (name.title() if letter.isupper() else name.lower())
    for letter in "αβγδζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΥΦΨΩ"
    for name in [unicodedata.name(letter).split()[-1].replace("LAMDA", "LAMBDA")]
}
_MATHEMATICS = (
    _GREEK
    | {"ε": r"\varepsilon", "−": "-", "±": r"\pm", "×": r"\times", "·": r"\cdot", "′": "'"}
    | {"≤": r"\le", "≥": r"\ge", "≈": r"\approx", "≠": r"\ne", "∝": r"\propto", "∈": r"\in"}
    | {"∞": r"\infty", "√": r"\surd", "∑": r"\sum", "∫": r"\int", "∂": r"\partial"}
    | {"∇": r"\nabla", "→": r"\to", "‖": r"\|", "°": r"^\circ"}
)
_TEXT = (
    # The fonts have other signs at the first three, and a row that starts with [ reads as a length.
    {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}"}
    | {"–": "--", "—": "---", "‘": "`", "’": "'", "“": "``", "”": "''", "…": r"\dots{}"}
    | {"ß": r"\ss{}", "ø": r"\o{}", "½": "1/2", "¼": "1/4", "¾": "3/4"}
    | {sign: f"${macro}$" for sign, macro in _MATHEMATICS.items()}
)
_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0308\u030c\u0327", "`'^~\"vc", strict=True))


def in_latex(letter: str) -> str:
    """In ASCII. A character that cannot be set is shown by its number."""
    if letter.isascii() or letter in _TEXT:
        return _TEXT.get(letter, letter)
    plain, form = unicodedata.normalize("NFKD", letter), unicodedata.decomposition(letter)
    inner = _MATHEMATICS.get(plain, plain if plain.isascii() and plain.isalnum() else "")
    if inner and form.startswith(("<sub>", "<super>")):
        return f"${'_' if form.startswith('<sub>') else '^'}{{{inner}}}$"
    if inner:  # another form of a known sign, such as the µ of micro
        return _TEXT.get(plain, plain)
    if len(plain) == 2 and plain[0].isascii() and plain[0].isalpha() and plain[1] in _ACCENTS:
        return f"\\{_ACCENTS[plain[1]]}{{{plain[0]}}}"
    return f"U+{ord(letter):04X}"
