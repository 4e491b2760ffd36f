"""The Python examples of the manual run as written."""

import json
import re
import runpy
from types import SimpleNamespace

import matplotlib
import numpy as np
import pandas as pd
import pytest
import trimesh
from terminal import ROOT, shell

from manifolds import Sphere
from manifolds.convergence import heat_kernel_error
from manifolds.experiments import catalogue, command, get_results
from manifolds.study._store.reading import existing_results

RUNS = [ROOT / "results" / name for name in ("full", "neural", "photographs")]
PAGES = [
    *(x / "README.md" for x in (ROOT, *RUNS)),
    *sorted(ROOT.glob("docs/*.md")),
    ROOT / "CHANGELOG.md",
]
MANUAL = "".join(x.read_text("utf-8") for x in (ROOT / "README.md", *ROOT.glob("docs/*.md")))
COMMANDS = sorted(set(re.findall(r"`manifold-lab (run[^`]*)`", MANUAL)))


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)


def run_examples(page):
    names = {}
    exec("\n".join(blocks(page, "python")), names)
    return names


def test_the_readmes_examples_run(tmp_path):
    """Its studies run at the smallest sizes; `test_extending` judges a formula and a mesh."""
    test, egg, _ = blocks("README.md", "python")
    _, figure, slope, theorem, table, mesh = (x.strip() for x in blocks("README.md", "sh"))
    (tmp_path / "test_slope.py").write_text(test, "utf-8")
    (tmp_path / "egg.py").write_text(egg, "utf-8")
    trimesh.creation.box().export(tmp_path / "shape.obj")
    np.savetxt(tmp_path / "cells.csv", Sphere().sample(300, rng=0).views[:, 0], delimiter=",")
    shell(tmp_path, figure.replace("full", "smoke --jobs 1"))
    named = re.search(r"`(results/full-\S+)`", (ROOT / "README.md").read_text("utf-8"))[1]
    assert (tmp_path / named.replace("full", "smoke")).exists()
    assert "1 passed" in shell(tmp_path, slope)
    shell(tmp_path, f"{theorem} --preset smoke --jobs 1")
    assert "egg.py:egg" in (tmp_path / "results/egg/claims.html").read_text("utf-8")
    assert shell(tmp_path, table).rstrip().endswith("results/cells/embedding.html")
    printed = shell(tmp_path, f"{mesh} --preset smoke --jobs 2 2>&1")
    assert printed.rstrip().endswith("report.html")  # and the workers end in silence
    assert "shape.obj" in (tmp_path / "results/shape/claims.html").read_text("utf-8")


def test_the_example_of_a_table_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    np.savetxt("cells.csv", Sphere().sample(300, rng=0).views[:, 0], delimiter=",")
    assert command.invoke(blocks("docs/tables.md", "sh")[0].split()[1:]) == 0
    assert pd.read_csv("results/cells/embedding.csv").shape == (300, 5)


@pytest.mark.parametrize("words", COMMANDS)
def test_a_command_in_the_text_is_planned(words, monkeypatch):
    """One result stands for all, which `test_claims` runs."""
    planned = []

    def run_study(folder, records, *_):
        planned.extend(records)
        return SimpleNamespace(is_sound=True)

    monkeypatch.setattr("manifolds.study._run.commands.run_study", run_study)
    monkeypatch.setattr(catalogue, "get_results", lambda *x: get_results(*x or ["errata-quarter"]))
    assert command.invoke([*words.split(), "--jobs", "1"]) == 0 and planned


def test_the_commands_on_images_are_those_of_the_published_runs():
    stored = [json.loads((run / "manifest.json").read_text("utf-8")) for run in RUNS[1:]]
    assert [x.strip() for x in blocks("docs/neural.md", "sh")] == [x["command"] for x in stored]


def test_the_readmes_array_gets_a_sound_fit():
    names = {}
    exec(blocks("README.md", "python")[2], names)
    # The S is a sheet of 3π by 2, whose first four modes all run along its length.
    truth = (np.arange(5) / 3) ** 2
    assert np.allclose(names["model"].eigenvalues_, truth, rtol=0.05, atol=1e-9)


def test_library_examples():
    assert run_examples("docs/library.md")["errors"].shape == (3, 8)


def test_own_data_reaches_the_spheres_heat_kernel():
    names = run_examples("docs/estimators.md")
    assert names["diagnosis"].advice == [] and names["coordinates"].shape == (1797, 10)
    assert abs(names["mean"] - names["X"][400:, 2]).mean() < 0.05
    assert names["scores"][0] > 0.75 and names["scores"][1] < 0.5
    truth = Sphere().heat_kernel(names["X"][:2], names["X"], 0.5)
    assert heat_kernel_error(names["kernel"], truth) < 0.1 and names["model"].dimension_ == 2


def test_the_neural_example(tmp_path, monkeypatch):
    pytest.importorskip("torch")
    monkeypatch.chdir(tmp_path)
    assert run_examples("docs/neural.md")["codes"].shape == (600, 40)


def test_every_section_that_the_manual_cites_is_in_a_published_run():
    stored = [each for run in RUNS for each in existing_results(run)]
    sections = {f"{x.folder.name}/{part.name}" for x in stored for part in x.record.sections}
    names = "|".join([*catalogue.results(), *catalogue.experiments().keys() - {"dww", "wang"}])
    cited = set(re.findall(rf"`((?:{names})/[\w-]+)`", MANUAL))
    assert len(cited) >= 10 and cited <= sections


@pytest.mark.parametrize("name", ["claims", "performance"])
def test_a_written_page_is_what_the_results_give(name):
    written = runpy.run_path(str(ROOT / f"docs/{name}.py"))["page"]()
    assert (ROOT / f"docs/{name}.md").read_text("utf-8") == written, "run `make docs`"


def test_a_figure_from_a_stored_run(monkeypatch):
    monkeypatch.chdir(ROOT)
    matplotlib.use("Agg")
    names = run_examples("docs/results-format.md")
    assert list(names["right"].lines[0].get_xdata()) == [250, 500, 1000, 2000, 4000]
    assert names["left"].get_title() == "torus" and names["left"].has_data()


def test_the_readmes_figure_is_drawn_from_the_published_rows():
    figure = runpy.run_path(str(ROOT / "docs/overview.py"))["overview"](ROOT / "results/full")
    assert all(ax.has_data() for ax in figure.axes)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_and_paths_lead_somewhere(page):
    text = page.read_text("utf-8")
    for file, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", text):
        target = page.parent / file if file else page
        assert target.exists(), file
        titles = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE) if anchor else []
        anchors = [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]
        assert not anchor or anchor in anchors, (file, anchor)
    for path in re.findall(r"`((?:manifolds|analysis|experiments|tests|docs)/[\w./-]+)`", text):
        assert (ROOT / path).exists(), path


def test_the_readmes_figures_are_those_of_the_committed_results():
    readme = " ".join((ROOT / "README.md").read_text("utf-8").split())
    claims = pd.read_csv(ROOT / "results/full/claims.csv").dropna(subset="expected")
    counts, default = claims.verdict.value_counts(), claims.query("result == 'beyond-default-fit'")
    errors = default[default.claim.str.endswith("error of the eigenvalues")].measured
    covered = default[default.claim.str.endswith("share covered")].measured.min()
    parts = json.loads((ROOT / "results/benchmarks.json").read_text("utf-8"))["parts"]
    small, large = (x["ratio"] for x in parts["untuned"] if x["most"] == 2)
    for words in (
        f"judges {len(claims)} claims. {counts['holds']} hold, and {counts['inconclusive']} are",
        f"The other {counts['fails']} fail as expected",
        f"at most {errors.max():.1%} on each of {len(errors)} shapes",
        f"hold the truth {covered:.0%} of the time",
        f"{small:.1f} times as long as robust-laplacian on 4,000 points, and {large:.1f} times",
    ):
        assert words in readme
    report = (ROOT / "results/full/README.md").read_text("utf-8")
    answers = re.findall(r"\| \[(\w+), Theorem (\w+)\].*?\| \*\*([a-z ]+)\*\*", report)
    assert len(answers) == 9
    for author, number, answer in answers:
        assert re.search(rf"\| {author} {number} \|[^|]*\| {answer.capitalize()} \|", readme)
