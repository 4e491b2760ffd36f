"""What a run found, for a notebook or a program."""

from io import BytesIO
from pathlib import Path

import pandas as pd
from PIL import Image

from manifolds.study._report.answers import answers
from manifolds.study._report.findings import Findings
from manifolds.study._report.templating import page
from manifolds.study._report.verdicts import COLUMNS


class Report:
    """The verdicts and figures of a run. A notebook shows it as a page.

    `run_results` and `run_experiment` return one.

    Parameters
    ----------
    folder : Path
        Where the run is stored.
    found : list
        What the run found of each result.

    Attributes
    ----------
    verdicts : dict of str to str
        By each result's name: "holds", "fails", "undecided" or "not judged".
    claims : DataFrame
        Their lines of `claims.csv`.
    figures : dict of str to PIL.Image.Image
        By "RESULT/SECTION". `plot_section` draws one again on your own axes.
    is_sound : bool
        Whether every trial ran, every claim was judged, and none is contradicted.
    folder : Path

    Examples
    --------
    >>> import tempfile
    >>> from manifolds.experiments import get_results
    >>> from manifolds.study import run_results
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     report = run_results(get_results("errata-moment"), out=folder, jobs=1)
    1 trials: ...
    >>> report.verdicts, list(report.claims.verdict)
    ({'errata-moment': 'holds'}, ['fails', 'holds'])
    """

    def __init__(self, folder: Path, found: list[Findings]) -> None:
        self.folder, self._answers = folder, answers(found)
        self.is_sound = all(each.is_sound for each in found)
        self.verdicts = {each.result.name: each.verdict.word for each in self._answers}
        self.claims = pd.DataFrame([x for each in found for x in each.lines], columns=COLUMNS)
        self.figures = {
            f"{each.record.name}/{section.name}": Image.open(BytesIO(png))
            for each in found
            for section in each.record.sections
            if (png := each.figures.get(section.name))
        }

    def __repr__(self) -> str:
        return f"Report({str(self.folder)!r}, {self.verdicts})"

    def _repr_html_(self) -> str:
        return page("summary.html", answers=self._answers)
