"""Studies from the cells of a real Jupyter kernel, with their trials in other processes."""

import re

import nbformat
import pytest
from nbclient import NotebookClient
from terminal import ROOT

EXAMPLES = re.findall(r"```python\n(.*?)```", (ROOT / "docs/notebooks.md").read_text("utf-8"), re.S)
STUDY = """
report = run_experiment(trial, grid={"m": [10, 100, 1000]}, repeats=4, jobs=2, claims=claims)
print(report.verdicts, os.getpid() in set(load_run(report.folder).process))
"""
CELLS = {
    "define": """
import functools, os
import mylib
from manifolds.study import Slope, load_run, run_experiment

@functools.cache
def law(m):
    return mylib.SCALE * m**POWER

def trial(rng, m):
    return {"error": law(m) * rng.lognormal(0, 0.01), "process": os.getpid()}

POWER, claims = -0.5, [Slope("error", "m", -0.5, 0.1)]
""",
    "first": STUDY + "report",
    "figure": 'report.figures["trial/claims"]',
    "again": "unrelated = 3" + STUDY,
    "changed": "POWER = -1" + STUDY,
    "stale": "open('mylib.py', 'w').write('SCALE = 2.00'); POWER = -0.5001" + STUDY,
    **{f"example {place}": text for place, text in enumerate(EXAMPLES)},
}


@pytest.fixture(scope="module")
def outputs(tmp_path_factory):
    (folder := tmp_path_factory.mktemp("notebook")).joinpath("mylib.py").write_text("SCALE = 1")
    notebook = nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, CELLS.values())])
    NotebookClient(notebook, allow_errors=True, timeout=300).execute(cwd=folder)
    return {name: cell.outputs for name, cell in zip(CELLS, notebook.cells, strict=True)}


def printed(outputs):
    return "".join(each.get("text", "") + each.get("evalue", "") for each in outputs)


def test_a_cells_trial_runs_in_other_processes_and_its_report_is_shown(outputs):
    assert "{'trial': 'holds'} False" in printed(outputs["first"])
    page = outputs["first"][-1].data["text/html"]
    assert "trial: holds" in page and "data:image/png" in page and "<table" in page
    assert "image/png" in outputs["figure"][-1].data


def test_its_trials_are_kept_until_a_value_that_they_read_changes(outputs):
    assert "12 reused" in printed(outputs["again"])
    assert "0 reused" in (said := printed(outputs["changed"])) and "'trial': 'fails'" in said


def test_workers_do_not_run_other_code_than_the_kernel_has(outputs):
    assert "another version of mylib.SCALE" in printed(outputs["stale"])


def test_the_manuals_examples_run(outputs):
    for name in (each for each in CELLS if each.startswith("example")):
        assert all(each.output_type != "error" for each in outputs[name]), printed(outputs[name])
        assert "contradicted" not in printed(outputs[name])
    assert len(EXAMPLES) >= 2
