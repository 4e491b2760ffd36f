"""`--kernel`, the limits of the two graphs, and the figure of all rates."""

from pathlib import Path

import numpy as np
import pytest
from scipy.linalg import eigh

from manifolds import Circle, Sphere
from manifolds.experiments.calder_trillos._graphs import limit
from manifolds.experiments.command import invoke


@pytest.mark.parametrize("power", [2.0, -1.0])
def test_a_graphs_limit_is_that_by_finite_differences(power):
    space, size = Circle(tilt=0.5), 600
    step = 2 * np.pi / size
    angles = step * np.arange(size)[:, None]
    slopes = (np.roll(np.eye(size), 1, axis=1) - np.eye(size)) / step
    stiffness = slopes.T * space.density(angles + step / 2) ** power @ slopes
    values, vectors = eigh(stiffness, np.diag(space.density(angles)), subset_by_index=(0, 4))
    found = limit(space, power)
    assert found.values[1:5] == pytest.approx(values[1:], rel=1e-3)
    functions = found.functions(angles)[:, 1:3]
    overlaps = step**0.5 * functions.T * space.density(angles) @ vectors[:, 1:3]
    assert np.linalg.svd(overlaps)[1] == pytest.approx(1, rel=1e-4)


def test_under_an_even_density_a_limit_is_the_laplacian_scaled():
    assert limit(Sphere(), 2.0).values[:9] * 4 * np.pi == pytest.approx(Sphere().eigenvalues(9))


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("dww-2 --kernel indicator", "rest on the Gaussian; it goes with beyond-kernels"),
        ("--kernel box", "unknown kernel 'box'"),
        ("--kernel k.py:rising", "k.py:rising rises"),
        ("beyond-kernels --kernel k.py:heavy", "leaves out k.py:heavy on circle"),
        ("--kernel k.py:gone", "is not defined"),
    ],
)
def test_a_mistake_gets_one_line(tmp_path, monkeypatch, capsys, words, message):
    monkeypatch.chdir(tmp_path)
    Path("k.py").write_text("def rising(u):\n    return 1 + u\n\nheavy = lambda u: (1 + u) ** -6\n")
    assert invoke(["run", *words.split(), "--jobs", "1"]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line and not Path("results").exists()


def test_a_run_with_a_proved_exponent_has_the_figure_of_all_rates(tmp_path):
    assert (
        invoke(["run", "cheng-wu", "--preset", "smoke", "--jobs", "1", "--out", str(tmp_path)]) == 0
    )
    assert 'src="rates.png"' in (tmp_path / "README.md").read_text("utf-8")
    first = (tmp_path / "rates.pdf").read_bytes()
    assert invoke(["report", str(tmp_path), "--jobs", "1"]) == 0
    assert (tmp_path / "rates.pdf").read_bytes() == first
