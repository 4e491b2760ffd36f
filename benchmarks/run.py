"""Every target, as a ratio within one run: run.py PEERS_PYTHON [kernel fit scale sweep auto]."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import Any

HERE, PATIENCE = Path(__file__).parent, 120  # seconds for a peer
SPHERE = [2] * 3 + [6] * 5 + [12] * 7


def measure(script: str, *words: object) -> dict[str, Any] | None:
    """None, with the reason printed, for a peer that does not install or finish."""
    foreign = str(words[0]).startswith(("datafold", "pydiffmap"))
    command = [sys.argv[1] if foreign else sys.executable, HERE / script, *map(str, words)]
    try:
        done = subprocess.run(command, capture_output=True, timeout=PATIENCE if foreign else None)
    except subprocess.TimeoutExpired:
        reason = f"stopped after {PATIENCE} s"
    except FileNotFoundError:
        reason = "not installed"
    else:
        if done.returncode == 0:
            return json.loads(done.stdout.splitlines()[-1])
        reason = " ".join(
            [f"exit status {done.returncode}", *done.stderr.decode().splitlines()[-1:]]
        )
    if not foreign:
        sys.exit(f"{script} {words}: {reason}")
    print(f"  {words[0]}: {reason}")
    return None


def fit(method: str, m: int, reference: dict[str, Any] | None = None) -> Any:
    if found := measure("fit.py", method, m, 0):
        line = f"  {method}, m = {m:,}: {found['s']:.2f} s, {found['GB']:.2f} GB"
        line += f", after {found['first']:.1f} s for imports, compilation and a small fit"
        if reference and method != "scikit-learn":
            line += f"; eigenvalues differ by {max(errors(found, reference['values'])):.0e}"
        print(line)
    return found


def errors(found: dict[str, Any], truth: list[float]) -> list[float]:
    return [abs(x / y - 1) for x, y in zip(sorted(found["values"]), truth, strict=True)]


def row(work: str, value: float, least: float = 0, most: float = float("inf")) -> None:
    target = f"at least {least:g}" if least else f"at most {most:g}"
    print(f"{work}: {value:.2f}; target {target}: {'met' if least <= value <= most else 'MISSED'}")


def kernel() -> None:
    for m, n, ambient, target in ((3000, 5, 4, 8), (2000, 5, 784, 2)):
        found: Any = measure("kernel.py", m, n, ambient)
        print("  " + "; ".join(f"{name}: {value:.3g}" for name, value in found.items()))
        ratio = min(found["SciPy"], found["scikit-learn"]) / found["ours"]
        row(f"Kernel, m = {m}, n = {n}, D = {ambient}, times as fast", ratio, target)


def peers() -> None:
    ours = fit("ours", 10**4)
    others = [fit(name, 10**4, ours) for name in ("scikit-learn", "datafold", "pydiffmap")]
    row("Fit, 10⁴ points, times as fast", min(x["s"] for x in others if x) / ours["s"], 5)


def scale() -> None:
    ours = fit("ours", 20_000)
    dense, tenth, whole = (
        fit("NumPy and ARPACK", 20_000, ours),
        *(fit("ours", 10**k) for k in (5, 6)),
    )
    row("Fit, 2·10⁴ points, times as fast", dense["s"] / ours["s"], 12)
    row("Fit, 10⁶ points, over that dense fit", whole["s"] / dense["s"], most=2)
    row("Fit, 10⁶ points, GB", whole["GB"], most=4)
    row("Ten times the samples, times as long", whole["s"] / tenth["s"], most=12)


def sweep() -> None:
    seconds, program = [], Path(sys.executable).with_name("manifold-lab")
    for jobs in (1, 2):
        with tempfile.TemporaryDirectory() as folder:
            command = [program, "run", "eigenvalues", "--jobs", str(jobs), "--out", folder]
            start, single = time.perf_counter(), os.environ | {"OMP_NUM_THREADS": "1"}
            subprocess.run(command, env=single, stdout=subprocess.DEVNULL, check=True)
            seconds.append(time.perf_counter() - start)
        print(f"  run eigenvalues --jobs {jobs}: {seconds[-1]:.1f} s")
    row("Sweep, two jobs, times as fast", seconds[0] / seconds[1], 1.7)


def auto() -> None:
    """Medians over ten seeds on 4,000 points, each tool choosing its own bandwidth."""
    medians = {}
    own = ("ours, auto, debiased", "ours, debiased", "ours, auto")
    for method in (*own, "datafold, auto", "pydiffmap, auto"):
        if first := measure("fit.py", method, 4000, 0):
            runs: Any = [first, *(measure("fit.py", method, 4000, seed) for seed in range(1, 10))]
            error = median(100 * sum(errors(each, SPHERE)) / len(SPHERE) for each in runs)
            medians[method] = error, median(each["s"] for each in runs)
            print(f"  {method}: {error:.1f}% in {medians[method][1]:.2f} s")
    row("Automatic bandwidth, error in %", medians[own[0]][0], most=2)
    row("Automatic bandwidth, over one fit", medians[own[0]][1] / medians[own[1]][1], most=4)


if __name__ == "__main__":
    sys.stdout.reconfigure(line_buffering=True)
    parts = {"kernel": kernel, "fit": peers, "scale": scale, "sweep": sweep, "auto": auto}
    for name in sys.argv[2:] or parts:
        parts[name]()
