"""Writes claims.md from the files of the results: python docs/claims.py"""

from importlib import import_module
from pathlib import Path

from manifolds.experiments import catalogue
from manifolds.study._report.formats import markdown

PAGE = Path(__file__).with_suffix(".md")
HEADINGS = {"errata": "Errata", "beyond": "Beyond the papers"}  # a paper's is in its folder
OPENING = """<!-- Written by `make docs` from the files of the results. Edit those. -->

# Where each result is tested

Each result is one file. `manifold-lab run --theorem NAME` runs it alone, and a run keeps its rows
and figures in the folder NAME. [The full run](../results/full/README.md) has the verdicts,
[Experiments](experiments.md) the methods, and [Errata](errata.md) the reasoning for each note.
"""


def page() -> str:
    by_folder: dict[str, list[str]] = {}
    for each in sorted(catalogue.results().values(), key=lambda each: each.group != "theorems"):
        file = catalogue.files()[each.name].relative_to(catalogue.ROOT)
        link = f"[{each.title}](../experiments/{file.as_posix()})"
        row = f"| {link} | `{each.name}` | {markdown(each.says)} |"
        by_folder.setdefault(file.parts[0], []).append(row)
    lines = [OPENING]
    for folder, rows in sorted(by_folder.items(), key=lambda each: each[0] in HEADINGS):
        package = vars(import_module(f"manifolds.experiments.{folder}"))
        cited = (package.get("__doc__") or folder).partition("\n")[0].removesuffix(".")
        lines += [f"## {HEADINGS.get(folder, cited)}", ""]
        lines += ["| Result | Name | Says |", "|---|---|---|", *rows]
        if untested := package.get("UNTESTED"):
            lines += ["", "| Result | Why it has no claim of its own |", "|---|---|"]
            lines += [f"| {name} | {reason} |" for name, reason in untested.items()]
        lines.append("")
    return "\n".join(lines)


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
