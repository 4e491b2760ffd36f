"""One method on one kind of data, in a process of its own: fit.py METHOD M [DATA].

DATA is "square", "cube" or a folder of MNIST, and by default the sphere. It prints its time, peak
memory and error as JSON. A small fit comes first, so that imports and compilation are timed apart.
Then it fits up to nine draws, as many as start within ten seconds.
"""

import gzip
import json
import resource
import sys
import time
import warnings
from itertools import combinations_with_replacement, product
from pathlib import Path

import numpy as np
from methods import METHODS, Found

EIGENVALUES = [2] * 3 + [6] * 5 + [12] * 7


class Sphere:
    """The first 15 modes of S² span the polynomials of degree three or less."""

    count = 15

    def draw(self, m: int, seed: int) -> np.ndarray:
        points = np.random.default_rng(seed).normal(size=(m, 3))
        return points / np.linalg.norm(points, axis=1, keepdims=True)

    def errors(self, points: np.ndarray, found: Found) -> dict[str, float]:
        """The eigenvalues' mean relative error, and the modes' part outside their true span."""
        values, modes = found[0], np.real(found[1][:20_000])
        factors = combinations_with_replacement(np.c_[points[:20_000], 1 + 0 * modes[:, 0]].T, 3)
        span = np.column_stack([x * y * z for x, y, z in factors])
        modes = modes / np.linalg.norm(modes, axis=0)
        outside = modes - span @ np.linalg.lstsq(span, modes, rcond=None)[0]
        errors = {"modes": np.linalg.norm(outside) / np.sqrt(self.count)}
        if values is not None:
            errors["eigenvalues"] = np.mean(np.abs(np.sort(np.real(values)) / EIGENVALUES - 1))
        return errors


class Box:
    """The unit square or cube, whose modes are products of cosines."""

    count = 15

    def __init__(self, dimension: int) -> None:
        self.waves = np.array(list(product(range(5), repeat=dimension)))

    def draw(self, m: int, seed: int) -> np.ndarray:
        return np.random.default_rng(seed).random((m, self.waves.shape[1]))

    def errors(self, points: np.ndarray, found: Found) -> dict[str, float]:
        truth = np.pi**2 * np.sort(np.sum(self.waves**2, axis=1))[1 : self.count + 1]
        return {"eigenvalues": np.mean(np.abs(found[0] / truth - 1))}


class Digits:
    count = 10

    def __init__(self, folder: Path) -> None:
        def read(name: str, header: int) -> np.ndarray:
            return np.frombuffer(gzip.decompress((folder / name).read_bytes()), "u1", offset=header)

        self.images = read("train-images-idx3-ubyte.gz", 16).reshape(-1, 784)
        self.labels = read("train-labels-idx1-ubyte.gz", 8)

    def draw(self, m: int, seed: int) -> np.ndarray:
        return self.images[:m] / 255

    def errors(self, points: np.ndarray, found: Found) -> dict[str, float]:
        """Of a vote of ten neighbours, in five folds."""
        from sklearn.model_selection import cross_val_score
        from sklearn.neighbors import KNeighborsClassifier

        scores = cross_val_score(KNeighborsClassifier(10), found[1], self.labels[: len(points)])
        return {"labels": 1 - scores.mean()}


def measured(name: str, m: int, data: Sphere | Box | Digits) -> dict[str, float]:
    method, start = METHODS[name][1], time.perf_counter()
    is_dense = name == "NumPy and ARPACK"  # for the rest, enough to take the large fit's path
    method(data.draw(12_000 if m > 10_000 and not is_dense else min(m, 4100), 0), data.count)
    first, runs = time.perf_counter() - start, []
    while len(runs) < 9 and sum(run["seconds"] for run in runs) < 10:
        points, start = data.draw(m, len(runs)), time.perf_counter()
        found = method(points, data.count)
        runs.append({"seconds": time.perf_counter() - start, **data.errors(points, found)})
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    medians = {key: float(np.median([run[key] for run in runs])) for key in runs[0]}
    gigabytes = peak / (1e9 if sys.platform == "darwin" else 1e9 / 1024)
    return medians | {"gigabytes": gigabytes, "first fit": first, "draws": len(runs)}


if __name__ == "__main__":
    warnings.simplefilter("ignore")  # the small fit may be too sparse for its bandwidth
    method, size, data = [*sys.argv[1:], "sphere"][:3]
    shapes = {"sphere": Sphere(), "square": Box(2), "cube": Box(3)}
    print(json.dumps(measured(method, int(size), shapes.get(data) or Digits(Path(data)))))
