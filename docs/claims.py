"""Writes claims.md from the files of the results: python docs/claims.py"""

from importlib import import_module
from pathlib import Path

from manifolds.experiments import catalogue

PAGE = Path(__file__).with_suffix(".md")
HEADINGS = {"errata": "Errata", "beyond": "Beyond the papers"}  # a paper's is in its folder
OPENING = """<!-- Written by `make docs` from the files of the results. Edit those. -->

# Where each result is tested

Each name is one that `--theorem` takes, and leads to its file. Under a paper is what has no claim
of its own, and why.
"""


def page() -> str:
    by_folder: dict[str, list[str]] = {}
    for each in sorted(catalogue.results().values(), key=lambda each: each.group != "theorems"):
        file = catalogue.files()[each.name].relative_to(catalogue.ROOT)
        link = f"[{each.name}](../experiments/{file.as_posix()})"
        by_folder.setdefault(file.parts[0], []).append(link)
    lines = [OPENING]
    for folder, links in sorted(by_folder.items(), key=lambda each: each[0] in HEADINGS):
        package = vars(import_module(f"manifolds.experiments.{folder}"))
        cited = (package.get("__doc__") or folder).partition("\n")[0].removesuffix(".")
        lines += [f"## {HEADINGS.get(folder, cited)}", "", ",\n".join(links), ""]
        if untested := package.get("UNTESTED"):
            lines += [*(f"- **{name}.** {reason}." for name, reason in untested.items()), ""]
    return "\n".join(lines)


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
