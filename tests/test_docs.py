"""The Python examples of the manual run as written."""

import re
from pathlib import Path

import matplotlib
import pytest

from analysis.images.datasets import open_images
from experiments import command
from manifolds import Sphere
from manifolds.convergence import heat_kernel_error
from manifolds.study._request import plan_records

ROOT = Path(__file__).parents[1]


def run_examples(page):
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)
    names = {}
    exec("\n".join(blocks), names)
    return names


@pytest.mark.parametrize(("page", "shape"), [("README.md", (3, 10)), ("docs/library.md", (3, 8))])
def test_library_examples(page, shape):
    assert run_examples(page)["errors"].shape == shape


def test_own_data_reaches_the_spheres_heat_kernel():
    names = run_examples("docs/own-data.md")
    truth = Sphere().heat_kernel(names["X"][:2], names["X"], 0.5)
    assert heat_kernel_error(names["kernel"], truth) < 0.1 and names["model"].dimension_ == 2


def test_the_neural_example(tmp_path, monkeypatch):
    pytest.importorskip("torch")
    monkeypatch.chdir(tmp_path)
    assert run_examples("docs/neural.md")["codes"].shape == (600, 40)


def test_every_section_that_the_manual_cites_exists():
    pytest.importorskip("torch")
    chosen = dict(enumerate(map(command.load, command.NAMES)))
    records = plan_records(chosen, "smoke", 0, data=lambda: open_images(None))
    sections = {f"{each.name}/{part.name}" for each in records for part in each.sections}
    text = "".join(page.read_text("utf-8") for page in ROOT.glob("docs/*.md"))
    cited = set(re.findall(rf"`((?:{'|'.join(command.NAMES)})/[\w-]+)`", text))
    assert len(cited) > 40 and cited <= sections


def test_a_figure_from_a_stored_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("manifolds.study._commands.write_report", lambda *_, **__: [])  # for speed
    matplotlib.use("Agg")
    words = "run eigenvalues --preset smoke --manifold torus --out results/quick --jobs 1"
    assert command.invoke(words.split()) == 0
    assert list(run_examples("docs/running.md")["ax"].lines[0].get_xdata()) == [125, 250, 500]
