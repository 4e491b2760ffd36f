import gzip
import pickle

import numpy as np
import pytest
from image_files import write_imagenet, write_mnist, write_stl

from manifolds.analysis.images import datasets
from manifolds.analysis.images.datasets import open_images
from manifolds.study import UsageError

WRITERS = {"idx-images": write_mnist, "stl-10": write_stl, "imagenet32": write_imagenet}


@pytest.mark.parametrize("name", WRITERS)
def test_each_layout_gives_back_its_images(tmp_path, name):
    train, test = WRITERS[name](tmp_path)
    images = (data := open_images(tmp_path)).load()
    found = images.train, images.train_labels, images.test, images.test_labels
    assert data == name and all(map(np.array_equal, found, (*train, *test)))
    assert len(images.unlabelled) == (20 if name == "stl-10" else len(images.train))


def test_gzipped_and_renamed_files_are_the_same_data(tmp_path):
    write_mnist(tmp_path)
    digest, (first, second, *_) = open_images(tmp_path).digest, sorted(tmp_path.iterdir())
    first.with_name(f"{first.name}.gz").write_bytes(gzip.compress(first.read_bytes()))
    first.unlink()
    first.mkdir()  # as some unpackers leave
    second.rename(second.with_name(second.name.replace("-idx", ".idx")))
    assert open_images(tmp_path).digest == digest


@pytest.mark.parametrize("write", WRITERS.values())
def test_each_missing_or_truncated_file_is_named(tmp_path, write):
    write(tmp_path)
    for file in list(tmp_path.iterdir()):
        whole = file.read_bytes()
        for length in 0, 5, len(whole) - 1:
            file.write_bytes(whole[:length])
            with pytest.raises(UsageError, match=f"{file.name}.* truncated"):
                open_images(tmp_path)
        file.unlink()
        with pytest.raises(UsageError, match=f"{file.name} is missing"):
            open_images(tmp_path)
        file.write_bytes(whole)


def test_a_truncated_gzip_is_named(tmp_path):
    write_mnist(tmp_path)
    file = tmp_path / "train-images-idx3-ubyte"
    file.with_name(f"{file.name}.gz").write_bytes(gzip.compress(file.read_bytes())[:-100])
    file.unlink()
    with pytest.raises(UsageError, match=r"idx3-ubyte\.gz is truncated"):
        open_images(tmp_path)


def test_a_folder_must_hold_one_data_set(tmp_path):
    with pytest.raises(UsageError, match="holds none: MNIST's train-images"):
        open_images(tmp_path)
    write_mnist(tmp_path), write_stl(tmp_path)
    with pytest.raises(UsageError, match="holds idx-images and stl-10"):
        open_images(tmp_path)
    with pytest.raises(UsageError, match="takes a folder"):
        open_images(tmp_path / "train_X.bin")


def test_labels_from_zero_are_refused_where_they_run_from_one(tmp_path):
    write_stl(tmp_path)
    (tmp_path / "test_y.bin").write_bytes(bytes(6))
    with pytest.raises(UsageError, match=r"test_y\.bin has labels outside 1 to 10"):
        open_images(tmp_path)


def test_a_worker_refuses_images_that_have_changed(tmp_path):
    write_mnist(tmp_path)
    sent = pickle.dumps(open_images(tmp_path))
    write_mnist(tmp_path, test=21)
    datasets._read.cache_clear()
    with pytest.raises(ValueError, match="not those that the run began with"):
        pickle.loads(sent).load()
