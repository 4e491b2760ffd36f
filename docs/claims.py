"""Writes claims.md from the files of the results: python docs/claims.py"""

from importlib import import_module
from pathlib import Path

from manifolds.experiments import catalogue
from manifolds.study._report.formats import markdown

PAGE = Path(__file__).with_suffix(".md")
HEADINGS = {
    "wang": "Wang, arXiv 2211.00460",
    "dww": "Dunson, Wu and Wu, arXiv 1912.05680",
    "errata": "Errata",
    "beyond": "Beyond the papers",
}
OPENING = """<!-- Written by `make docs` from the files of the results. Edit those. -->

# Where each result is tested

Each result is one file. `manifold-lab run --theorem NAME` runs it alone, and a run keeps its rows
and figures in the folder NAME. [The full run](../results/full/README.md) has the verdicts,
[Experiments](experiments.md) the methods, and [Errata](errata.md) the reasoning for each note.
"""


def page() -> str:
    by_folder: dict[str, list[str]] = {folder: [] for folder in HEADINGS}
    for each in sorted(catalogue.results().values(), key=lambda each: each.group != "theorems"):
        file = catalogue.files()[each.name].relative_to(catalogue.ROOT)
        link = f"[{each.title}](../experiments/{file.as_posix()})"
        row = f"| {link} | `{each.name}` | {markdown(each.says)} |"
        by_folder.setdefault(file.parts[0], []).append(row)
    lines = [OPENING]
    for folder, rows in by_folder.items():
        lines += [f"## {HEADINGS.get(folder, folder)}", ""]
        lines += ["| Result | Name | Says |", "|---|---|---|", *rows]
        if untested := vars(import_module(f"manifolds.experiments.{folder}")).get("UNTESTED"):
            lines += ["", "| Result | Why it has no claim of its own |", "|---|---|"]
            lines += [f"| {name} | {reason} |" for name, reason in untested.items()]
        lines.append("")
    return "\n".join(lines)


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
