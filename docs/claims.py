"""Writes claims.md from the files of the results: python docs/claims.py"""

import warnings
from importlib import import_module
from pathlib import Path

from analysis.images.datasets import open_images
from experiments import catalogue
from manifolds.study._report.formats import markdown
from manifolds.study._run.planning import plan_sections

PAGE = Path(__file__).with_suffix(".md")
HEADINGS = {
    "wang": "Wang, arXiv 2211.00460",
    "dww": "Dunson, Wu and Wu, arXiv 1912.05680",
    "errata": "Errata",
    "beyond": "Beyond the papers",
}
OPENING = """<!-- Written by `make docs` from the files of the results. Edit those. -->

# Where each result is tested

Each result is one file, and `manifold-lab run --theorem NAME` runs it alone. `eigenvalues/bias` is
the section `bias` of the experiment `eigenvalues`; these are the columns `experiment` and `section`
of `claims.csv`. [The full run](../results/full/README.md) has the verdicts,
[Experiments](experiments.md) the methods, and [Errata](errata.md) the reasoning for each note.
"""


def sections_by_result(known) -> dict[str, list[str]]:
    """As the smallest preset plans them, in the order of each result's parts."""
    found: dict[str, list[tuple[int, str]]] = {}
    for experiment in known.experiments.values():
        preset = experiment.presets.get("smoke") or next(iter(experiment.presets.values()))
        settings = {**preset, "estimators": [], "data": open_images(None)}
        with warnings.catch_warnings(action="ignore"):  # notices, of no use here
            _, results = plan_sections(
                experiment, known.results, settings, experiment.manifolds, only_those=False
            )
        for result in results:
            places = [(x.part, f"`{experiment.name}/{x.section}`") for x in result.shares]
            found.setdefault(result.name, []).extend(places)
    return {
        name: [x for _, x in sorted(places, key=lambda pair: pair[0])]
        for name, places in found.items()
    }


def page() -> str:
    known = catalogue.everything()
    tested_in, lines = sections_by_result(known), [OPENING]
    by_folder: dict[str, list] = {folder: [] for folder in HEADINGS}
    for each in sorted(known.results, key=lambda each: each.group != "theorems"):
        by_folder.setdefault(each.file.relative_to(catalogue.ROOT).parts[0], []).append(each)
    for folder, results in by_folder.items():
        lines += [
            f"## {HEADINGS.get(folder, folder)}",
            "",
            "| Result | Name | Says | Tested in |",
            "|---|---|---|---|",
        ]
        for each in results:
            file = each.file.relative_to(catalogue.ROOT.parent).as_posix()
            cells = (
                f"[{each.result.title}](../{file})",
                f"`{each.name}`",
                markdown(each.result.says),
                ", ".join(tested_in.get(each.name, [])),
            )
            lines.append(f"| {' | '.join(cells)} |")
        if untested := vars(import_module(f"experiments.{folder}")).get("UNTESTED"):
            lines += ["", "| Result | Why it has no claim of its own |", "|---|---|"]
            lines += [f"| {name} | {reason} |" for name, reason in untested.items()]
        lines.append("")
    return "\n".join(lines)


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
