"""Images as people keep them: `train/CLASS/`, `test/CLASS/` and perhaps `unlabelled/`."""

import warnings
from hashlib import sha256
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from manifolds.study import UsageError

SIDE = 32  # in pixels, as in ImageNet32
MOST_IMAGES = 500_000  # which take 1.5 GB in each process
FEWEST_TRAINING = 20
# Pillow does not read the last ones. They are listed so that they are refused, and not passed over.
_SUFFIXES = "jpg jpeg jpe jfif png bmp gif tif tiff webp avif ppm pgm pbm heic heif jxl"
_FORMATS = ("JPEG", "PNG", "BMP", "GIF", "TIFF", "WEBP", "AVIF", "PPM")


def read_folders(folder: Path) -> tuple[np.ndarray, ...]:
    """The training images, their labels, the same of the test images, and the unlabelled ones."""
    train, test = _by_class(folder / "train"), _by_class(folder / "test")
    others = [x for name in ("unlabelled", "unlabeled") for x in _image_files(folder / name)]
    classes = sorted(set(train.values()))
    if strange := set(test.values()) - set(classes):
        raise UsageError(
            f"{folder / 'test' / min(strange)} is a class with no training image; those of "
            f"{folder / 'train'} are {', '.join(classes)}"
        )
    if len(classes) < 2 or len(train) < FEWEST_TRAINING:
        raise UsageError(
            f"{folder / 'train'} needs at least {FEWEST_TRAINING} images in 2 classes, and has "
            f"{len(train)} in {len(classes)}"
        )
    if (count := len(train) + len(test) + len(others)) > MOST_IMAGES:
        raise UsageError(f"{folder} has {count:,} images, and the limit is {MOST_IMAGES:,}")
    codes = {name: code for code, name in enumerate(classes)}
    labelled = (_read({file: codes[name] for file, name in x.items()}) for x in (train, test))
    return *next(labelled), *next(labelled), _read(dict.fromkeys(others, 0))[0]


def _by_class(folder: Path) -> dict[Path, str]:
    """Each file, with the name of its class."""
    if not (files := _image_files(folder)):
        raise UsageError(f"{folder} is missing, or has no images; it needs a folder for each class")
    if loose := [file for file in files if file.parent == folder]:
        raise UsageError(f"{loose[0]} has no class; move it into the folder of its class")
    return {file: file.relative_to(folder).parts[0] for file in files}


def _image_files(folder: Path) -> list[Path]:
    """At any depth, and through links. What is hidden is a system's own, like `._a.jpg`."""
    found = []
    for entry in sorted(folder.glob("[!.]*")):
        if entry.is_dir():
            found += _image_files(entry)
        elif entry.suffix[1:].lower() in _SUFFIXES.split():
            found.append(entry)
    return found


def _read(labels: dict[Path, int]) -> tuple[np.ndarray, np.ndarray]:
    """In the order of their hashes. So no file's name matters, and the classes are mixed, as a
    validation split needs."""
    pairs = [(_pixels(file), label) for file, label in labels.items()]
    pairs.sort(key=lambda pair: (sha256(pair[0].data).digest(), pair[1]))
    images = np.array([image for image, _ in pairs], np.uint8).reshape(-1, SIDE, SIDE, 3)
    return images.transpose(0, 3, 1, 2), np.array([label for _, label in pairs], np.int64)


def _pixels(file: Path) -> np.ndarray:
    """Upright, on white, and averaged down to a square, as ImageNet32's were."""
    Image.init()
    try:
        # Pillow warns of large photographs and of odd tags, and raises for what it cannot decode.
        with (
            warnings.catch_warnings(action="ignore"),
            Image.open(file, formats=[x for x in _FORMATS if x in Image.OPEN]) as stored,
        ):
            stored.draft(None, (8 * SIDE, 8 * SIDE))  # a large JPEG decodes far faster so
            image = _in_bytes(ImageOps.exif_transpose(stored)).convert("RGBA")
    except (OSError, ValueError, SyntaxError, EOFError, Image.DecompressionBombError) as error:
        raise UsageError(f"{file} cannot be read as an image: {error}") from error
    shown = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB")
    return np.asarray(shown.resize((SIDE, SIDE), Image.Resampling.BOX))


def _in_bytes(image: Image.Image) -> Image.Image:
    """Pillow's own conversion would clip deeper greys to white."""
    if image.mode in ("I", "F"):
        raise ValueError("its pixels have no fixed range; save it with 8 bits a channel")
    if image.mode.startswith("I;16"):
        return Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    return image
