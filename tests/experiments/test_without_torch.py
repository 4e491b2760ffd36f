import subprocess
import sys

SCRIPT = """
import sys
from importlib.machinery import PathFinder

find = PathFinder.find_spec
PathFinder.find_spec = lambda name, *rest: None if name == "torch" else find(name, *rest)
from manifolds.experiments.command import invoke

assert invoke(["list"]) == invoke(["list", "image-cost"]) == 0
assert invoke("run --theorem errata-quarter --preset smoke --jobs 1".split()) == 0
assert invoke(["run", "image-cost"]) == 2
import manifolds.neural
"""


def test_the_rest_runs_and_the_neural_part_gives_the_install_command(tmp_path):
    done = subprocess.run(
        [sys.executable, "-c", SCRIPT], cwd=tmp_path, capture_output=True, text=True
    )
    lines, remedy = done.stderr.splitlines(), "needs PyTorch: pip install 'manifold-lab[neural]'"
    assert lines[0] == f"manifold-lab: wang-images-figure-5 {remedy}"
    assert lines[-1] == f"ModuleNotFoundError: manifolds.neural {remedy}"
