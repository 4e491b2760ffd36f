"""Wang (arXiv 2211.00460), Figure 5: on images both algorithms err alike, and cost m² and m."""

from manifolds.analysis.common import Cases, Row, Settings
from manifolds.analysis.images.models import REFERENCES
from manifolds.analysis.trials.image_recipe import ALGORITHM_1, ALGORITHM_2, cost_trial
from manifolds.experiments.wang.images._sizes import announce, smaller, within
from manifolds.study import Claim, Curve, Key, Panel, Result, Section, Series, Sweep

PAPER: Row = {"images": (250, 500, 1000, 2000, 4000), "stops": (25, 50, 100), "filters": 40}
PRINTED_SLOPES = {3: 1.97, 5: 1.99, 25: 0.87, 50: 0.92, 100: 0.96}  # by the views, or the epochs
_LINEAR = "At the smallest m the eigensolver and the copies of the views add to the kernel's m²."


def figure_5(settings: Settings, cases: Cases) -> Section:
    announce(data := settings["data"])
    title, stops = "Two formulations", settings["stops"]
    sizes = within("images", settings["images"], len(data.load().train), fewest=3)
    runs: list[Row] = [{"method": ALGORITHM_1, "views": n} for n in (3, 5)]
    runs += [{"method": ALGORITHM_2, "stops": " ".join(map(str, stops))}]
    runs += [{"method": each} for each in REFERENCES]
    base = {"data": data, "filters": settings["filters"]}
    points = [base | run | {"images": m} for run in runs for m in sizes]

    # The label and the rows of each curve, its order of cost, and the slope that is printed.
    lines = [(f"Alg. 1, n = {x['views']}", x, 2.0, PRINTED_SLOPES[x["views"]]) for x in runs[:2]]
    for epochs in stops:
        where = {"method": ALGORITHM_2, "epochs": epochs}
        theirs = PRINTED_SLOPES[epochs] if epochs in PAPER["stops"] else 0.0
        lines.append((f"Alg. 2, {epochs} epochs", where, 1.0, theirs))
    errors, times, claims, table = [], [], [], []
    for label, where, order, theirs in lines:
        errors.append(Curve(label, Series(where, "images", "error"), fit=False))
        times.append(Curve(label, seconds := Series(where, "images", "seconds")))
        name, notes = (
            f"{title}: slope of the time, {label}",
            [f"Printed: {theirs}."] if theirs else [],
        )
        note = " ".join([*notes, _LINEAR] if order > 1 else notes)
        if data == "digits" or sizes[-1] < PAPER["images"][-1]:  # where overheads lead
            claims.append(Claim.measurement(name, seconds, kind="sharp", note=note, manifold=data))
        else:
            tolerance = max(0.15, order / 10)
            claims.append(
                Claim(name, seconds, order, tolerance, kind="sharp", note=note, manifold=data)
            )
    errors += [
        Curve(x, Series({"method": x}, "images", "error"), fit=False, guide=True)
        for x in REFERENCES
    ]
    for curve in errors:
        at = {m: curve.series.where | {"images": m} for m in sizes}
        line: Row = {"method": curve.label} | {
            f"m = {m}": Series(at[m], "images", "error") for m in sizes
        }
        table.append(line)
    panels = [
        Panel("Error", "", "images m", "error of k-NN", errors),
        Panel("Time", "", "images m", "seconds of one core", times),
    ]
    statement = (
        "Four fifths of m images vote on the rest, in a representation learned from all of them. "
        "Algorithm 1 is solved densely, and Algorithm 2 follows the author's recipe; both have 40 "
        "outputs and his bandwidth. Their times should grow like m² and like m. That is judged on "
        "data of your own at the paper's largest size, since on less the overheads lead."
    ) + smaller(**{k: (sizes if k == "images" else settings[k], v) for k, v in PAPER.items()})
    varied = "method", "views", "stops", "filters"
    sweep = Sweep("cost", cost_trial, points, settings["repeats"], same_sample=varied)
    return Section(
        "figure-5", title, "Wang Figure 5", statement, sweep, panels, claims, table=table
    )


RESULT = Result(
    "Wang, Figure 5",
    "On m images, the time of Algorithm 1 grows like m², and that of Algorithm 2 like m.",
    parts=[figure_5],
    why_fixed="it reads images",
    takes="data",
    extra="neural",
    presets={
        "smoke": {"images": (100, 150, 200), "stops": (1, 2, 3), "filters": 8, "repeats": 2},
        "quick": {"images": (250, 500, 1000), "stops": (3, 6, 12), "filters": 16, "repeats": 3},
        "full": PAPER | {"stops": (12, 25, 50), "filters": 16, "repeats": 3},
    },
    keys={
        "images": Key("numbers of images", 100, 30_000),
        "stops": Key("epochs of Algorithm 2", 1, 1000),
        "filters": Key("filters of its encoder", 1, 512),
        "repeats": Key("repeats", 2, 100),
    },
)
