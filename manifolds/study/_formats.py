"""A table as CSV, Markdown and LaTeX, in each of which text stays text."""

import re

import pandas as pd

from manifolds.study._sheets import to_csv

# pdfLaTeX reads few characters beyond ASCII.
_LATEX = str.maketrans(
    {"Θ": r"$\Theta$", "τ": r"$\tau$", "₁": "$_1$", "₂": "$_2$", "²": "$^2$", "×": r"$\times$"}
    | {"−": "$-$", "±": r"$\pm$", "≤": r"$\le$", "≥": r"$\ge$", "₃": "$_3$", "³": "$^3$"}
    | {"α": r"$\alpha$", "β": r"$\beta$", "δ": r"$\delta$", "ε": r"$\varepsilon$"}
    | {"κ": r"$\kappa$", "λ": r"$\lambda$", "μ": r"$\mu$", "σ": r"$\sigma$", "φ": r"$\phi$"}
    | {"ψ": r"$\psi$", "Δ": r"$\Delta$", "ₛ": "$_s$", "½": "1/2", "¼": "1/4"}
    # Its default fonts have other signs at these, and a row that starts with [ reads as a length.
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}"}
)


def markdown(text: str) -> str:
    """On one line, with nothing that Markdown would act on."""
    return re.sub(r"([\\|*_<&`\[\]$~#])", r"\\\1", re.sub(r"\s*\n\s*", " ", text))


def render(table: pd.DataFrame, text: pd.DataFrame) -> dict[str, str]:
    """Contents by file suffix: the numbers of `table` for programs, and `text` for readers."""
    lines = [text.columns, ["---"] * text.shape[1], *text.to_numpy()]
    cells = (map(markdown, line) for line in lines)
    styled = text.style.hide().format(escape="latex").format_index(escape="latex", axis="columns")
    latex = styled.to_latex(hrules=True, environment="longtable" if len(text) > 40 else None)
    return {
        "csv": to_csv(table),
        "md": "".join(f"| {' | '.join(line)} |\n" for line in cells),
        "tex": "{\\small\n" + latex.translate(_LATEX) + "}\n",
    }
