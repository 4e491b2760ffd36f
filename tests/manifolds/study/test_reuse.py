"""Whether a trial is reused depends on the code that it runs, wherever that lies, alone."""

import shutil
import sys

import numpy as np
import pytest
from judging import judged, planned
from terminal import ROOT, shell

from manifolds.study._plan.section import sweeps_of
from manifolds.study._run.fingerprint import Inspector
from manifolds.study._run.trials import TrialMaker

LIBRARY = '''
import functools
import numba
import numpy as np

SCALE, TABLE, NAMES = 2.0, np.arange(5000), {"a", "b", "c"}

def helper(x, power=1):
    """Its docstring."""
    return SCALE * x**power + TABLE[4000] + len(NAMES)

@functools.cache
def cached(x):
    return x + 10

@numba.njit
def compiled(x):
    return x + 20

class Base:
    def value(self):
        return 30

class Model(Base):
    def __init__(self, weight):
        self.weight = weight

    @functools.cached_property
    def solved(self):
        return self.value() + 40

MODEL = Model(50)

def adding(k):
    return lambda x: x + k

closure, part = adding(60), functools.partial(helper, power=70)

def unused():
    return 80
'''
TRIAL = """
import mylib
from mylib import MODEL, cached

def trial(rng):
    from mylib import compiled
    parts = (f(1) for f in (mylib.helper, mylib.closure, mylib.part, cached, compiled))
    return {"x": sum(parts) + MODEL.solved}
"""


@pytest.fixture
def digest(tmp_path, monkeypatch):
    """Of the trial, in a new process as it were, with this text for the library that it calls."""
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def of(library, call=False):
        (tmp_path / "mylib.py").write_text(library)
        sys.modules.pop("mylib", None)
        exec(TRIAL, names := {"__name__": "__main__"})
        if call:
            names["trial"](None)
        return Inspector().fingerprint(names["trial"]).digest

    yield of
    sys.modules.pop("mylib")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        *[("2.0", "2.5"), ("arange(5000)", "arange(5000) * 2"), ('"c"', '"d"'), ("=1)", "=2)")],
        *[(" * x", " / x"), ("numba.njit", "numba.njit(fastmath=True)")],
        *[(f"{k}0\n", f"{k}1\n") for k in range(1, 5)],
        *[(f"{k}0)", f"{k}1)") for k in range(5, 8)],
    ],
)
def test_an_edit_to_anything_that_it_reaches_is_seen(digest, old, new):
    assert old in LIBRARY and digest(LIBRARY) != digest(LIBRARY.replace(old, new))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("import numba", "# A comment.\n\n\nimport numba  # and another"),
        ("Its docstring", "Other words"),
        ("class Base:", 'class Base:\n    "A docstring."'),
        ("return 80", "return 81"),
        ("MODEL = ", "OTHER = 1\nMODEL = "),
    ],
)
def test_nothing_else_is(digest, old, new):
    assert old in LIBRARY and digest(LIBRARY) == digest(LIBRARY.replace(old, new))


def test_nor_is_what_it_has_cached_or_compiled(digest):
    assert digest(LIBRARY) == digest(LIBRARY, call=True)


def test_a_large_array_counts_whole():
    first, second = np.zeros(10**5), np.zeros(10**5)
    second[50_000] = 1e-300
    assert Inspector().fingerprint(first) != Inspector().fingerprint(second)


def test_an_installed_package_that_changes_under_one_version_is_seen(tmp_path):
    (folder := tmp_path / "site-packages").mkdir()
    (tmp_path / "show.py").write_text(
        "import sys; sys.path.append('site-packages'); import theirs\n"
        "from manifolds.study._run.fingerprint import Inspector\n"
        "print(Inspector().fingerprint(lambda: theirs.f()).digest)"
    )
    seen = set()
    for value in 1, 22:
        (folder / "theirs.py").write_text(f"def f(): return {value}")
        seen.add(shell(tmp_path, "python show.py"))
    assert len(seen) == 2


SCRIPT = """
import sys
sys.path.insert(0, "../elsewhere")
import mylib
from manifolds.study import Value, run_experiment

def trial(rng):
    return {"x": mylib.helper(1) + rng.normal(0, 0.001)}

run_experiment(trial, grid={}, repeats=5, claims=[Value("x", 4005, 0.1)])
"""


def test_a_verdict_does_not_survive_an_edit_to_a_library_in_another_folder(tmp_path):
    for name in "work", "elsewhere":
        (tmp_path / name).mkdir()
    (tmp_path / "work/study.py").write_text(SCRIPT)
    library = LIBRARY.replace("import numba", "").replace("@numba.njit", "")
    for text, said in (
        (library, ["0 reused", "1 hold"]),
        (f"# A comment.\n{library}", ["5 reused", "1 hold"]),
        (library.replace("2.0", "3.00"), ["0 reused", "1 contradicted"]),
    ):
        (tmp_path / "elsewhere/mylib.py").write_text(text)
        printed = shell(tmp_path / "work", "python study.py --jobs 1; true")
        assert all(each in printed for each in said), printed


KEYS = """
from manifolds.experiments import get_results
from manifolds.study._run.planning import Request, plan_records
from manifolds.study._run.trials import TrialMaker
for record in plan_records(get_results("errata-quarter", "errata-moment"), Request("smoke")):
    print(next(TrialMaker().trials_of(record.sections[0].sweep, 0)).key)
"""


def test_an_edit_to_this_package_renews_only_the_trials_that_run_it(tmp_path):
    ignored = shutil.ignore_patterns("__pycache__")
    copy = shutil.copytree(ROOT / "manifolds", tmp_path / "manifolds", ignore=ignored)
    (tmp_path / "keys.py").write_text(KEYS)
    before = shell(ROOT, f"python -c '{KEYS}'").split()
    for name in "analysis", "experiments":
        shutil.copytree(ROOT / name, copy / name, ignore=ignored)
    with (copy / "neural/_losses.py").open("a") as unrelated:
        unrelated.write("UNUSED = 1\n")
    file = copy / "learning/_normalisation.py"
    file.write_text("# A comment.\n" + file.read_text("utf-8"), "utf-8")
    assert shell(tmp_path, "python keys.py").split() == before
    with file.open("a") as used:
        used.write("ByDensity.added = 1\n")
    fitting, other = shell(tmp_path, "python keys.py").split()
    assert fitting != before[0] and other == before[1]


def keys_of(*records):
    maker = TrialMaker()
    sweeps = [sweep for record in records for sweep in sweeps_of(*record.sections)]
    return {trial.key for sweep in sweeps for trial in maker.trials_of(sweep, 0)}


@pytest.mark.parametrize("name", ["dww-3", "wang-4", "beyond-bandwidth", "beyond-assumptions"])
def test_running_trials_changes_no_key(tmp_path, name):
    before = keys_of(record := planned(name, preset="smoke"))
    judged(tmp_path, [record])
    assert keys_of(planned(name, preset="smoke")) == before


def test_results_share_their_equal_trials():
    law, extension = (keys_of(planned(x)) for x in ("beyond-sampling-law", "dww-proposition-4"))
    assert law == extension and keys_of(planned("wang-table-2")) < keys_of(planned("wang-table-1"))
