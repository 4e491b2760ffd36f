"""--manifold and --estimator, with files as users write and save them."""

import importlib
import sys
from pathlib import Path

import pandas as pd
import pytest
from judging import stored_lines

from manifolds import _user_files
from manifolds.experiments import command
from manifolds.study import load_run
from manifolds.study._run.own_objects import own_case

SHAPES = "from manifolds import Circle, Product  # φ, ψ\n\nring = Circle(2.0)\n"
ESTIMATORS = """from manifolds.learning import DiffusionMaps

class Same(DiffusionMaps):
    pass

class Scaled(DiffusionMaps):
    def param_grid(self, t):
        return {"bandwidth": [t / 64, t / 32]}

class Flat(DiffusionMaps):
    def fit(self, X):
        m, D = X.shape
        return super().fit(X)

class Short(DiffusionMaps):
    def eigenfunctions(self, dim):
        return self.embedding_

class Misnamed(DiffusionMaps):
    param_grid = {"width": [1, 2]}

class Brittle(DiffusionMaps):
    def fit(self, X):
        assert len(X) < 500
        return super().fit(X)
"""


@pytest.fixture
def run(tmp_path, monkeypatch):
    """The command at its smallest, in a folder with both files."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)  # which goes by the second
    Path("shapes.py").write_text(SHAPES, "utf-8")
    Path("mine.py").write_text(ESTIMATORS)
    options = ["--preset", "smoke", "--jobs", "1", "--out", "out"]
    return lambda words, *more: command.invoke(["run", *words.split(), *more, *options])


def test_a_file_saved_on_windows_in_a_path_with_spaces_gives_the_same_rows(run):
    assert run("beyond-diagonal --manifold shapes.py:ring") == 0
    rows = Path("out/beyond-diagonal/trials.csv").read_bytes()
    Path("my: files").mkdir()
    Path("my: files/shapes.py").write_text(SHAPES, "utf-8-sig", newline="\r\n")
    assert run("beyond-diagonal --manifold", "my: files/shapes.py:ring") == 0
    assert Path("out/beyond-diagonal/trials.csv").read_bytes() == rows


def test_a_file_may_add_to_the_path_without_hiding_the_package_from_workers(run):
    Path("more").mkdir()
    Path("more/late_radius.py").write_text("radius = 2.0")
    Path("shapes.py").write_text(f"import sys\nsys.path.insert(0, 'more')\n{SHAPES}", "utf-8")
    assert run("beyond-diagonal --manifold shapes.py:ring") == 0
    assert "more" not in sys.path and importlib.import_module("late_radius").radius == 2


@pytest.mark.parametrize("edited", ["shapes.py", "sizes_of_shapes.py", "radius.txt"])
def test_a_shape_that_has_changed_is_sampled_again_and_its_old_rows_are_kept(run, capsys, edited):
    Path("sizes_of_shapes.py").write_text("unit = 2")
    Path("radius.txt").write_text("2")
    reading = "from sizes_of_shapes import unit\nsize = int(open('radius.txt').read())\n"
    Path("shapes.py").write_text(reading + SHAPES.replace("2.0", "size * unit * 2"), "utf-8")
    for change, reused in ("2", 0), ("2 ", 9), ("3", 0):
        start, _, end = Path(edited).read_text("utf-8").rpartition("2")
        Path(edited).write_text(start + change + end, "utf-8")
        sys.modules.pop("sizes_of_shapes", None)  # as in a new process
        _user_files.run_file.cache_clear()
        assert run("beyond-diagonal --manifold shapes.py:ring") == 0
        assert f"{reused} reused" in capsys.readouterr().out
    assert Path("out/superseded/beyond-diagonal-1/trials.csv").exists()


@pytest.mark.parametrize(
    ("text", "name", "message"),
    [
        (SHAPES + "x = Crcle()", "bad.py:ring", "bad.py, line 4: NameError: name 'Crcle'"),
        (SHAPES + "def f(:", "bad.py:ring", "bad.py, line 4: SyntaxError"),
        (SHAPES + "x = Circle(-1)", "bad.py:ring", "bad.py, line 4: ValueError: radius must"),
        (SHAPES + "raise SystemExit(0)", "bad.py:ring", "bad.py, line 4: SystemExit"),
        (SHAPES, "bad.py:rnig", "bad.py:rnig is not defined; choose from ring"),
        (SHAPES + "x = 3", "bad.py:x", "is not a manifold; choose from ring"),
        (SHAPES, "bad.py", "FILE.py:NAME"),
        (SHAPES, "none.py:ring", "there is no file"),
        (SHAPES.encode("utf-16"), "bad.py:ring", "save it as UTF-8"),
        (
            "from manifolds import ClosedForm\nclass X(ClosedForm):\n bounds = [(0, 1)]\n"
            " def position(self, u): return u\n def level(self, k, u): return 1 / k\n",
            "bad.py:X",
            "bad.py, line 5: ZeroDivisionError",
        ),
    ],
)
def test_a_mistake_in_a_manifold_gets_one_line(run, capsys, text, name, message):
    Path("bad.py").write_bytes(text if isinstance(text, bytes) else text.encode())
    assert run(f"eigenvalues --manifold {name}") == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line and not Path("out").exists()


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("cloud.obj", "cloud.obj: the mesh has no faces"),
        ("gone.stl", "there is no file"),
        ("shapes.py", "FILE.py:NAME"),
        ("scene.glb", ".obj, .off, .ply, .stl"),
    ],
)
def test_a_mistake_in_a_mesh_gets_one_line(run, capsys, name, message):
    pytest.importorskip("igl")
    for file in ("cloud.obj", "scene.glb"):
        Path(file).write_text("v 0 0 0\n")
    assert run(f"eigenvalues --manifold {name}") == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line and not Path("out").exists()


def test_the_command_says_that_it_kept_a_slit(run, capsys):
    pytest.importorskip("igl")
    places = "".join(f"v {x} {y} 0\n" for x, y in [(0, 0), (1, 0), (-1, 1), (-1, -1), (1, 0)])
    Path("slit.obj").write_text(f"{places}f 1 2 3\nf 1 3 4\nf 1 4 5\n")
    assert own_case("slit.obj").manifold.slits == 1
    assert "lips of a slit (pairs: 1)" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("eigenvalues --estimator mine.py:Flat", "mine.py, line 12: ValueError"),
        ("eigenvalues --estimator mine.py:Flat", "--set views=1"),
        ("eigenvalues --estimator mine.py:Short", "the constant first"),
        ("eigenvalues --estimator mine.py:Misnamed", "param_grid must map parameters"),
        ("eigenvalues --estimator shapes.py:ring", "is not an estimator"),
        ("knn-risk --estimator mine.py:Same", "none of wang-2 takes --estimator"),
    ],
)
def test_a_mistake_in_an_estimator_gets_one_line(run, capsys, words, message):
    assert run(f"{words} --manifold torus") == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line and not Path("out").exists()


def test_methods_share_samples_and_an_edge_is_flagged(run, capsys):
    assert run("--manifold torus --estimator mine.py:Same --estimator mine.py:Scaled") == 0
    lines = pd.DataFrame(stored_lines(Path("out"))).query("claim.str.contains('eigenvalues')")
    rates, lines = lines[lines.kind == "bound"], lines[lines.kind != "bound"]
    assert [x.split(": ")[1].split(",")[0] for x in rates.claim][2::2] == [
        "mine.py:Same",
        "mine.py:Scaled",
    ]
    assert lines[["measured", "low", "high"]][:2].to_numpy().tolist() == [[1] * 3, [0] * 3]
    assert lines.low.iloc[2] > 2 and "edge of its grid" in lines.note.iloc[2]
    assert "warning: mine.py:Scaled on torus, eigenvalues, m = 250" in capsys.readouterr().out
    rows = load_run("out").query("method == 'diffusion maps' and measure == 'values'")
    assert rows.edge.isna().all()


def test_an_estimator_that_crashes_later_is_named_and_not_compared(run, capsys):
    assert run("--manifold torus --estimator mine.py:Brittle --set views=1") == 1
    said = capsys.readouterr().out
    assert "mine.py, line 24: AssertionError" in said and "Not judged: 1 trials are missing" in said
