"""Small data sets, written byte by byte to the published layouts."""

import struct

import numpy as np
from PIL import Image


def pictures(count, channels, side, classes):
    """(m, C, H, W) with no symmetry, and labels from 0 that their brightness gives away."""
    labels = np.arange(count) % classes
    noise = np.random.default_rng(count).integers(0, 20, (count, channels, side, side))
    return (noise + 230 // classes * labels[:, None, None, None]).astype(np.uint8), labels


def write_mnist(folder, train=60, test=20):
    for name, count in ("train", train), ("t10k", test):
        pixels, labels = pictures(count, 1, 28, 10)
        header = struct.pack(">4i", 2051, count, 28, 28)
        (folder / f"{name}-images-idx3-ubyte").write_bytes(header + pixels.tobytes())
        header = struct.pack(">2i", 2049, count)
        (folder / f"{name}-labels-idx1-ubyte").write_bytes(header + bytes(labels.tolist()))
    return pictures(train, 1, 28, 10), pictures(test, 1, 28, 10)


def write_stl(folder, train=12, test=6):
    for name, count in ("train", train), ("test", test), ("unlabeled", 20):
        pixels, labels = pictures(count, 3, 96, 3)
        planes = (plane.tobytes(order="F") for image in pixels for plane in image)
        (folder / f"{name}_X.bin").write_bytes(b"".join(planes))
        if name != "unlabeled":
            (folder / f"{name}_y.bin").write_bytes(bytes((labels + 1).tolist()))
    return pictures(train, 3, 96, 3), pictures(test, 3, 96, 3)


def write_imagenet(folder, train=30, test=10):
    def write(name, pixels, labels):
        rows = [np.concatenate([plane.ravel() for plane in image]) for image in pixels]
        np.savez(folder / name, data=rows, labels=labels + 1, mean=np.mean(rows, axis=0))

    parts = pictures(train, 3, 32, 10), pictures(test, 3, 32, 10)
    for i, rows in enumerate(np.array_split(np.arange(train), 10), 1):
        write(f"train_data_batch_{i}", parts[0][0][rows], parts[0][1][rows])
    write("val_data", *parts[1])
    return parts


def write_folders(folder, train=30, test=9):
    parts = {"train": pictures(train, 3, 32, 3), "test": pictures(test, 3, 32, 3)}
    for name, (pixels, labels) in parts.items():
        for place, label in enumerate(labels):
            (own := folder / name / f"class {label}").mkdir(parents=True, exist_ok=True)
            Image.fromarray(pixels[place].transpose(1, 2, 0)).save(own / f"{place}.png")
    return tuple(parts.values())
