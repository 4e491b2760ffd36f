"""Every speed target, as a ratio within one run. The figures go to results/benchmarks.json."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from cpuinfo import get_cpu_info
from joblib import cpu_count
from methods import METHODS

HERE, PATIENCE = Path(__file__).parent, 300  # seconds for a peer
STORED = HERE.parent / "results/benchmarks.json"

Figures = dict[str, Any]


def measure(python: Path | str, script: str, *words: object) -> Figures:
    """With a `failure` in place of the figures, if it does not install or finish."""
    command = [python, HERE / script, *map(str, words)]
    try:
        done = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE)
    except subprocess.TimeoutExpired:
        return {"failure": f"stopped after {PATIENCE} s"}
    except FileNotFoundError:
        return {"failure": "not installed"}
    if done.returncode:
        return {"failure": " ".join(done.stderr.splitlines()[-1:])}
    return json.loads(done.stdout.splitlines()[-1])


@cache
def fit(method: str, m: int, *data: Path | str) -> Figures:
    place = METHODS[method][0]
    python = Path(sys.prefix, f"peers-{place}/bin/python") if place else sys.executable
    return {"name": method, "m": m} | measure(python, "fit.py", method, m, *data)


def row(work: str, ours: Figures, other: Figures, most: float | None = None) -> Figures:
    """`most` is the target for our time over the other's."""
    failed = "failure" in ours or "failure" in other
    ratio = None if failed else ours["seconds"] / other["seconds"]
    return {"work": work, "ours": ours, "other": other, "ratio": ratio, "most": most}


def kernel(_: Path | None) -> Iterator[Figures]:
    for m, n, ambient, most in ((3000, 5, 4, 1 / 8), (2000, 5, 784, 1 / 2)):
        found = measure(sys.executable, "kernel.py", m, n, ambient)
        ours = {"name": "ours", "seconds": found["ours"]}
        for suffix, target in (("", most), (", half", None)):
            peer = min((f"{each}{suffix}" for each in ("SciPy", "scikit-learn")), key=found.get)
            work = f"The kernel of {m:,} samples of {n} views in {ambient} coordinates"
            yield row(work, ours, {"name": peer, "seconds": found[peer]}, target)


def wide(_: Path | None) -> Iterator[Figures]:
    ours = "ours, t = 0.04"
    for peer in ("scikit-learn, full kernel", "datafold", "pydiffmap"):
        yield row("10,000 points", fit(ours, 10**4), fit(peer, 10**4), 1 / 5)
    dense = fit("NumPy and ARPACK", 20_000)
    yield row("20,000 points", fit(ours, 20_000), dense, 1 / 12)
    yield row("10⁶ points, beside 20,000", fit(ours, 10**6), dense, 2)
    yield row("10⁶ points, beside 10⁵", fit(ours, 10**6), fit(ours, 10**5), 12)


def untuned(mnist: Path | None) -> Iterator[Figures]:
    ours, multigrid = "ours, default", "scikit-learn, multigrid"
    yield row("4,000 points", fit(ours, 4000), fit("robust-laplacian", 4000), 2)
    for name in ("datafold, untuned", "pydiffmap, untuned", "ours, the papers', untuned"):
        yield row("4,000 points", fit(ours, 4000), fit(name, 4000))
    yield row("50,000 points", fit(ours, 50_000), fit(multigrid, 50_000), 2)
    cube, square = (fit(ours, 50_000, each) for each in ("cube", "square"))
    yield row("50,000 points in a cube, beside a square", cube, square, 5)
    yield row("10⁶ points, beside 10⁵", fit(ours, 10**6), fit(ours, 10**5))
    for peer in (multigrid, "scanpy") if mnist else ():
        yield row("60,000 MNIST images", fit(ours, 60_000, mnist), fit(peer, 60_000, mnist))


def graphs(mnist: Path | None) -> Iterator[Figures]:
    peer, adaptive = "scikit-learn, multigrid", "ours, adaptive"
    for ours, most in (("ours, t = 0.001", 3), ("ours, the papers', untuned", 3), (adaptive, 1)):
        yield row("50,000 points", fit(ours, 50_000), fit(peer, 50_000), most)
    yield row("10⁶ points, beside 10⁵", fit(adaptive, 10**6), fit(adaptive, 10**5), 13)
    pairs = (adaptive, peer), (adaptive, "scanpy"), (f"{adaptive}, after PCA", "scanpy")
    for pair in pairs if mnist else ():
        yield row("60,000 MNIST images", *(fit(each, 60_000, mnist) for each in pair), most=1)


def profiles(_: Path | None) -> Iterator[Figures]:
    pair = (fit(each, 32_768) for each in ("ours, k-NN graph", "SciPy and ARPACK"))
    yield row("32,768 points, k = 1,023", *pair, most=1)
    pair = (fit("ours, Epanechnikov", m) for m in (400_000, 40_000))
    yield row("400,000 points, beside 40,000", *pair)


def sweep(_: Path | None) -> Iterator[Figures]:
    runs, program = [], Path(sys.executable).with_name("manifold-lab")
    for jobs in (2, 1):
        with tempfile.TemporaryDirectory() as folder:
            command = [program, "run", "eigenvalues", "--jobs", str(jobs), "--out", folder]
            start, single = time.perf_counter(), os.environ | {"OMP_NUM_THREADS": "1"}
            subprocess.run(command, env=single, stdout=subprocess.DEVNULL, check=True)
        runs.append({"name": f"ours, --jobs {jobs}", "seconds": time.perf_counter() - start})
    yield row("manifold-lab run eigenvalues", *runs, 1 / 1.7)


PARTS = {each.__name__: each for each in (untuned, graphs, profiles, wide, kernel, sweep)}


def main() -> None:
    """Parts that are not asked for are kept, if they were measured on the same kind of machine."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"by default all: {' '.join(PARTS)}")
    parser.add_argument("--data", type=Path, help="a folder with MNIST's gzipped training files")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"there is no part {unknown.pop()}")
    machine = {"processor": get_cpu_info()["brand_raw"], "cores": cpu_count()}
    old = json.loads(STORED.read_text("utf-8")) if STORED.exists() else {}
    stored = old if old.get("machine") == machine else {"machine": machine, "parts": {}}
    for name in options.parts or PARTS:
        rows = stored["parts"][name] = []
        for each in PARTS[name](options.data):
            rows.append(
                json.loads(json.dumps(each), parse_float=lambda x: float(f"{float(x):.3g}"))
            )
            print(json.dumps(rows[-1], ensure_ascii=False), flush=True)
        STORED.write_text(json.dumps(stored, indent=1, ensure_ascii=False) + "\n", "utf-8")


if __name__ == "__main__":
    main()
