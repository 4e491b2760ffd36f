import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError

torch = pytest.importorskip("torch")

from manifolds import ManifoldWarning, get_manifold
from manifolds.analysis.images.datasets import open_images
from manifolds.analysis.images.downstream import knn_error
from manifolds.experiments.wang.algorithm_2 import subspace_error
from manifolds.neural import NeuralEigenmaps, RandomCrop
from manifolds.neural._settings import DEFAULTS

VIEWS = get_manifold("flat-torus").sample(120, 3, rng=0).views
DIGITS = open_images(None).load()
IMAGES = DIGITS.train[:120]


def on_views(**settings):
    return NeuralEigenmaps(**{"n_components": 3, "epochs": 20, "bandwidth": 0.5} | settings)


def on_images(**settings):
    return NeuralEigenmaps(**{"n_components": 8, "augment": RandomCrop(), "epochs": 2} | settings)


def test_the_defaults_find_the_modes_of_a_spiral():
    space = get_manifold("swiss-roll-1")
    sample, new = space.sample(1000, 8, rng=1), space.sample(500, rng=2)
    model = NeuralEigenmaps(3).fit(sample.views)
    truth = space.eigenfunctions(new.signal, 3, alpha=0)
    assert subspace_error(model.transform(new.views), truth) < 0.2


@pytest.mark.parametrize("recipe", DEFAULTS)
def test_each_recipe_lowers_its_loss_and_learns_to_ignore_the_crop(recipe):
    """k-NN sees one random view of each digit."""
    torch.manual_seed(0)
    views = RandomCrop()(torch.tensor(DIGITS.train[:600]) / 255)
    model = on_images(n_components=40, recipe=recipe, epochs=10, batch_size=50)
    errors = [
        knn_error(each.fit(DIGITS.train[:600]).transform(views), DIGITS.train_labels[:600], 200)
        for each in (clone(model).set_params(epochs=0), model)
    ]
    assert errors[1] < errors[0] and model.losses_[-1] < model.losses_[1]


def test_a_seed_fixes_the_result_and_nothing_else_is_touched():
    encoder = torch.nn.Sequential(torch.nn.Flatten(), torch.nn.Dropout(), torch.nn.Linear(64, 5))
    before, state = encoder[2].weight.clone(), torch.get_rng_state()
    first, again, other = (
        on_images(encoder=encoder, seed=seed).fit_transform(IMAGES) for seed in (1, 1, 2)
    )
    assert first.shape == (120, 5) and (first == again).all() and (first != other).any()
    assert encoder[2].weight.equal(before) and torch.get_rng_state().equal(state)


def test_bytes_floats_and_tensors_are_the_same_images():
    floats = IMAGES / np.float32(255)
    results = [on_images().fit_transform(x) for x in (IMAGES, floats, torch.tensor(floats))]
    assert np.allclose(results[0], results[1]) and np.allclose(results[0], results[2])


def test_views_are_averaged():
    model = on_views().fit(VIEWS)
    singly = [model.transform(VIEWS[:, view]) for view in range(3)]
    assert model.transform(VIEWS) == pytest.approx(np.mean(singly, axis=0), abs=1e-6)


def test_the_authors_recipe_ends_in_a_relu_and_augments_one_view():
    calls = []
    model = on_images(recipe="author", augment=lambda x: calls.append(len(x)) or x.flip(3))
    assert model.fit_transform(IMAGES).min() == 0 and calls == [50] * 4


def test_a_callback_sees_each_epoch_and_changes_nothing():
    seen = []
    model = on_images().fit(IMAGES, callback=lambda m: seen.append(m.transform(IMAGES)))
    assert len(seen) == 2 and (seen[-1] == on_images().fit_transform(IMAGES)).all()
    assert len(model.losses_) == 2


def test_progress_is_shown_when_asked(capsys):
    on_views().fit(VIEWS)
    assert capsys.readouterr() == ("", "")
    on_views(progress=True).fit(VIEWS)
    assert "epoch 20, loss" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("model", "X"),
    [
        (on_views(seed=np.int64(3)), VIEWS),
        (on_images(), IMAGES),
        (on_images(recipe="author"), IMAGES),
    ],
)
def test_a_saved_model_gives_the_same_outputs(tmp_path, model, X):
    model.fit(X).save(tmp_path / "model.pt")
    loaded = NeuralEigenmaps.load(tmp_path / "model.pt")
    assert (loaded.transform(X) == model.transform(X)).all()
    assert (loaded.settings_, loaded.losses_) == (model.settings_, model.losses_)


def test_loading_asks_for_ones_own_encoder_and_refuses_other_files(tmp_path):
    file = tmp_path / "model.pt"
    model = on_views(encoder=torch.nn.Linear(4, 3)).fit(VIEWS)
    model.save(file)
    loaded = NeuralEigenmaps.load(file, encoder=torch.nn.Linear(4, 3))
    assert (loaded.transform(VIEWS) == model.transform(VIEWS)).all()
    with pytest.raises(ValueError, match="pass it as encoder="):
        NeuralEigenmaps.load(file)
    with pytest.raises(ValueError, match="do not fit the encoder"):
        NeuralEigenmaps.load(file, encoder=torch.nn.Linear(4, 2))
    stored, whole = torch.load(file), file.read_bytes()
    torch.save(stored | {"format": 2}, file)
    with pytest.raises(ValueError, match="has format 2"):
        NeuralEigenmaps.load(file)
    for write in (
        lambda: file.write_bytes(whole[:-40]),
        lambda: file.write_text(""),
        lambda: torch.save(model.encoder_, file),
        lambda: torch.save(model.encoder_.state_dict(), file),
    ):
        write()
        with pytest.raises(ValueError, match="is damaged, or was not written by"):
            NeuralEigenmaps.load(file)


@pytest.mark.parametrize("recipe", ["author", "printed"])
def test_a_collapse_is_reported(recipe):
    model = on_images(recipe=recipe, invariance=1e4, orthogonality=1, epochs=100, batch_size=40)
    with pytest.warns(ManifoldWarning, match="has collapsed") as caught:
        model.fit(IMAGES)
    assert model.rank_ < 2 and caught[0].filename == __file__


def test_divergence_is_reported():
    model = on_views(learning_rate=1e6)
    with pytest.raises(FloatingPointError, match=r"diverged.*learning_rate=1e\+06"):
        model.fit(VIEWS)
    with pytest.raises(NotFittedError):
        model.transform(VIEWS)
    with pytest.warns(ManifoldWarning, match="diverged: the loss rose"):
        on_views(learning_rate=1.0, epochs=3).fit(VIEWS)


@pytest.mark.parametrize(
    ("model", "X", "message"),
    [
        (on_views(recipe="byol"), VIEWS, "choose from printed, author, graph, simclr"),
        (on_views(temperature=0.1), VIEWS, "no use here for temperature=0.1"),
        (on_views(recipe="graph", n_neighbors=3), VIEWS, "no use here for n_neighbors"),
        (on_views(bandwidth="wide"), VIEWS, "bandwidth must be a positive"),
        (on_views(bandwidth=1e-9), VIEWS, "connects nothing"),
        (on_views(batch_size=1), VIEWS, "batch_size must be an integer of at least 2"),
        (on_views(device="abacus"), VIEWS, "device='abacus' cannot be used"),
        (on_views(encoder="resnet"), VIEWS, "must be a torch.nn.Module"),
        (on_views(encoder=torch.nn.Linear(5, 3)), VIEWS, r"cannot take samples of shape \(4,\)"),
        (on_views(encoder=torch.nn.Identity()), VIEWS, "no weights to train"),
        (on_views(kernel_weight=0), VIEWS[:, 0], "needs two views"),
        (on_views(), VIEWS * np.nan, "NaN"),
        (on_views(), 0 * VIEWS, "all 120 samples in X are equal"),
        (on_views(recipe="graph"), np.arange(10_001.0)[:, None], "at most 10,000"),
        (on_images(), IMAGES[:, 0], r"pass X\[:, None\]"),
        (on_images(), IMAGES.transpose(0, 2, 3, 1), "channels first"),
        (on_images(encoder=torch.nn.Conv2d(1, 2, 3)), IMAGES, r"a tensor \(B, N\)"),
        (on_images(augment=lambda x: x[0]), IMAGES, "its batch's shape"),
        (on_images(recipe="graph", n_neighbors=120), IMAGES, "less than the 120 samples"),
    ],
)
def test_bad_input_names_its_cause(model, X, message):
    with pytest.raises(ValueError, match=message):
        model.fit(X)


def test_transform_checks_the_shape():
    with pytest.raises(ValueError, match=r"shape \(1, 7, 8\), but was fitted to \(1, 8, 8\)"):
        on_images().fit(IMAGES).transform(IMAGES[:, :, 1:])
