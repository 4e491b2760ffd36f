"""Vertices and triangles from the bytes of a mesh file."""

import re
from io import BytesIO
from pathlib import Path

import numpy as np

from manifolds._common import Array, require_extra
from manifolds.geometry._mesh_surface import check_face_count

SUFFIXES = (".obj", ".off", ".ply", ".stl")
MAX_BYTES = 100_000_000
_HEADER_BYTES = 4096
# The numbers of vertices and of faces, a line for each, that the header of a text file promises.
# trimesh reads one that ends early without a word.
_HEADERS = {
    ".off": rb"OFF\s+(\d+) (\d+)[^\n]*",
    ".ply": rb"format ascii.*?element vertex (\d+).*?element face (\d+).*?end_header",
}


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
    if suffix == ".obj":  # a large text is slow to parse, so its faces are counted first
        check_face_count(content.count(b"\nf "))
    elif counts := re.search(rb"OFF\s+\d+\s+(\d+)|element face (\d+)", content[:_HEADER_BYTES]):
        check_face_count(int(counts[1] or counts[2]))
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
    if suffix in _HEADERS and (header := re.search(_HEADERS[suffix], content, re.DOTALL)):
        vertices, faces = int(header[1]), int(header[2])
        found = len(re.findall(rb"\S[^\r\n]*", content[header.end() :])) - vertices
        if found < faces:
            raise ValueError(f"it ends early, with {max(found, 0)} of {faces} faces")
    return np.array(mesh.vertices), np.array(mesh.faces)
