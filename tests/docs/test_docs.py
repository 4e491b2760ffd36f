"""The Python examples of the manual run as written."""

import json
import re
import runpy

import matplotlib
import numpy as np
import pandas as pd
import pytest
import trimesh
from terminal import ROOT, shell

from manifolds import Sphere
from manifolds.convergence import heat_kernel_error
from manifolds.experiments import catalogue
from manifolds.study import load_run, plot_section
from manifolds.study._store.reading import existing_results

RUNS = [ROOT / "results" / name for name in ("full", "neural", "photographs")]
PAGES = [*(x / "README.md" for x in (ROOT, *RUNS)), *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)


def run_examples(page):
    names = {}
    exec("\n".join(blocks(page, "python")), names)
    return names


def test_the_readmes_example_manifolds_get_a_report_and_its_test_passes(tmp_path):
    """Its commands, at the smallest sizes. `test_extending` judges such a tube and such a mesh."""
    (_, code), (_, table, mesh, tube) = blocks("README.md", "python"), blocks("README.md", "sh")
    (tmp_path / "tube.py").write_text(code, "utf-8")
    trimesh.creation.box().export(tmp_path / "shape.obj")
    np.savetxt(tmp_path / "cells.csv", Sphere().sample(300, rng=0).views[:, 0], delimiter=",")
    assert shell(tmp_path, table).rstrip().endswith("results/cells/embedding.html")
    test, run = tube.splitlines()
    assert "1 passed" in shell(tmp_path, test)
    shell(tmp_path, f"{run} --preset smoke --jobs 1")
    printed = shell(tmp_path, f"{mesh.strip()} --preset smoke --jobs 2 2>&1")
    assert printed.rstrip().endswith("report.html")  # and the workers end in silence
    assert "tube.py:tube" in (tmp_path / "results/tube/claims.html").read_text("utf-8")
    assert "shape.obj" in (tmp_path / "results/shape/claims.html").read_text("utf-8")


def test_the_readmes_array_gets_a_sound_fit():
    names = {}
    exec(blocks("README.md", "python")[0], names)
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
    text = "".join(page.read_text("utf-8") for page in ROOT.glob("docs/*.md"))
    names = "|".join([*catalogue.results(), *catalogue.experiments().keys() - {"dww", "wang"}])
    cited = set(re.findall(rf"`((?:{names})/[\w-]+)`", text))
    assert len(cited) > 40 and cited <= sections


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


def test_an_experiments_name_stands_for_the_result_that_has_the_section():
    rows = load_run(RUNS[0], "eigenvalues", section="sampling")
    assert set(rows.result) == {"beyond-sampling-law"} and set(rows.experiment) == {"eigenvalues"}
    assert plot_section(RUNS[0], "eigenvalues", "bias", manifold="torus")[0].has_data()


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
    million = next(x["ours"] for x in parts["wide"] if x["ours"]["m"] == 10**6)
    small, large = (x["ratio"] for x in parts["untuned"] if x["most"] == 2)
    sizes = claims.query("result == 'beyond-sampling-law' and kind == 'value'")
    sizes = sizes[sizes.claim.str.contains("eigenvalues")]
    worst = (sizes.measured / sizes.predicted - 1).abs().max()
    mnist = pd.read_csv(ROOT / "results/neural/image-methods/headline.csv", index_col=0).error
    authors, variant = mnist["author's recipe"], mnist["graph (ours)"]
    for words in (
        f"to within {worst:.1%}, with no fitted constant",
        f"misclassifies {authors:.1%} of the images",
        f"(docs/neural.md#on-mnist) {variant:.1%}",
        f"judges {len(claims)} claims. {counts['holds']} hold, and {counts['inconclusive']} are",
        f"The other {counts['fails']} fail as expected",
        f"at most {errors.max():.1%} on each of {len(errors)} shapes",
        f"hold the truth {covered:.0%} of the time",
        f"a million points of the sphere in {million['seconds']:.0f} s",
        f"{small:.1f} times as long as robust-laplacian on 4,000 points, and {large:.1f} times",
    ):
        assert words in readme
    report = (ROOT / "results/full/README.md").read_text("utf-8")
    answers = re.findall(r"\| \[(\w+), Theorem (\w+)\].*?\| \*\*([a-z ]+)\*\*", report)
    assert len(answers) == 9
    for author, number, answer in answers:
        assert re.search(rf"\| {author} {number} \|[^|]*\| {answer.capitalize()} \|", readme)
