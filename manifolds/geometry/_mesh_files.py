"""Vertices and triangles from the bytes of a mesh file."""

import re
from io import BytesIO
from pathlib import Path

import numpy as np

from manifolds._common import Array, require_extra

SUFFIXES = (".obj", ".off", ".ply", ".stl")
MAX_BYTES = 100_000_000
# The number of faces that a header promises. trimesh reads a file that ends early without a word.
_PROMISED = {".off": rb"OFF\s+\d+\s+(\d+)", ".ply": rb"element face (\d+)"}


def mesh_bytes(path: Path) -> bytes:
    if path.suffix.lower() not in SUFFIXES:
        raise ValueError(f"{path.name} is no mesh file that can be read: {', '.join(SUFFIXES)}")
    if (size := path.stat().st_size) > MAX_BYTES:
        raise ValueError(
            f"{path.name} has {size / 1e6:.0f} MB, over the limit of {MAX_BYTES / 1e6:.0f} MB for "
            "a mesh; simplify it"
        )
    return path.read_bytes()


def parse_mesh(name: str, content: bytes) -> tuple[Array, np.ndarray]:
    """Polygons become fans of triangles, and all the file's objects one mesh."""
    require_extra("Mesh", "mesh", ImportError)
    import trimesh

    suffix = Path(name).suffix.lower()
    if suffix in (".obj", ".off"):  # trimesh skips a line that has a tab or an indent
        lines = content.decode("utf-8-sig", "replace").splitlines()
        words = "\n".join(" ".join(line.partition("#")[0].split()) for line in lines)
        content = words.encode()
    try:
        with np.errstate(all="ignore"):
            mesh = trimesh.load_mesh(
                BytesIO(content), file_type=suffix[1:], process=False, skip_materials=True
            )
    except Exception as error:  # its parsers raise whatever the damage leads to
        raise ValueError(f"it is damaged, or no {suffix[1:].upper()} file ({error})") from error
    header = suffix in _PROMISED and re.search(_PROMISED[suffix], content)
    if header and len(mesh.faces) < int(header[1]):
        raise ValueError(f"it ends early, with {len(mesh.faces)} of {int(header[1])} faces")
    return np.array(mesh.vertices), np.array(mesh.faces)
