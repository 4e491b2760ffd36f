"""Folders of images as people keep them."""

import shutil

import numpy as np
import pytest
from image_files import write_folders
from PIL import ExifTags, Image

from manifolds.analysis.images import folders
from manifolds.analysis.images.datasets import open_images
from manifolds.analysis.trials.image_methods import draw
from manifolds.study import UsageError


def turned_by_its_tag(image, file):
    tags = Image.Exif()
    tags[ExifTags.Base.Orientation] = 6  # to be shown a quarter turn clockwise
    image.transpose(Image.Transpose.ROTATE_90).save(file, exif=tags)


def with_white_as_transparent(image, file):
    pixels = np.array(image.convert("RGBA"))
    pixels[pixels.min(axis=2) == 255] = 0
    Image.fromarray(pixels).save(file)


SAVED = {
    "larger and not square": lambda x, file: x.resize((96, 64), Image.Resampling.NEAREST).save(
        file
    ),
    "grey": lambda x, file: x.convert("L").save(file),
    "16 bits": lambda x, file: Image.fromarray(np.asarray(x)[..., 0] * np.uint16(257)).save(file),
    "a palette": lambda x, file: x.convert("L").convert("P").save(file),
    "transparent": with_white_as_transparent,
    "a rotation tag": turned_by_its_tag,
    "upper case": lambda x, file: x.save(file.with_name("IMG 1.BMP")),
    "CMYK": lambda x, file: x.convert("CMYK").save(file.with_suffix(".tif")),
}


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
def test_an_image_is_the_same_however_it_was_saved(tmp_path, save):
    write_folders(tmp_path)
    image = Image.fromarray(np.random.default_rng(0).choice(np.uint8([7, 99, 255]), (32, 32)))
    image.convert("RGB").save(file := tmp_path / "train/class 0/0.png")
    clean = open_images(tmp_path).digest
    file.unlink()
    save(image.convert("RGB"), file)
    assert open_images(tmp_path).digest == clean


def test_a_folder_gives_back_its_images_and_passes_over_stray_files(tmp_path):
    (pixels, labels), _ = write_folders(tmp_path / "cifar-10")
    for name in ".DS_Store", "train/.DS_Store", "train/notes.txt", "train/class 0/._0.png":
        (tmp_path / "cifar-10" / name).write_text("no image")
    (tmp_path / "cifar-10/train/empty").mkdir()
    images = (data := open_images(tmp_path / "cifar-10")).load()
    found = dict(zip((x.tobytes() for x in images.train), images.train_labels, strict=True))
    assert found == dict(zip((x.tobytes() for x in pixels), labels, strict=True))
    assert data == "own-images"


def test_unlabelled_images_join_the_training_ones_but_not_those_held_out(tmp_path):
    write_folders(tmp_path)
    shutil.copytree(tmp_path / "test", tmp_path / "unlabelled")
    data, rng = open_images(tmp_path), np.random.default_rng(0)
    assert len(draw(rng, data, 99, 99, "test").unlabelled) == 30 + 9
    drawn = draw(rng, data, 99, 99, "validation")
    assert len(drawn.unlabelled) == 25 + 9
    assert not {x.tobytes() for x in drawn.unlabelled} & {x.tobytes() for x in drawn.queries}


@pytest.mark.parametrize("suffix", [".png", ".jpg"])
@pytest.mark.parametrize("kept", [0, 0.05, 0.7])
def test_a_damaged_image_is_named(tmp_path, suffix, kept):
    write_folders(tmp_path)
    file = tmp_path / f"test/class 1/bad{suffix}"
    Image.fromarray(np.random.default_rng(0).integers(0, 255, (64, 64), np.uint8)).save(file)
    file.write_bytes(file.read_bytes()[: int(kept * file.stat().st_size)])
    with pytest.raises(UsageError, match=f"bad{suffix} cannot be read"):
        open_images(tmp_path)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("test", "val", "test is missing"),
        ("test/class 1", "test/Class 1", "Class 1 is a class with no training image"),
        ("train/class 0/0.png", "train/0.png", "0.png has no class"),
    ],
)
def test_a_wrong_layout_is_named(tmp_path, old, new, message):
    write_folders(tmp_path)
    (tmp_path / old).rename(tmp_path / new)
    with pytest.raises(UsageError, match=message):
        open_images(tmp_path)


def test_too_few_or_too_many_images_are_refused(tmp_path, monkeypatch):
    write_folders(tmp_path, train=19)
    with pytest.raises(UsageError, match="needs at least 20 images"):
        open_images(tmp_path)
    write_folders(tmp_path)
    monkeypatch.setattr(folders, "MOST_IMAGES", 38)
    with pytest.raises(UsageError, match="has 39 images, and the limit is 38"):
        open_images(tmp_path)
