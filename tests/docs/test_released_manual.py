"""A program that follows the manual of 0.2.0 keeps working.

Those that today's manual still shows run with it, and the scripts in `test_command`.
"""

import re

import matplotlib
import numpy as np
from terminal import ROOT

TEXT = (ROOT / "tests/stored/manual-0.2.0.md").read_text("utf-8")
PROGRAMS = dict(re.findall(r"## (\w+)\n\n```python\n(.*?)```", TEXT, re.DOTALL))


def run(name):
    exec(PROGRAMS[name], names := {})
    return names


def test_the_debiased_fit_of_an_array():
    assert np.allclose(run("array")["model"].eigenvalues_, (np.arange(5) / 3) ** 2, 0.05, 1e-9)


def test_the_estimators():
    names = run("estimators")
    assert names["coordinates"].shape == (1797, 10)
    assert np.allclose(names["model"].eigenvalues_, [0, *[2] * 3, *[6] * 5], 0.02, 1e-9)


def test_a_figure_by_the_name_of_an_experiment(monkeypatch):
    monkeypatch.chdir(ROOT)
    matplotlib.use("Agg")
    names = run("figure")
    assert set(names["rows"].result) == {"beyond-sampling-law"}
    assert set(names["rows"].experiment) == {"eigenvalues"} and names["left"].has_data()


def test_the_tubes_own_test():
    run("tube")["test_three_views_find_the_ovals_eigenvalues"]()
