"""The neural results, through the command, and wrong methods through their claims."""

import warnings
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from image_files import write_folders, write_imagenet, write_mnist, write_stl
from judging import planned

pytest.importorskip("torch")

from manifolds.analysis.images import datasets
from manifolds.analysis.images.datasets import open_images
from manifolds.analysis.images.downstream import linear_probe, scored
from manifolds.analysis.images.models import REFERENCES, image_model
from manifolds.analysis.trials import image_methods as method_trials
from manifolds.experiments import catalogue, command, get_results
from manifolds.experiments.wang import algorithm_2
from manifolds.experiments.wang.algorithm_2 import subspace_error
from manifolds.neural import NeuralEigenmaps, fine_tuned_scores
from manifolds.study import load_run
from manifolds.study._report.verdicts import judge
from manifolds.study._run.assignments import split_assignments
from manifolds.study._run.planning import Request, plan_records

IMAGES = ("image-cost", "image-methods", "image-tuning")


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def on_blanks(monkeypatch, name, *settings, data="mnist"):
    """The full plan for blank images of MNIST's number, which pass for that data."""
    train, labels = (
        np.zeros((60_000, 1 if data == "mnist" else 3, 1, 1), np.uint8),
        np.zeros(60_000, int),
    )
    images = datasets.Images(train, labels, train, labels, train)
    monkeypatch.setattr(datasets.DataSet, "load", lambda _: images)
    (data := datasets.DataSet(data)).digest = ""
    request = Request("full", changes=split_assignments(settings), data=data)
    first, *others = plan_records(get_results(name), request)
    return replace(first, sections=[x for each in (first, *others) for x in each.sections])


def test_all_four_run_on_the_digits_and_say_so():
    assert (
        command.invoke(["run", "neural-manifolds", *IMAGES, "--preset", "smoke", "--jobs", "1"])
        == 0
    )
    folder = Path("results/smoke")
    claims = pd.read_csv(folder / "claims.csv")
    assert claims.experiment.nunique() == 4 and claims.measured.notna().all()
    assert (folder / "report.html").read_text("utf-8").count(
        "digits of 8 × 8 pixels, not MNIST"
    ) == 4
    for result in get_results(*IMAGES):
        for table in (folder / result.name).glob("*.csv"):
            text = table.read_text("utf-8")
            assert all(each in text for each in REFERENCES), table
    assert all(table.read_text("utf-8").isascii() for table in folder.glob("*/*.tex"))


def test_imagenet32_goes_through_a_resnet_to_top_five(tmp_path, monkeypatch):
    monkeypatch.setitem(catalogue.results()["wang-images-figure-7"].presets["smoke"], "repeats", 1)
    write_imagenet(tmp_path, train=20, test=6)
    words = "run image-methods --preset smoke --jobs 1 --set labels=10,11,99 --data ."
    assert command.invoke(words.split()) == 0
    rows, folder = load_run("results/smoke"), Path("results/smoke/wang-images-figure-7")
    assert set(rows.classifier) == set(method_trials.CLASSIFIERS)
    assert (rows.top5 >= 1 - rows.error - 1e-9).all() and (rows.top5 > 1 - rows.error).any()
    assert "linear probe, top-5" in (folder / "comparison.md").read_text("utf-8")
    stored = (folder / "result.json").read_text("utf-8")
    assert "Wang Figure S3" in stored and str(tmp_path) not in stored


@pytest.mark.filterwarnings("ignore:the encoder has collapsed")  # these images differ in one way
def test_stl10_trains_on_its_unlabelled_images(tmp_path):
    write_stl(tmp_path)
    record = planned(
        "wang-figure-7", "", "labels=10,11,99", None, "smoke", data=open_images(tmp_path)
    )
    section = record.sections[0]
    ours = section.sweep.points[0]
    assert (ours["unlabelled"], ours["filters"]) == (20, 0) and "ResNet-20" in section.statement
    rows = section.sweep.trial(np.random.default_rng(0), **ours)
    assert [row["classifier"] for row in rows[:3]] == list(method_trials.CLASSIFIERS)
    assert rows[1]["error"] < 0.5  # chance is 2/3, and brightness gives the class away


def test_a_small_folder_runs_with_no_setting_and_is_not_called_cifar(tmp_path):
    write_folders(tmp_path / "cifar10")
    words = "run --theorem wang-images-figure-7 --preset smoke --jobs 1 --data cifar10 --out run"
    assert command.invoke(words.split()) == 0
    claims, rows = pd.read_csv("run/claims.csv"), load_run("run")
    assert set(claims.manifold) == {"own-images"} and claims.expected.isna().all()
    assert set(rows.labels) == {10, 15, 30}
    page = Path("run/wang-images-figure-7/wang-images-figure-7.html").read_text("utf-8")
    assert "your own images, each brought to 32 × 32 pixels: 30 for training" in page
    assert "--data cifar10" in page and "Krizhevsky" not in page


@pytest.mark.parametrize(
    ("wrong", "contradicted"),
    [
        ({}, []),
        ({("MoCo", "fine-tuning"): 0.46}, ["MoCo over the five's mean, by fine-tuning"]),
        ({("Barlow Twins", "k-NN"): 0.55}, ["Barlow Twins over the mean of SimCLR"]),
        ({("raw pixels", "linear probe"): 0.45}, ["over raw pixels"] * 8),
        ({("untrained", "linear probe"): 0.45}, ["over untrained"] * 8),
        ({("as printed", "k-NN"): 0.55}, ["as printed over the mean", "the printed loss, with it"]),
        (
            {(x, "linear probe"): 0.61 for x in method_trials.IN_COLOUR},
            ["linear probe over k-NN, for the five", "if they were alike"],
        ),
        ({("graph (ours)", "k-NN"): 0.5}, ["our graph, with it over without, by k-NN"]),
        (
            {(x, "fine-tuning"): 0.58 for x in method_trials.IN_COLOUR},
            ["fine-tuning over k-NN"],
        ),
    ],
)
def test_each_claim_on_photographs_can_be_contradicted(monkeypatch, wrong, contradicted):
    record, rows = on_blanks(monkeypatch, "wang-images-figure-7", data="cifar-10"), []
    for point in record.sections[0].sweep.points:
        knn = 0.6 if point["loss"] == "contrastive" else 0.63
        for classifier, error in zip(method_trials.CLASSIFIERS, (knn, 0.5, 0.4), strict=True):
            error = 0.7 if point["method"] in REFERENCES else error
            row = point | {"sweep": "comparison", "classifier": classifier, "labels": 1000}
            row["error"] = wrong.get((point["method"], classifier), error)
            rows += [row | {"repeat": seed} for seed in range(3)]
    table = pd.DataFrame(rows)
    table["error"] *= np.random.default_rng(0).lognormal(0, 0.001, len(table))
    found = [x["claim"] for x in judge(record, table)[0] if x["verdict"] != x["expected"]]
    assert all(words in claim for words, claim in zip(contradicted, found, strict=True))


def test_a_bad_folder_gets_one_line_and_writes_nothing(tmp_path, capsys):
    write_mnist(tmp_path)
    assert command.invoke(["run", "image-methods", "--data", "."]) == 2
    Path("t10k-labels-idx1-ubyte").unlink()
    assert command.invoke(["run", "--data", "."]) == 2
    assert command.invoke(["run", "image-cost", "--manifold", "torus"]) == 2
    few, missing, manifold = capsys.readouterr().err.splitlines()
    assert "labels up to 60" in few and missing.endswith("t10k-labels-idx1-ubyte is missing")
    assert manifold.endswith("as it reads images.") and not Path("results").exists()


def test_tuning_reads_no_test_image_and_trains_on_no_validation_image(monkeypatch):
    data = open_images(None)
    images = data.load()
    monkeypatch.setattr(type(data), "load", lambda _: replace(images, test=None, test_labels=None))
    drawn = method_trials.draw(np.random.default_rng(0), data, 2000, 2000, "validation")
    seen = {each.tobytes() for each in (*drawn.unlabelled, *drawn.known)}
    assert len(drawn.queries) == 216 and not seen & {each.tobytes() for each in drawn.queries}
    words = "run image-methods --preset smoke --set search=1 --jobs 1"
    assert command.invoke(words.split()) == 0
    tried = load_run("results/smoke").method.value_counts()
    assert set(tried.drop(list(REFERENCES))) == {8} and len(tried) == 10


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("image-cost", "stops=25,50,100 filters=40"),
        ("image-methods", "unlabelled=60000 epochs=50 filters=40"),
        (
            "image-tuning",
            "table_images=10000 images=5000,10000,20000,40000 view_images=60000 epochs=50 "
            "stops=25,50,100 shrink=1",
        ),
    ],
)
def test_set_reaches_the_papers_sizes(monkeypatch, name, settings):
    def differences(*changes):
        sections = on_blanks(monkeypatch, name, *changes).sections
        return sum("Unlike the paper" in x.statement for x in sections if x.name != "headline")

    assert differences() and not differences(*settings.split())


def test_methods_that_learn_nothing_fail_every_claim_on_images(monkeypatch):
    """Ours errs as raw pixels do and a fifth more than the baselines, and takes ten minutes. The
    author's recipe errs by a half at any setting, and no time grows with the images."""
    rng, verdicts = np.random.default_rng(0), []
    for name in IMAGES:
        record, rows = on_blanks(monkeypatch, name, *["seeds=3"] * (name == "image-tuning")), []
        for section in record.sections:
            for point, count in zip(section.sweep.points, section.sweep.repeats, strict=True):
                error = {method_trials.OURS: 0.084, "author's recipe": 0.5, "Algorithm 2": 0.5}
                row = {"sweep": section.sweep.name, "labels": 200, "classifier": "k-NN"} | point
                row |= {"error": error.get(point.get("method"), 0.07), "seconds": 600}
                row["over_midpoint"] = 0.094 / 0.087  # that of raw pixels
                balance = np.sign(point.get("orthogonality", 0) - point.get("invariance", 0))
                row |= {"balance": balance, "all_labels": 1}
                rows += [
                    row | {"repeat": i, "epochs": int(stop), "labels": int(labels)}
                    for labels in point.get("sizes", str(row["labels"])).split()
                    for i in range(count)
                    for stop in str(point.get("stops", point.get("epochs", 0))).split()
                ]
        table = pd.DataFrame(rows)
        table[["error", "seconds", "over_midpoint"]] *= rng.lognormal(0, 0.002, (len(table), 3))
        verdicts += [line["verdict"] for line in judge(record, table)[0] if line["expected"]]
    assert verdicts == ["fails"] * 19


def test_one_seed_judges_nothing(monkeypatch):
    sections = on_blanks(monkeypatch, "image-tuning").sections
    assert {claim.expected for each in sections for claim in each.claims} == {""}


def test_a_baseline_on_the_graph_gets_pairs_of_different_images():
    images = np.arange(120, dtype=np.uint8).repeat(64).reshape(120, 1, 8, 8)
    for given, differ in ({}, False), ({"n_neighbors": 5}, True):
        batches = []

        def augment(batch, seen=batches):
            seen.append(batch)
            return batch

        model = NeuralEigenmaps(4, augment=augment, recipe="simclr", epochs=1, **given)
        with warnings.catch_warnings(action="ignore"):  # these images differ in one way
            model.fit(images)
        gaps = 255 * (batches[-1] - batches[-2]).abs()
        assert (gaps.min() > 0.5) == differ and gaps.max() < 5.5


@pytest.mark.parametrize("method", algorithm_2.RECIPES)
def test_the_kernel_term_is_what_finds_the_spirals_modes(method):
    """One trial of each, for half of its epochs."""
    (section,) = planned("wang-algorithm-2", "swiss-roll-1", "epochs=200").sections
    (point,) = (each for each in section.sweep.points if each["method"] == method)
    last = section.sweep.trial(np.random.default_rng(0), **point)[-1]
    for claim in (x for x in section.claims if x.expected and x.series.where["method"] == method):
        assert (last[claim.series.y] < claim.tolerance) == (claim.expected == "holds")
    assert (last["algorithm_1"] > 0.5) == (method == algorithm_2.ABLATION)


def test_the_subspace_error_is_the_root_of_the_missing_share():
    axes = np.eye(5)
    assert subspace_error(axes[:, :3] @ np.tri(3), axes[:, :3]) < 1e-7
    tilted = np.column_stack([axes[0], axes[1], 0.6 * axes[2] + 0.8 * axes[3]])
    assert subspace_error(tilted, axes[:, :3]) == pytest.approx(0.8 / np.sqrt(2))
    assert subspace_error(0 * tilted, axes[:, :3]) == 1


def test_top_five_counts_among_the_classes_that_were_seen():
    scores, seen = np.tile(np.arange(7.0), (4, 1)), np.array([0, 2, 4, 6, 8, 10, 12])
    assert scored(scores, seen, np.array([12, 4, 2, 1])) == {"error": 0.75, "top5": 0.5}


def test_fine_tuning_improves_on_its_probe_and_leaves_the_model():
    images = open_images(None).load()
    X, y, truth = images.train[:500], images.train_labels[:500], images.test_labels
    model = image_model(images.shape, 0, {"n_components": 5, "hidden": 64}, epochs=0).fit(X)
    before, head = model.transform(images.test), linear_probe(model.transform(X), y)
    probed, tuned = (fine_tuned_scores(model, head, X, y, images.test, n) for n in (0, 200))
    assert probed == pytest.approx(before @ head[0].T + head[1], abs=1e-3)
    assert scored(tuned, y, truth)["error"] < scored(probed, y, truth)["error"] - 0.1
    assert (model.transform(images.test) == before).all()
