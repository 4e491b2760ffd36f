"""`manifold-lab embed`, on tables as people save them."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from manifolds import get_manifold
from manifolds.experiments.command import invoke
from manifolds.learning import DiffusionMaps
from manifolds.study._embed import table
from manifolds.study._embed.csv_files import read_csv

ANGLES = np.random.default_rng(0).uniform(0, 2 * np.pi, 200)
X = np.column_stack([np.cos(ANGLES), np.sin(ANGLES)])
FRAME = pd.DataFrame(
    {
        "cell name": [f"{k:03}" for k in range(200)],
        "x": X[:, 0],
        "y": X[:, 1],
        "kind": np.where(ANGLES < 3, "NA", "<b>é, =1</b>"),
    }
)
CLEAN = FRAME.to_csv(index=False, lineterminator="\n")


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def embed(content, *options, name="t.csv"):
    if content is not None:
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return invoke(["embed", name, "--out", "out", *options])


def written(name="embedding.csv"):
    return pd.read_csv(Path("out", name), dtype=str, keep_default_na=False)


def coordinates():
    return written().filter(like="coordinate_").to_numpy(float)


def read(content, **options):
    Path("t.csv").write_bytes(content.encode())
    return read_csv(Path("t.csv"), table.Options(**options))


def with_cell(row, cell):
    """In the column y, in that row of a spreadsheet."""
    frame = FRAME.astype(object)
    frame.loc[row - 2, "y"] = cell
    return frame.to_csv(index=False, lineterminator="\n")


def test_it_writes_the_default_fit_and_keeps_text_as_text(capsys):
    frame = FRAME.assign(note="=1+1", dose=-1.50)
    assert embed(frame.to_csv(index=False), "--components", "4", "--text", "dose") == 0
    model, spectrum = DiffusionMaps(4).fit(X), written("eigenvalues.csv").astype(float)
    assert coordinates() == pytest.approx(model.embedding_)
    assert spectrum.eigenvalue.tolist() == pytest.approx(model.eigenvalues_)
    assert spectrum[["low", "high"]].to_numpy() == pytest.approx(model.eigenvalue_intervals())
    assert (
        written().iloc[:, :2].to_numpy().tolist()
        == FRAME[["cell name", "kind"]].to_numpy().tolist()
    )
    assert written().iloc[0, 2:4].tolist() == ["'=1+1", "-1.5"]
    page = Path("out/embedding.html").read_text("utf-8")
    assert "coloured by <b>kind</b>" in page and "&lt;b&gt;é, =1&lt;/b&gt;" in page
    assert "None of these signs" in page and "data:image/png" in page
    assert "fitting 200 samples, from 2 columns: 'x', 'y'" in capsys.readouterr().err


SAVED = {
    "semicolons": FRAME.to_csv(index=False, sep=";"),
    "tabs": FRAME.to_csv(index=False, sep="\t"),
    "a byte-order mark and Windows' line ends": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "empty rows": "\n" + CLEAN.replace("\n005", "\n\n,,,\n005") + ",,,\n",
    "an empty column": CLEAN.replace("\n", ",\n"),
    "a title": "Cells of 2024,,,\n,,,\n" + CLEAN,
    "all in quotes": FRAME.to_csv(index=False, quoting=1),
    "spaces": FRAME.to_csv(index=False, sep=";").replace(";", "; "),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_table_as_spreadsheets_save_it_is_the_clean_one(name):
    found = read(SAVED[name])
    assert np.array_equal(found.numbers, X)
    assert found.carried.to_dict("list") == FRAME[["cell name", "kind"]].to_dict("list")


HEADLESS = FRAME.to_csv(index=False, header=False)
YEARS = FRAME[["x", "y"]].to_csv(index=False, header=["2023", "2024"])


@pytest.mark.parametrize(
    ("content", "message", "remedy"),
    [
        ("Cells\n" + CLEAN, "title.*--skip", {"skip": 1}),
        ("Cells, by Ann\n\n" + CLEAN, "title.*--skip", {"skip": 1}),
        ("a,b,c,d\n" + CLEAN, "row 2, the column 'b' holds 'x'.*--skip", {"skip": 1}),
        (FRAME.to_csv(index=False, sep=";", decimal=","), "--decimal ,", {"decimal": ","}),
        (HEADLESS, "row 1 has numbers", {"header": False}),
        (YEARS, "row 1 has numbers", {"header": True}),
        (FRAME.assign(age=[3] * 199 + ["old"]).to_csv(index=False), "--text", {"text": ["age"]}),
        (
            FRAME.to_csv(index=False, sep=";").replace(";x", ";x, cm"),
            "--separator",
            {"separator": ";"},
        ),
    ],
    ids=range(8),
)
def test_what_is_ambiguous_gets_a_message_whose_remedy_works(content, message, remedy):
    with pytest.raises(ValueError, match=message):
        read(content)
    assert np.array_equal(read(content, **remedy).numbers, X)


@pytest.mark.parametrize(
    "content",
    [
        FRAME.to_csv(),
        FRAME.assign(id=range(1, 201)).to_csv(index=False),
        FRAME[["x", "y"]].to_csv(index=False, header=False, sep=" "),
    ],
    ids=["row names", "a count", "no header"],
)
def test_what_is_no_coordinate_stays_out_and_no_row_is_lost(content):
    assert np.array_equal(read(content).numbers, X)


def test_one_cell_with_a_leading_zero_does_not_make_its_column_text():
    assert read(with_cell(17, "01")).numbers[15].tolist() == [X[15, 0], 1]


@pytest.mark.parametrize("cell", ["", "n/a", "#DIV/0!", "1.2.3", "inf", "about 3", "1_0"])
def test_a_bad_cell_is_named_with_its_row(capsys, cell):
    assert embed("\n" + with_cell(17, cell)) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert "in row 18, the column 'y'" in line and cell in line and not Path("out").exists()


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("", "", "it is empty"),
        ("x,y\n", "", "a header and no rows"),
        ("x\n0.5\n0.25\n", "", "a single column"),
        (CLEAN.encode("cp1252"), "", "save it as CSV UTF-8"),
        (CLEAN + f"Total,{X[:, 0].sum()},{X[:, 1].sum()},\n", "", "row 202 is the total"),
        (CLEAN, "--colour Kind", "no column 'Kind'; it has 'cell name', 'x', 'y', 'kind'"),
        (CLEAN, "--components 200", "must be less than the number of samples"),
        (CLEAN.replace(",NA\n", ",\n"), "--views kind", "names no sample"),
        ("1,2\n" * (table.MAX_ROWS + 2), "", "over 1,000,000 rows"),
    ],
    ids=range(9),
)
def test_a_mistake_gets_one_line_and_no_file(capsys, content, options, message):
    assert embed(content, *options.split()) == 2
    assert message in capsys.readouterr().err.splitlines()[-1] and not list(Path().glob("out/e*"))


def test_rows_are_grouped_into_views_in_any_order():
    views = get_manifold("flat-torus").sample(150, n_views=4, rng=0).views
    frame = pd.DataFrame(views.transpose(1, 0, 2).reshape(600, 4), columns=list("abcd"))
    frame = frame.assign(image=np.tile(range(150, 0, -1), 4), crop=np.repeat(list("pqrs"), 150))
    assert embed(frame.to_csv(index=False), "--views", "image") == 0
    assert coordinates() == pytest.approx(DiffusionMaps().fit_transform(views))
    assert written().iloc[0, :2].tolist() == ["150", "p; q; r; s"]


def test_arrays_carry_their_labels_and_nothing_is_unpickled(capsys):
    np.savez("t.npz", cells=X, angle=ANGLES, names=np.array([print] * 200))
    assert embed(None, "--colour", "angle", name="t.npz") == 0
    assert np.array_equal(written().angle.astype(float), ANGLES)
    assert "left out, as they are no plain column: 'names'" in capsys.readouterr().err
    first = coordinates()
    np.save("t.npy", X)
    assert embed(None, name="t.npy") == 0 and np.array_equal(coordinates(), first)
    np.savez("t.npz", a=X, b=X)
    assert embed(None, name="t.npz") == 2 and "--array" in capsys.readouterr().err
    for name in ("t.npy", "t.npz"):
        assert embed(Path(name).read_bytes()[:-99], name=name) == 2
        assert "cut short" in capsys.readouterr().err


def test_a_warning_of_the_fit_is_on_the_page():
    np.save("t.npy", np.vstack([X, X + 9]))
    assert embed(None, "--components", "1", name="t.npy") == 0
    assert "falls into 2 components" in Path("out/embedding.html").read_text("utf-8")


def test_no_file_of_the_users_is_lost(capsys):
    Path("out").mkdir()
    (mine := Path("out/embedding.csv")).write_text("mine")
    assert embed(CLEAN) == 2 and "did not write it" in capsys.readouterr().err
    assert mine.read_text() == "mine"
    mine.unlink()
    assert embed(CLEAN) == 0
    assert embed(None, name=str(mine)) == 2 and "its own embedding" in capsys.readouterr().err
    mine.write_text("edited")
    assert embed(CLEAN) == 0 and coordinates().shape == (200, 2)
    assert [x.read_text() for x in Path("out/superseded").rglob("*.csv")] == ["edited"]
