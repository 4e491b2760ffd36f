"""Runs that are kept in the repository open whole, and give the claims that were kept with them.

`stored/format-1` is never written again: it stands for what users have on their disks.
"""

import shutil
from pathlib import Path

import pandas as pd
import pytest

from experiments import command
from manifolds.study import load_run

ROOT = Path(__file__).parents[1]


@pytest.mark.parametrize("kept", ["tests/stored/format-1", "results/full"])
def test_the_claims_are_redrawn_from_the_rows(tmp_path, kept):
    run = tmp_path / "run"
    shutil.copytree(ROOT / kept, run, ignore=shutil.ignore_patterns("claims.csv", "*.png"))
    assert command.invoke(["report", str(run), "--jobs", "1"]) == 0
    before, after = (pd.read_csv(folder / "claims.csv") for folder in (ROOT / kept, run))
    pd.testing.assert_frame_equal(after[before.columns], before, rtol=1e-9)
    assert len(load_run(run)) == sum(len(pd.read_csv(x)) for x in run.glob("*/trials.csv"))
    assert list(run.glob("*/*.png"))
