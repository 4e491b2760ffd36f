"""The real command with two cheap results, whose trials obey files in the folder $TOY."""

import os
import signal
import sys
import time
from pathlib import Path

from manifolds.experiments import catalogue, command
from manifolds.study import Claim, Curve, Key, Panel, Result, Section, Series, Sweep

HOSTILE = "<b>50% a_b & c|d</b>"
SPREAD = 0.02


def trial(rng, manifold, m):
    orders = Path(os.environ["TOY"])
    with (orders / "calls").open("a") as calls:
        calls.write(f"{os.getpid()}\n")
    if m == 400:
        while (orders / "wait").exists():
            time.sleep(0.01)
        if (orders / "raise").exists():
            raise RuntimeError("as ordered")
    error = rng.lognormal(0, SPREAD) * m**-0.5
    if m == 400 and (orders / "die").exists():
        with (orders / "die").open("a") as victims:
            victims.write(f"{error}\n")
        if (orders / "die").read_text().split()[0] == str(error):  # always the same one trial
            os.kill(os.getpid(), signal.SIGKILL)
    return [{"error": error, "padding": "x" * 200}]


def plan(settings, manifolds):
    points = [{"manifold": HOSTILE, "m": m} for m in settings["m"]]
    sweep = Sweep("toy", trial, points, settings["repeats"])
    series = Series({"manifold": HOSTILE}, "m", "error")
    first = Series({"m": settings["m"][0]}, "m", "error")
    claims = [
        Claim("slope", series, -settings["rate"], 0.1, kind="sharp"),
        Claim("size", first, 0.0, 0.2, manifold=HOSTILE),
    ]
    panel = Panel(
        HOSTILE, HOSTILE, "m", "error", [Curve("error", series, references={"theory": -0.5})]
    )
    return [Section("law", "A law", "Nobody", HOSTILE, sweep, [panel], claims)]


SETTINGS = {"m": (100, 200, 400), "repeats": 6, "rate": 0.5}
KEYS = {key: Key(key, 0, 1000) for key in SETTINGS}


def results():
    more = {"presets": {"smoke": SETTINGS, "quick": SETTINGS}, "keys": KEYS}
    return {name: Result(name, "", [plan], manifolds=[HOSTILE], **more) for name in ("toy", "twin")}


if __name__ == "__main__":
    catalogue.results, catalogue.experiments = results, dict
    sys.exit(command.invoke(sys.argv[1:]))
