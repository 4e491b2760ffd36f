"""docs/extending.md, followed as a newcomer would."""

import re

import pandas as pd
import pytest
from terminal import ROOT, shell

PAGE = (ROOT / "docs/extending.md").read_text("utf-8")
# To save time the sampling law has fewer draws, and a figure with no claim fewer points.
FEWER = "--set sampling_m=200,400,800 --set sampling_draws=2 --set sampling_repeats=12 "
FEWER += "--set map_repeats=2 --set t_factor=1"


@pytest.fixture(scope="module")
def followed(tmp_path_factory):
    """The folder, and what each command printed."""
    folder = tmp_path_factory.mktemp("my work")
    (folder / "analysis.py").write_text("raise SystemExit('an unrelated file')")
    for block in re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL):
        (folder / block.split()[1]).write_text(block, "utf-8")
    commands = re.findall(r"```sh\n(.*?)```", PAGE, re.DOTALL)
    # `test_derived` judges every experiment on such a tube.
    commands[0] = commands[0].replace("heat-kernel", "--set m=250,500,1000")
    shorter = (x if "--kernel" in x else x.replace("--out", f"{FEWER} --out") for x in commands)
    return folder, [shell(folder, each) for each in shorter]


def test_the_manifold_gets_verdicts(followed):
    claims = pd.read_csv(followed[0] / "results/tube/claims.csv").dropna(subset="expected")
    assert set(claims.manifold) == {"my_shapes.py:tube"}
    assert set(claims.experiment) == {"eigenvalues"} and "dww-2" in set(claims.result)
    assert len(claims) >= 14 and (claims.verdict == claims.expected).mean() >= 0.9


def test_a_mesh_noise_and_a_dependent_nuisance_get_verdicts(followed):
    claims = pd.read_csv(followed[0] / "results/more/claims.csv").dropna(subset="expected")
    assert (claims.verdict == claims.expected).mean() >= 0.85
    outside = claims.query("section == 'outside' and verdict == expected")
    assert set(outside.manifold) == {
        "cube.obj",
        "more_shapes.py:blurred",
        "more_shapes.py:dependent",
    }
    assert list(claims.query("section == 'limit'").verdict) == ["holds"]
    assert "leaves out more_shapes.py:blurred: noise takes" in " ".join(followed[1][1].split())


def test_the_kernel_gets_the_verdicts_of_the_built_in_ones(followed):
    claims = pd.read_csv(followed[0] / "results/tent/claims.csv")
    assert len(claims) == 7 and claims.claim.str.contains("my_kernel.py:tent").all()
    assert (claims.verdict == claims.expected).all()


def test_the_estimator_is_compared(followed):
    claims = pd.read_csv(followed[0] / "results/mine/claims.csv").query("section == 'comparison'")
    claims = claims[claims.claim.str.contains("eigenvalues")]
    (_, papers, _, own, ratio, slope), text = claims.itertuples(), followed[1][3]
    assert "my_estimator.py:SelfTuned" in own.claim and own.verdict == papers.verdict == "holds"
    assert ratio.low < ratio.measured < ratio.high and 0.5 < ratio.measured < 2
    assert abs(slope.measured) < 0.5 and "ratio of errors" in text


def test_the_experiment_holds_and_keeps_its_trials_until_its_shape_changes(followed):
    folder, script = followed[0], followed[0] / "my_study.py"
    assert "my_study: 4 hold" in followed[1][4]
    assert (folder / "results/my_study/my_study/claims.png").exists()
    script.write_text(script.read_text().replace("repeats=20", "repeats=21"))
    assert "120 reused, 6 to run" in shell(folder, "python my_study.py --jobs 1")
    shapes = folder / "my_shapes.py"
    shapes.write_text(shapes.read_text().replace("2 * np.cos", "1.9 * np.cos"))
    script.write_text(script.read_text().replace("repeats=21", "repeats=4"))
    assert "0 reused, 24 to run" in shell(folder, "python my_study.py --jobs 1")


def test_the_tests_pass(followed):
    assert "3 passed" in followed[1][5]
