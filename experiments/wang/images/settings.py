"""Wang (arXiv 2211.00460), Tables S1 to S3 and Figures S1, S2 and S4: Algorithm 2's settings."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from statistics import mean
from typing import Any

from manifolds.analysis.common import Row, Settings
from manifolds.analysis.images.models import REFERENCES
from manifolds.analysis.theory import printed
from manifolds.analysis.trials.image_recipe import ALGORITHM_2, example_trial, tuning_trial
from manifolds.experiments.wang.images._sizes import announce, at_most, smaller, within
from manifolds.study import Claim, Curve, Key, Panel, Result, Section, Series, Sweep

PAPER: Row = {
    "table_images": 10_000,
    "images": (5000, 10_000, 20_000, 40_000),
    "view_images": 60_000,
    "epochs": 50,
    "stops": tuple(printed.TABLE_S2),
    "shrink": 1,
    "filters": 40,
}
BANDWIDTHS = (0.1, 0.05, 0.01, 0.005, 0.001)
CHANCE = 0.9
_ONE_SEED = (
    "With one seed nothing is judged. The interval is over the table's cells, which share their "
    "images and first weights, so it is too narrow; --set seeds=3 gives a true one."
)
_LEAST_SIDE = 12  # after shrinking; with less a crop would shift by too large a share


def _allowed(settings: Settings) -> "Tuning":
    announce(settings["data"])
    images = settings["data"].load()
    allowed: Row = {"images": within("images", settings["images"], len(images.train))}
    most = min(images.shape[1:]) // _LEAST_SIDE or 1
    allowed["shrink"] = at_most("shrink", settings["shrink"], most)
    for key in "table_images", "view_images":
        allowed[key] = at_most(key, settings[key], len(images.train))
    return Tuning({**settings, **allowed})


def _part(method: Callable[["Tuning"], Section | list[Section]]) -> Any:
    """It keeps the method's name, by which its table or figure can be asked for alone."""
    return wraps(method)(lambda settings, cases: method(_allowed(settings)))


@dataclass(frozen=True)
class Tuning:
    """`settings` has sizes that the data allows."""

    settings: Settings

    def table_s1(self) -> Section:
        runs = [{"outputs": outputs} for outputs in printed.TABLE_S1]
        table: list[Row] = [
            {"outputs": str(run["outputs"]), "error": self._error(run), "printed": value}
            for run, value in zip(runs, printed.TABLE_S1.values(), strict=True)
        ]
        return self._table("S1", "The number of outputs", "λ₁ = 0 and λ₂ = 200", runs, table, [])

    def table_s2(self) -> Section:
        stops, title = self.settings["stops"], "Batch size and epochs"
        common = {"invariance": 1.0, "stops": " ".join(map(str, stops))}
        runs = [common | {"batch_size": size} for size in printed.BATCHES]
        table: list[Row] = [
            {"epochs": str(epochs), "batch": size}
            | {"error": self._error({"batch_size": size, "epochs": epochs})}
            | {"printed": printed.TABLE_S2[epochs][place] if epochs in printed.TABLE_S2 else ""}
            for epochs in stops
            for place, size in enumerate(printed.BATCHES)
        ]
        least, most = (self._error({"batch_size": printed.BATCHES[end]}) for end in (0, -1))
        ratio = Series(least.where, "images", "error", baseline=most.where)
        theirs = mean(errors[0] / errors[-1] for errors in printed.TABLE_S2.values())
        claim = self._effect(f"{title}: error at batch 50 over that at 400", theirs, ratio)
        return self._table("S2", title, "λ₁ = 1 and λ₂ = 200", runs, table, [claim], "stops")

    def table_s3(self) -> Section:
        title, runs, table = "The two penalties", [], []
        for second, values in printed.TABLE_S3.items():
            for first, value in zip(printed.PENALTIES, values, strict=True):
                runs.append(run := {"invariance": first, "orthogonality": second})
                cell: Row = {"λ₂": f"{second:g}", "λ₁": f"{first:g}"}
                table.append(cell | {"error": self._error(run), "printed": value})
        above, below = (self._error({"method": ALGORITHM_2, "balance": sign}) for sign in (1, -1))
        cells = [
            (second, first, value)
            for second, values in printed.TABLE_S3.items()
            for first, value in zip(printed.PENALTIES, values, strict=True)
        ]
        their_above = mean(value for second, first, value in cells if second > first)
        their_below = mean(value for second, first, value in cells if second < first)
        ratio = Series(above.where, "images", "error", baseline=below.where)
        name = f"{title}: error where λ₂ > λ₁ over that where λ₂ < λ₁"
        claims = [
            self._effect(name, their_above / their_below, ratio),
            self._claim(f"{title}: mean error where λ₂ < λ₁", CHANCE, 0.1, below),
        ]
        return self._table("S3", title, "both penalties varied", runs, table, claims)

    def figure_s1(self) -> Section:
        runs = {f"t = {t:g}": {"bandwidth": t} for t in BANDWIDTHS}
        runs["no kernel term"] = {"kernel_weight": 0.0}
        return self._over_images("S1", "The bandwidth", runs)

    def figure_s2(self) -> Section:
        panels = []
        for view, name in enumerate(("original", "cropped", "turned and cropped")):
            pixels = [Curve("", Series({"view": view}, "x", "y"))]
            panels.append(
                Panel(name, "", "", "", pixels, "picture", colour_by="value", scale_by="value")
            )
        sweep = Sweep("example", example_trial, [{"data": self.settings["data"]}], repeats=1)
        statement = "One image and its two augmentations."
        return Section(
            "figure-s2", "Augmented views", "Wang Figure S2", statement, sweep, panels, columns=3
        )

    def figure_s4(self) -> list[Section]:
        runs = {"1 block": {"blocks": 1}, "2 blocks": {"blocks": 2}, "3 blocks": {"blocks": 3}}
        return [
            self._over_images("S4", "The depth of the encoder", runs, "-left"),
            self._by_labels(),
        ]

    def _by_labels(self) -> Section:
        title = "The augmentation"
        runs = {"crop": {"degrees": 0.0}, "turn and crop": {"degrees": 10.0}}
        curves = [Curve(k, Series(run, "labels", "error"), fit=False) for k, run in runs.items()]
        curves += [
            Curve(x, Series({"method": x}, "labels", "error"), fit=False, guide=True)
            for x in REFERENCES
        ]
        sweep = self._sweep("figure-s4-right", list(runs.values()), [self.settings["view_images"]])
        panel = Panel(title, "", "labels", "error of k-NN", curves)
        statement = self._statement("λ₁ = 0 and λ₂ = 200", "view_images", "epochs")
        return Section(sweep.name, title, "Wang Figure S4", statement, sweep, [panel])

    def _table(
        self,
        number: str,
        title: str,
        fixed: str,
        runs: list,
        table: list[Row],
        claims: list[Claim],
        length: str = "epochs",
    ) -> Section:
        blank, first = dict.fromkeys(table[0], ""), next(iter(table[0]))
        table += [blank | {first: x, "error": self._error({"method": x})} for x in REFERENCES]
        sweep = self._sweep(f"table-{number.lower()}", runs, [self.settings["table_images"]])
        statement = self._statement(fixed, "table_images", length)
        return Section(
            sweep.name, title, f"Wang Table {number}", statement, sweep, [], claims, table=table
        )

    def _over_images(self, number: str, title: str, runs: dict, side: str = "") -> Section:
        curves = [Curve(label, self._error(run), fit=False) for label, run in runs.items()]
        curves += [Curve(x, self._error({"method": x}), fit=False, guide=True) for x in REFERENCES]
        name = f"figure-{number.lower()}{side}"
        sweep = self._sweep(name, list(runs.values()), self.settings["images"])
        panel = Panel(title, "", "images", "error of k-NN", curves)
        statement = self._statement("λ₁ = 0 and λ₂ = 200", "images", "epochs")
        return Section(name, title, f"Wang Figure {number}", statement, sweep, [panel])

    def _sweep(self, name: str, runs: list, sizes: list[int]) -> Sweep:
        common = {key: self.settings[key] for key in ("data", "shrink", "filters")}
        trained = {"method": ALGORITHM_2, "stops": str(self.settings["epochs"])}
        methods = [*(trained | run for run in runs), *({"method": x} for x in REFERENCES)]
        points = [common | method | {"images": m} for method in methods for m in sizes]
        varied = dict.fromkeys(key for method in methods for key in method)
        return Sweep(name, tuning_trial, points, self.settings["seeds"], same_sample=list(varied))

    def _statement(self, fixed: str, *keys: str) -> str:
        return (
            f"The author's recipe with {fixed}. A fifth of the images, at most, are labelled, and "
            "k-NN is scored on the rest; the test images are not read. Each cell is trained "
            f"from {self.settings['seeds']} seed{'s' if self.settings['seeds'] > 1 else ''}."
        ) + smaller(
            **{key: (self.settings[key], PAPER[key]) for key in (*keys, "shrink", "filters")}
        )

    def _effect(self, name: str, theirs: float, ratio: Series) -> Claim:
        """A ratio of errors must be nearer the printed one than 1, which raw pixels would give."""
        return self._claim(name, 0.0, round((theirs + 1) / 2, 2), ratio)

    def _claim(self, name: str, predicted: float, tolerance: float, series: Series) -> Claim:
        data, is_repeated = self.settings["data"], self.settings["seeds"] > 1
        if data == "mnist" and is_repeated:
            return Claim(name, series, predicted, tolerance, manifold=data)
        return Claim.measurement(name, series, note="" if is_repeated else _ONE_SEED, manifold=data)

    @staticmethod
    def _error(where: Row) -> Series:
        return Series(where | {"all_labels": 1}, "images", "error")


RESULT = Result(
    "Wang, Tables S2 and S3",
    "Algorithm 2 errs less with small batches, and needs the penalty λ₂ to exceed λ₁.",
    parts=[_part(each) for name, each in vars(Tuning).items() if not name.startswith("_")],
    why_fixed="it reads images",
    takes="data",
    extra="neural",
    presets={
        "smoke": {"table_images": 100, "images": (60, 80, 100), "view_images": 100}
        | {"epochs": 1, "stops": (1, 2, 3), "shrink": 1, "filters": 8, "seeds": 1},
        "quick": {"table_images": 1200, "images": (300, 600, 1200), "view_images": 1200}
        | {"epochs": 25, "stops": (12, 25, 50), "shrink": 1, "filters": 16, "seeds": 1},
        "full": {"table_images": 3000, "images": (750, 1500, 3000), "view_images": 5000}
        | {"epochs": 25, "stops": (12, 25, 50), "shrink": 2, "filters": 40, "seeds": 1},
    },
    keys={
        "table_images": Key("images in the tables", 60, 2_000_000),
        "images": Key("numbers of images in Figures S1 and S4, left", 60, 2_000_000),
        "view_images": Key("images in Figure S4, right", 60, 2_000_000),
        "epochs": Key("epochs", 1, 1000),
        "stops": Key("epochs in Table S2", 1, 1000),
        "shrink": Key("a divisor of each side of an image", 1, 12),
        "filters": Key("filters of the encoder", 1, 512),
        "seeds": Key("trainings of each cell", 1, 100),
    },
)
