"""The polygons in the bytes of a mesh file.

No one library keeps the vertices' order in every format, so each format has its own. They pass
over some damage in silence, and what is checked here is that damage.
"""

import re
from codecs import BOM_UTF8
from dataclasses import replace
from io import BytesIO, TextIOWrapper
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from manifolds._common import Array, require_extra
from manifolds.geometry._meshes.polygons import Polygons, check_face_count

MAX_BYTES = 100_000_000
CUT_SHORT = "it ends in mid-line, and may be cut short; if it is whole, add a line break at its end"
_NUMBER, _CORNER = r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", r"[-+]?0*[1-9]\d*(/-?\d*){0,2}"
_BAD_OBJ_LINE = re.compile(
    rf"^[ \t]*(v(?!([ \t]+{_NUMBER}){{3}}(?!\S))|f(?!([ \t]+{_CORNER}){{3,}}[ \t]*$))(?!\S).*", re.M
)
_PLY_HEADER_LINE = re.compile(rb"^(?:ply|format|element|property)\b.*", re.M)
_PLY_LOOKS = ("nx", "ny", "nz", "s", "t", "u", "v", "texture_u", "texture_v")
_STL_HEADER, _STL_FACE = 84, 50  # bytes


class Parsed(NamedTuple):
    """If the file `may_go_on`, it could be the start of a longer one. Then only a surface that is
    closed is surely the whole."""

    polygons: Polygons
    may_go_on: bool = False


def mesh_bytes(path: Path) -> bytes:
    if path.suffix.lower() not in SUFFIXES:
        raise ValueError(f"{path.name} is no mesh file that can be read: {', '.join(SUFFIXES)}")
    if (size := path.stat().st_size) > MAX_BYTES:
        raise ValueError(
            f"{path.name} has {size / 1e6:.0f} MB, over the limit of {MAX_BYTES / 1e6:.0f} MB for "
            "a mesh; simplify it"
        )
    return path.read_bytes()


def parse_mesh(name: str, content: bytes) -> Parsed:
    """All the file's objects, as one mesh."""
    require_extra("Mesh", "mesh", ImportError)
    if not content.strip():
        raise ValueError("it is empty")
    return _READERS[Path(name).suffix.lower()](content)


def _obj(content: bytes) -> Parsed:
    from tinyobjloader import ObjReader, ObjReaderConfig

    text = _text(content).replace("\\\n", " ")
    last = text.rpartition("\n")[2].split()
    if bad := _BAD_OBJ_LINE.search(text):  # the library takes such a word for 0, or skips the face
        if bad.end() == len(text):
            raise ValueError(f"it ends early, in the line {bad[0][:60]!r}")
        wanted = "three numbers, none NaN" if bad[1] == "v" else "three or more indices, from 1 on"
        raise ValueError(f"it is damaged: the line {bad[0][:60]!r} must have {wanted}")
    reader, config = ObjReader(), ObjReaderConfig()
    config.triangulate = False
    if not reader.ParseFromString(text, "", config):
        raise ValueError(f"it is damaged: {reader.Error().strip()}")
    if last[:1] in (["v"], ["vt"], ["vn"]):
        raise ValueError(CUT_SHORT)
    given, meshes = reader.GetAttrib(), [each.mesh for each in reader.GetShapes()]
    vertices, textures, normals = (
        np.array([index for mesh in meshes for index in getattr(mesh, f"{kind}_indices")()], int)
        for kind in ("vertex", "texcoord", "normal")
    )
    points = np.reshape(given.vertices, (-1, 3))
    if vertices.max(initial=-1) >= len(points):
        raise ValueError(f"it is damaged: a face has vertex {vertices.max() + 1} of {len(points)}")
    sizes = [size for mesh in meshes for size in mesh.num_face_vertices]
    polygons = Polygons.from_corners(points, vertices, sizes)
    looks = _looked_up(given.texcoords, 2, textures), _looked_up(given.normals, 3, normals)
    # No header gives the number of faces, nor does a face that of its corners.
    seems_to_lack = sizes[-1] < max(sizes) or len(np.unique(vertices)) < len(points)
    may_go_on = bool(last and seems_to_lack) or _ends_in_index(content, len(points))
    return Parsed(replace(polygons, looks=np.hstack(looks)), may_go_on)


def _off(content: bytes) -> Parsed:
    """It is a table of numbers, in which libraries misread a face that is not a whole line."""
    if re.match(rb"\W*\w*OFF\s+BINARY", content):
        raise ValueError("binary OFF cannot be read; save it as text")
    text = _text(content)
    if not (header := re.match(r"\s*(ST)?C?(N)?(4|n|4n)?OFF\s*(\d+)\s+(\d+).*", text)):
        raise ValueError("it is no OFF file: it must begin with OFF and the numbers of its parts")
    if header[3]:
        raise ValueError(f"{header[3]}OFF, whose vertices need not lie in 3-D, cannot be read")
    n_vertices, n_faces = int(header[4]), int(header[5])
    check_face_count(n_faces)
    lines = filter(None, map(str.split, text[header.end() :].splitlines()))
    rows, faces = list(islice(lines, n_vertices)), []
    try:
        for words in islice(lines, n_faces):
            while len(words) <= int(words[0]) and (more := next(lines, None)):
                words += more
            if len(words) > int(words[0]):  # a colour may follow
                faces.append([int(each) for each in words[1 : 1 + int(words[0])]])
        # A normal follows the place, and texture coordinates come last.
        columns = [*range(6 if header[2] else 3), *([-2, -1] if header[1] else [])]
        table = np.array([[row[k] for k in columns] for row in rows if faces], float)
    except (ValueError, IndexError) as error:
        raise ValueError(
            f"a line is not the vertex or face that the header promises: {error}"
        ) from error
    if len(faces) < n_faces:
        raise ValueError(f"it ends early, with {len(faces)} of {n_faces} faces")
    if any(len(words) > 3 for words in lines):  # the edges may be listed
        raise ValueError(f"it has more faces than the {n_faces} of its header")
    return Parsed(
        Polygons.of(table[:, :3], faces, table[:, 3:]), _ends_in_index(content, n_vertices)
    )


def _ply(content: bytes) -> Parsed:
    from plyfile import PlyData, PlyElementParseError, PlyParseError

    header, *body = re.split(rb"end_header[ \t]*\r?\n", content.removeprefix(BOM_UTF8), maxsplit=1)
    if b"element tristrips" in header:
        raise ValueError("a PLY of triangle strips cannot be read; save it with triangles")
    if counted := re.search(rb"element\s+face\s+(\d+)", header):
        check_face_count(int(counted[1]))
    # A remark may have any letters, and some programs do not mark it as a comment.
    lines = [each.rstrip() for each in _PLY_HEADER_LINE.findall(header)]
    try:
        data = PlyData.read(BytesIO(b"\n".join([*lines, b"end_header", *body])))
        check_face_count(data["face"].count if "face" in data else 0)
        vertices, faces = data["vertex"].data, data["face"].data
    except (PlyParseError, KeyError, OverflowError, MemoryError, UnicodeError) as error:
        if isinstance(error, PlyElementParseError) and error.message.startswith("early end"):
            name, count = error.element.name, error.element.count
            parts = "vertices" if name == "vertex" else f"{name}s"
            raise ValueError(f"it ends early, with {error.row} of {count} {parts}") from error
        raise ValueError(f"it is damaged, or no PLY file: {error}") from error
    lists = [name for name in ("vertex_indices", "vertex_index") if name in faces.dtype.names]
    if not (lists and {"x", "y", "z"} <= set(vertices.dtype.names)):
        raise ValueError("its vertices must have x, y and z, and its faces vertex_indices")
    names = [name for name in (*"xyz", *_PLY_LOOKS) if name in vertices.dtype.names]
    table = np.column_stack([vertices[name] for name in names]).astype(float)
    polygons = Polygons.of(table[:, :3], list(faces[lists[0]]), table[:, 3:])
    return Parsed(polygons, data.text and _ends_in_index(content, len(vertices)))


def _stl(content: bytes) -> Parsed:
    import trimesh

    # A binary file may begin with "solid" too. But it has a byte 0, the highest of its count.
    if b"\0" in content[:_STL_HEADER]:
        count = int.from_bytes(content[_STL_HEADER - 4 : _STL_HEADER], "little")
        if (found := max(len(content) - _STL_HEADER, 0) // _STL_FACE) != count:
            cause = "ends early" if found < count else "is damaged"
            raise ValueError(f"it {cause}, with {found:,} faces where its header has {count:,}")
        check_face_count(count)
        content = (
            bytes(_STL_HEADER - 4) + content[_STL_HEADER - 4 : _STL_HEADER + count * _STL_FACE]
        )
    else:
        text = _text(content, comments=False).lower()
        if not text.rstrip().rpartition("\n")[2].lstrip().startswith("endsolid"):
            raise ValueError("it ends early, or is no STL file: its last line is not endsolid")
        check_face_count(count := len(re.findall(r"^[ \t]*endfacet", text, re.M)))
        content = re.sub(r"solid.*", "solid", text).encode()  # a name may hold any keyword
    try:
        corners = trimesh.load_mesh(BytesIO(content), "stl", process=False).triangles.reshape(-1, 3)
    except ValueError as error:
        raise ValueError(f"it is damaged: {error}") from error
    if len(corners) != 3 * count:
        raise ValueError(f"it is damaged: its {count:,} faces have {len(corners):,} vertices")
    polygons = Polygons.from_corners(corners, np.arange(3 * count), np.full(count, 3))
    return Parsed(replace(polygons, has_indices=False))


def _text(content: bytes, comments: bool = True) -> str:
    """Without its `comments`, in a format that has them. Only names have letters beyond ASCII."""
    if b"\0" in content:
        raise ValueError("it is not plain text; save it as ASCII or UTF-8")
    text = TextIOWrapper(BytesIO(content), "utf-8-sig", "replace").read()
    return re.sub(r"#.*", "", text) if comments else text


def _ends_in_index(content: bytes, n_vertices: int) -> bool:
    """Whether the last bytes are an index to which a further digit could belong."""
    index = re.search(rb"\s-?([1-9]\d*)\Z", content[-20:])
    return bool(index and 10 * int(index[1]) <= n_vertices)


def _looked_up(values: list[float], width: int, indices: np.ndarray) -> Array:
    """Rows of an OBJ's table. A corner that names none, or one that is missing, gets zeros."""
    table = np.vstack([np.reshape(values, (-1, width)), np.zeros(width)])
    return table[indices.clip(-1, len(table) - 1)]


_READERS = {".obj": _obj, ".off": _off, ".ply": _ply, ".stl": _stl}
SUFFIXES = tuple(_READERS)
