"""`Mesh.read`, on files as programs write them and as they get damaged."""

import struct
from itertools import product

import numpy as np
import pytest

from manifolds import ManifoldWarning, Mesh

trimesh = pytest.importorskip("trimesh")
pytest.importorskip("igl")

CORNERS = np.array(list(product((0, 1), repeat=3)))
QUADS = [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]]


def obj(corner="{}", faces=QUADS):
    lines = ["v {} {} {}".format(*x) for x in CORNERS] + ["vt 0 0", "vt 1 0", "vn 0 0 1"]
    for place, face in enumerate(faces):
        lines.append("f " + " ".join(corner.format(k + 1, place % 2 + 1) for k in face))
    return "\n".join(lines) + "\n"


def off(faces=QUADS):
    rows = [*CORNERS, *([len(face), *face] for face in faces)]
    return f"OFF\n8 {len(faces)} 0\n" + "".join(" ".join(map(str, x)) + "\n" for x in rows)


def ply(faces=QUADS):
    return (
        "ply\nformat ascii 1.0\nelement vertex 8\n"
        + "".join(f"property float {x}\n" for x in "xyz")
        + f"element face {len(faces)}\nproperty list uchar int vertex_indices\nend_header\n"
        + off(faces).split("\n", 2)[2]
    )


def binary_ply(order, faces):
    name = {"<": "binary_little_endian", ">": "binary_big_endian"}[order]
    header = ply(faces).partition("end_header")[0].replace("ascii", name) + "end_header\n"
    rows = (struct.pack(f"{order}B{len(x)}i", len(x), *x) for x in faces)
    return header.encode() + CORNERS.astype(f"{order}f4").tobytes() + b"".join(rows)


def two_solids():
    return exported("stl_ascii").replace("endfacet\n", "endfacet\nendsolid a\nsolid vertex b\n", 1)


def exported(kind):
    return trimesh.creation.box().export(file_type=kind)


MIXED = [[0, 1, 3], [0, 3, 2], *QUADS[1:]]
FILES = {
    "quads.obj": obj,
    "seams.obj": lambda: obj("{}/{}"),
    "normals.OBJ": lambda: obj("{}/{}/1", MIXED),
    "relative.obj": lambda: obj(faces=np.array(QUADS) - 9),
    "materials.obj": lambda: "mtllib gone.mtl\n" + obj().replace("\nf 3", "\nusemtl red\nf 3"),
    "windows.obj": lambda: "\ufeff" + obj().replace("\n", " # é\r\n"),
    "tabs.obj": lambda: obj().replace("f 1 ", "  f\t1\t"),
    "growing.obj": lambda: (
        "".join(f"v {x} {y} {z}\n" for x, y, z in CORNERS[:4])
        + "f -4 -3 -1 -2\n"
        + obj(faces=QUADS[1:]).split("\n", 4)[4]
    ),
    "continued.obj": lambda: obj().replace("f 1 2 ", "f 1 2 \\\n"),
    "latin.obj": lambda: ("o pièce\n" + obj()).encode("latin-1"),
    "no last line break.obj": lambda: obj(faces=MIXED[::-1]).rstrip(),
    "an index a line.off": lambda: off().replace("4 4 6 7 5", "4\n4\n6\n7\n5"),
    "remarks.off": lambda: (
        "# a cube\n" + off().replace("OFF\n", "OFF").replace("7 3\n", "7 3 0.5 1 1\n")
    ),
    "remarks.ply": lambda: ply().replace("element v", "comment é\nMade by hand\nelement v"),
    "spaces.ply": lambda: ply().replace("\n", " \r\n"),
    "mixed.ply": lambda: binary_ply("<", MIXED),
    "big-endian.ply": lambda: binary_ply(">", MIXED),
    "latin.stl": lambda: exported("stl_ascii").replace("solid", "solid pièce").encode("latin-1"),
    "capitals.stl": lambda: exported("stl_ascii").upper(),
    "two solids.stl": two_solids,
    "padded.stl": lambda: b"solid \xe9" + exported("stl")[7:] + b"\r\n",
    "mixed.off": lambda: off(MIXED),
    "quads.ply": ply,
    "binary.ply": lambda: exported("ply"),
    "binary.stl": lambda: exported("stl"),
    "text.stl": lambda: exported("stl_ascii"),
}


def written(folder, name, content):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder / name


@pytest.mark.parametrize("name", FILES)
def test_each_file_is_the_closed_cube(tmp_path, name):
    cube = Mesh.read(written(tmp_path, name, FILES[name]()))
    assert (cube.vertices.shape, cube.faces.shape) == ((8, 3), (12, 3))
    assert cube.volume == pytest.approx(6) and not cube.has_boundary
    assert name in ("binary.ply",) or name.endswith("stl") or np.all(cube.vertices == CORNERS)


@pytest.mark.parametrize(
    "name",
    [
        "quads.obj",
        "normals.OBJ",
        "mixed.off",
        "quads.ply",
        "mixed.ply",
        "padded.stl",
        "two solids.stl",
    ],
)
def test_a_file_that_is_cut_anywhere_is_refused_or_whole(tmp_path, name):
    """But for the cuts that leave a valid file: after an OBJ's face, or an STL's first solid."""
    whole = written(tmp_path, name, FILES[name]()).read_bytes()
    for end in range(len(whole)):
        last = whole[:end].rstrip(b"\n").rpartition(b"\n")[2]
        is_whole_face = last.startswith(b"f") and (b"\n" + last + b"\n") in whole
        is_last_corner = last.startswith(b"f") and len(last.split()) == 5
        if is_whole_face or is_last_corner or last.startswith(b"endsolid"):
            continue
        try:
            mesh = Mesh._from_bytes(name, whole[:end])
        except ValueError as error:
            assert any(x in str(error) for x in ("early", "cut short", "empty", "no ")), error
        else:
            assert mesh.volume == pytest.approx(6), whole[:end][-40:]


SLIT = [[0, 0], [1, 0], [1, 1], [-1, 1], [-1, -1], [1, -1], [1, 0]]


def slit_obj(last):
    places = "".join(f"v {x} {y} 0\n" for x, y in SLIT)
    faces = "".join(f"f 1/1/1 {k}/1/1 {k + 1}/1/1\n" for k in range(2, 6))
    return f"{places}vt 0 0\nvt 0 0\nvt 1 0\nvn 0 0 1\nvn 0 1 1\n{faces}f 1/1/1 6/1/1 {last}\n"


def slit_ply(last):
    rows = [f"{x} {y} 0 {last if k == 6 else 0}" for k, (x, y) in enumerate(SLIT)]
    return (
        "ply\nformat ascii 1.0\nelement vertex 7\n"
        + "".join(f"property float {x}\n" for x in "xyzs")
        + "element face 5\nproperty list uchar int vertex_index\nend_header\n"
        + "\n".join([*rows, *(f"3 0 {k} {k + 1}" for k in range(1, 6))])
    )


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.obj", slit_obj("7/3/1")), ("a.obj", slit_obj("7/1/2")), ("a.ply", slit_ply(1))],
)
def test_twins_that_differ_in_their_look_are_a_seam(tmp_path, name, content):
    file = written(tmp_path, name, content)
    mesh = Mesh.read(file)
    assert (mesh.seams, mesh.slits, mesh.faces.max()) == (1, 0, 5)
    assert np.all(mesh.vertices[:, :2] == SLIT)
    assert Mesh.read(file, join_twins=False).faces.max() == 6


@pytest.mark.parametrize(
    ("name", "content"), [("a.obj", slit_obj("7/2/1")), ("a.ply", slit_ply(0))]
)
def test_other_twins_are_a_slit(tmp_path, name, content):
    with pytest.warns(ManifoldWarning, match="slit"):
        assert Mesh.read(written(tmp_path, name, content)).faces.max() == 6


def test_a_vertex_of_no_face_keeps_its_place_in_the_order(tmp_path):
    mesh = Mesh.read(written(tmp_path, "a.obj", "v 9e9 9 9\n" + obj(faces=np.add(QUADS, 1))))
    assert np.all(mesh.vertices[1:] == CORNERS) and mesh.volume == pytest.approx(6)
    assert mesh.eigenfunctions(mesh.vertices[1:], 3).shape == (8, 3)


def test_a_face_may_have_hundreds_of_corners(tmp_path):
    angles = np.arange(300) * np.pi / 150
    radii = 2 + np.cos(5 * angles)
    lines = [f"v {r * np.cos(a)} {r * np.sin(a)} 0" for r, a in zip(radii, angles, strict=True)]
    text = "\n".join([*lines, "f " + " ".join(map(str, range(1, 301)))])
    assert Mesh.read(written(tmp_path, "a.obj", text)).volume == pytest.approx(
        4.5 * np.pi, rel=2e-3
    )


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("cloud.obj", obj(faces=[]), "cloud.obj: the mesh has no faces"),
        ("nan.obj", obj().replace("v 1 1 1", "v nan 1 1"), "NaN"),
        ("beyond.obj", obj() + "f 1 2 99\n", "damaged"),
        ("zero.obj", obj() + "f 0 1 2\n", "'f 0 1 2' must have three or more indices, from 1"),
        ("before.obj", obj() + "f -1 -2 -99\n", "damaged"),
        ("comma.obj", obj().replace("v 1 1 1", "v 1,0 1,0 1,0"), "three numbers"),
        ("wide.obj", obj().encode("utf-16"), "not plain text"),
        ("digit.obj", obj(faces=QUADS[:4]) + "v 2 0 0\nv 2 1 0\nf 9 10 5\nf 10 9 1", "mid-line"),
        ("four.off", "4" + off(), "4OFF"),
        ("binary.off", b"OFF BINARY\n\0\0\0\x08", "binary OFF"),
        ("more.off", off().replace("8 6 0", "8 5 0"), "more faces than the 5"),
        ("strips.ply", ply().replace("face", "tristrips"), "triangle strips"),
        ("more.stl", exported("stl") + bytes(50), "13 faces where its header has 12"),
        ("word.stl", exported("stl_ascii").replace("vertex -0.5", "vertex x", 1), "damaged"),
        ("short.off", off()[:-10], "ends early, with 5 of 6 faces"),
        ("short.ply", ply()[:-10], "ends early, with 5 of 6 faces"),
        ("large.off", "OFF\n200000 400000 0\n", "over 300,000 triangles"),
        ("words.ply", "hello", "no PLY file"),
        ("scene.glb", "", r"\.obj, \.off, \.ply, \.stl"),
    ],
)
def test_a_bad_file_is_refused_by_name(tmp_path, name, content, message):
    with pytest.raises(ValueError, match=message):
        Mesh.read(written(tmp_path, name, content))
