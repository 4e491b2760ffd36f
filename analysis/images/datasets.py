"""Image data sets in their published layouts or in folders, and scikit-learn's digits."""

import gzip
import math
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from hashlib import sha256
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from manifolds.analysis.images.folders import read_folders
from manifolds.study import Source, UsageError

# By the digests of their images and labels. A folder's name or its classes' would prove nothing.
KNOWN = {"1e35582d42a90940": "mnist", "1cbb1b78fb675495": "cifar-10"}
_DIGITS_TESTED = 500
_IDX = "train-images-idx3", "train-labels-idx1", "t10k-images-idx3", "t10k-labels-idx1"


@dataclass(frozen=True)
class Images:
    """Bytes (m, C, H, W), with labels from 0. In most data sets `unlabelled` is `train` itself. If
    it has those among others, they come last."""

    train: np.ndarray
    train_labels: np.ndarray
    test: np.ndarray
    test_labels: np.ndarray
    unlabelled: np.ndarray

    @property
    def shape(self) -> tuple[int, ...]:
        return self.train.shape[1:]

    def digest(self) -> str:
        found = sha256()
        for array in {id(each): each for each in vars(self).values()}.values():
            for start in range(0, len(array), 10_000):
                found.update(array[start : start + 10_000].tobytes())
        return found.hexdigest()[:16]


class DataSet(Source):
    """In rows and reports it is its name. A worker reads the images from `folder` itself."""

    folder: Path | None
    digest: str

    def content(self) -> str:
        return self.digest

    def load(self) -> Images:
        _, images, digest = _read(self.folder)
        if digest != self.digest:
            raise ValueError(f"the images in {self.folder} are not those that the run began with")
        return images


def open_images(folder: Path | None) -> DataSet:
    """It reads every file, so that a bad one is named before any trial."""
    folder = folder and folder.expanduser().absolute()
    _read.cache_clear()
    name, _, digest = _read(folder)
    data = DataSet(KNOWN.get(digest, name))
    data.folder, data.digest = folder, digest
    return data


@lru_cache(maxsize=1)
def _read(folder: Path | None) -> tuple[str, Images, str]:
    if folder is None:
        return "digits", (images := _digits()), images.digest()
    if not folder.is_dir():
        raise UsageError(f"--data takes a folder, and {folder} is none")
    layouts: dict[str, tuple[str, Callable[[Path], Images]]] = {
        "idx-images": ("t*idx[13]-ubyte*", _mnist),
        "stl-10": ("*_[Xy].bin", _stl),
        "imagenet32": ("*_data*.npz", _imagenet),
        "own-images": ("train/*", _in_folders),
    }
    found = [name for name, (pattern, _) in layouts.items() if any(folder.glob(pattern))]
    if len(found) != 1:
        raise UsageError(
            f"{folder} must hold one data set, and holds {' and '.join(found) or 'none'}: MNIST's "
            "train-images-idx3-ubyte, STL-10's train_X.bin or ImageNet32's val_data.npz, with the "
            "files that go with it, or your own images in train/CLASS/ and test/CLASS/"
        )
    return found[0], (images := layouts[found[0]][1](folder)), images.digest()


def _digits() -> Images:
    from sklearn.datasets import load_digits

    digits = load_digits()
    pixels = np.round(digits.images[:, None] * 255 / 16).astype(np.uint8)
    (train, test), labels = (np.split(x, [-_DIGITS_TESTED]) for x in (pixels, digits.target))
    return Images(train, labels[0], test, labels[1], train)


def _in_folders(folder: Path) -> Images:
    train, train_labels, test, test_labels, others = read_folders(folder)
    unlabelled = np.concatenate([others, train]) if len(others) else train
    return Images(train, train_labels, test, test_labels, unlabelled)


def _mnist(folder: Path) -> Images:
    parts, files = [], []
    for name in _IDX:
        # Some unpackers turn the dash before "idx" into a dot.
        stems = f"{name}-ubyte", f"{name.replace('-idx', '.idx')}-ubyte"
        names = [folder / f"{stem}{suffix}" for stem in stems for suffix in ("", ".gz")]
        files.append(next((each for each in names if each.is_file()), names[0]))
        parts.append(_idx(files[-1], int(name[-1])))
    train, test = parts[0][:, None], parts[2][:, None]
    if train.shape[1:] != test.shape[1:]:
        raise UsageError(f"{files[0]} and {files[2]} hold images of different sizes")
    labels = [_labels(files[i + 1], parts[i + 1], len(parts[i]), range(256)) for i in (0, 2)]
    return Images(train, labels[0], test, labels[1], train)


def _idx(file: Path, axes: int) -> np.ndarray:
    """Two zero bytes, 8 for unsigned bytes, the number of axes, and their big-endian lengths."""
    with _reading(file):
        content = file.read_bytes()
        content = gzip.decompress(content) if file.suffix == ".gz" else content
        if content[:4] != bytes([0, 0, 8, axes]):
            raise ValueError(f"it does not begin as an IDX file of {axes}-dimensional bytes")
        shape = np.frombuffer(content, ">u4", axes, offset=4).tolist()
        values = np.frombuffer(content, np.uint8, offset=4 + 4 * axes)
        if len(values) != math.prod(shape) or not len(values):
            raise ValueError(f"it has {len(values):,} of {math.prod(shape):,} values")
        return values.reshape(shape)


def _stl(folder: Path) -> Images:
    """Each image is three planes of 96 × 96, column by column. The files are mapped, not read."""

    def images(name: str) -> np.ndarray:
        with _reading(file := folder / f"{name}_X.bin"):
            if not (size := file.stat().st_size) or size % (3 * 96 * 96):
                raise ValueError(f"its {size:,} bytes are not whole images of 3 × 96 × 96")
            return np.memmap(file, np.uint8, "r").reshape(-1, 3, 96, 96).swapaxes(2, 3)

    def labelled(name: str) -> tuple[np.ndarray, np.ndarray]:
        pixels = images(name)
        with _reading(file := folder / f"{name}_y.bin"):
            labels = np.fromfile(file, np.uint8)
        return pixels, _labels(file, labels, len(pixels), range(1, 11))

    return Images(*labelled("train"), *labelled("test"), images("unlabeled"))


def _imagenet(folder: Path) -> Images:
    """In `data` a row is three planes of 32 × 32, row by row. `labels` run from 1."""

    def batch(name: str) -> tuple[np.ndarray, np.ndarray]:
        with _reading(file := folder / f"{name}.npz"), np.load(file) as stored:
            pixels, labels = stored["data"], stored["labels"]
            if pixels.dtype != np.uint8 or pixels.shape[1:] != (3 * 32 * 32,) or not len(pixels):
                raise ValueError(f"its data is {pixels.dtype} {pixels.shape}, not uint8 (m, 3072)")
        return pixels.reshape(-1, 3, 32, 32), _labels(file, labels, len(pixels), range(1, 1001))

    test, batches = batch("val_data"), [batch(f"train_data_batch_{i}") for i in range(1, 11)]
    train, labels = map(np.concatenate, zip(*batches, strict=True))
    return Images(train, labels, *test, train)


def _labels(file: Path, labels: np.ndarray, count: int, valid: range) -> np.ndarray:
    if labels.shape != (count,):
        raise UsageError(
            f"{file} has {labels.size:,} labels for {count:,} images; one is truncated"
        )
    if not np.isin(labels, valid).all():
        raise UsageError(f"{file} has labels outside {valid[0]} to {valid[-1]}")
    return labels.astype(np.int64) - valid[0]


@contextmanager
def _reading(file: Path) -> Iterator[None]:
    if not file.is_file():
        raise UsageError(f"{file} is missing")
    try:
        yield
    except (OSError, EOFError, ValueError, KeyError, BadZipFile, zlib.error) as error:
        raise UsageError(f"{file} is truncated or damaged: {error}") from error
