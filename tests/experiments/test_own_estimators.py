"""A user's estimator is judged under its own name, on the papers' rate and on no size."""

from judging import judged, planned

from manifolds.study._report.colours import shades
from manifolds.study._run.own_objects import own_estimator

ESTIMATORS = """from manifolds.learning import DiffusionMaps

class Debiased(DiffusionMaps):
    def __init__(self):
        super().__init__(debias=True)

class Halved(DiffusionMaps):
    def fit(self, X):
        super().fit(X).eigenvalues_[1] /= 2
        return self
"""


def test_another_kernel_holds_and_a_wrong_one_fails_each_in_its_colour(tmp_path):
    (tmp_path / "mine.py").write_text(ESTIMATORS)
    methods = [f"{tmp_path}/mine.py:{name}" for name in ("Debiased", "Halved")]
    estimators = list(map(own_estimator, methods))
    record = planned("beyond-comparison", "circle", "m=100,200,600", estimators=estimators)
    lines = [x for x in judged(tmp_path / "run", [record])[0].lines if "eigenvalues" in x["claim"]]
    verdicts = {
        x["claim"].split(": ")[1].split(",")[0]: x["verdict"] for x in lines if x["verdict"]
    }
    assert verdicts == {
        "diffusion maps": "holds",
        "mine.py:Debiased": "holds",
        "mine.py:Halved": "fails",
    }
    panel, *_ = record.sections[0].panels
    assert shades(panel.manifold, 3) == shades("", 3) and len(set(shades("", 3))) == 3
