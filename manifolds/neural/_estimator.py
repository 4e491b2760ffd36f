"""Wang's Algorithm 2 (arXiv 2211.00460) and its baselines, as a scikit-learn transformer."""

import math
import os
from collections.abc import Callable, Iterator
from copy import deepcopy
from typing import Any, Self

import numpy as np
import torch
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data
from torch import Tensor, nn

from manifolds._common import Array, check_choice, check_count
from manifolds.learning._views import named_part
from manifolds.neural import _recipes as recipes
from manifolds.neural._device import default_device
from manifolds.neural._encoders import Perceptron, conv_net
from manifolds.neural._health import SETTLED, directions, warn_of_training
from manifolds.neural._samples import Augment, Samples
from manifolds.neural._saving import read_model, write_model
from manifolds.neural._settings import DEFAULTS, settings_of
from manifolds.neural._training import outputs, seeded, train


class NeuralEigenmaps(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """An encoder Θ that lowers Σ W‖Θ(x) − Θ(y)‖² + λ₁ Σ‖Θ(x′) − Θ(x″)‖² + λ₂ ‖Gram − I‖².

    A setting left at None takes its recipe's value, which differs for images with three channels.
    One that the recipe does not use is refused.

    Parameters
    ----------
    n_components : int, default 40
        The outputs N of the default encoder. The constant function takes one of them.
    encoder : torch.nn.Module, optional
        From a batch to (B, N); a copy is trained. By default it is a perceptron, or for images
        (C, H, W) `conv_net`: the paper's for "author", else with 16 filters and 256 hidden units.
    augment : callable, optional
        From a batch of samples to a random view of each, called on the device.
    recipe : str, default "printed"
        "printed" is the paper's loss, and "author" that of his public code, with its final ReLU and
        plain first view. "graph" draws the pairs in proportion to W. The baselines are "simclr",
        "barlow-twins", "moco" and "nnclr".
    bandwidth : float or "auto", optional
        t in exp(-|x - y|² / t). "author" divides |x - y|² by D.
    kernel_weight, invariance, orthogonality : float, optional
        The factors 1, λ₁ and λ₂ of the three terms. For "graph" the first two give the odds that a
        pair is an edge, and the last is by default "auto", which follows the data. For
        "barlow-twins" the last is the factor of the off-diagonal.
    n_neighbors : int, optional
        For "graph" with `augment`, the number of edges from each sample. Given to a baseline, it
        makes that draw its pairs from the same graph.
    temperature : float, optional
        Of "simclr", "moco" and "nnclr".
    batch_size, epochs : int, optional
        With 0 epochs the encoder stays untrained.
    learning_rate : float, optional
        Adam's.
    seed : int, default 0
        On one machine and number of threads, equal seeds give equal weights on the CPU.
    device : str, optional
        By default a GPU if there is one.
    progress : bool, default False
        Show a bar on standard error.

    Attributes
    ----------
    encoder_ : torch.nn.Module
        The trained module.
    settings_ : dict
        Those that were used.
    losses_ : list of float
        Each epoch's mean loss.
    rank_ : int
        The number of directions in which the outputs vary. Under a quarter of N, `fit` warns.

    Examples
    --------
    >>> from manifolds import get_manifold
    >>> from manifolds.neural import NeuralEigenmaps
    >>> views = get_manifold("flat-torus").sample(200, n_views=4, rng=0).views
    >>> model = NeuralEigenmaps(3, bandwidth=0.2, epochs=5).fit(views)
    >>> model.transform(views).shape
    (200, 3)
    """

    def __init__(
        self,
        n_components: int = 40,
        *,
        encoder: nn.Module | None = None,
        augment: Augment | None = None,
        recipe: str = "printed",
        bandwidth: float | str | None = None,
        kernel_weight: float | None = None,
        invariance: float | None = None,
        orthogonality: float | str | None = None,
        n_neighbors: int | None = None,
        temperature: float | None = None,
        batch_size: int | None = None,
        epochs: int | None = None,
        learning_rate: float | None = None,
        seed: int = 0,
        device: str | None = None,
        progress: bool = False,
    ) -> None:
        self.n_components = n_components
        self.encoder = encoder
        self.augment = augment
        self.recipe = recipe
        self.bandwidth = bandwidth
        self.kernel_weight = kernel_weight
        self.invariance = invariance
        self.orthogonality = orthogonality
        self.n_neighbors = n_neighbors
        self.temperature = temperature
        self.batch_size = batch_size
        self.epochs = epochs
        self.learning_rate = learning_rate
        self.seed = seed
        self.device = device
        self.progress = progress

    def fit(
        self, X: ArrayLike, y: object = None, *, callback: Callable[[Self], object] | None = None
    ) -> Self:
        """Train the encoder. Training that reaches a NaN raises FloatingPointError.

        Parameters
        ----------
        X : array (m, ...) or (m, n, D)
            Samples of any shape or, with no `augment`, their views. Bytes are pixels, and are
            divided by 255.
        y : ignored
            It is there for scikit-learn's pipelines.
        callback : callable, optional
            Gets this model after each epoch.

        Returns
        -------
        NeuralEigenmaps
            This estimator, fitted.

        Examples
        --------
        >>> from manifolds import get_manifold
        >>> from manifolds.neural import NeuralEigenmaps
        >>> views = get_manifold("flat-torus").sample(200, n_views=4, rng=0).views
        >>> model = NeuralEigenmaps(3, bandwidth=0.2, epochs=5).fit(views)
        >>> len(model.losses_)
        5
        """
        self._check_parameters()
        samples = Samples.read(X, self.augment, self._device(), views=self.augment is None)
        if all(np.array_equal(each, samples.data[0]) for each in samples.data):
            raise ValueError(
                f"all {len(samples)} samples in X are equal, so there is no embedding "
                f"(n_samples={len(samples)})"
            )
        with seeded(self.seed, samples.device):
            some = samples.thinned(2000)
            network = self._network(some.plain(slice(None), slice(None)).flatten(0, 1))
            width = _width(network, some)
            settings = settings_of(self.recipe, self.get_params(), samples, width)
            validate_data(self, named_part(X, "X"), skip_check_array=True, ensure_2d=False)
            self.encoder_, self.settings_, self._shape = network, settings, samples.shape
            self.n_features_in_, self._n_features_out = math.prod(samples.shape), width
            self.losses_: list[float] = []
            self.rank_: int | None = None
            try:
                for loss in self._train(samples):
                    self.losses_.append(loss)
                    if callback is not None:
                        callback(self)
            except (FloatingPointError, ValueError):  # Ctrl-C keeps the weights so far
                del self.encoder_
                raise
        steps = settings["epochs"] * (len(samples) // settings["batch_size"])
        size = recipes.output_size(self.recipe, settings) if steps >= SETTLED else 0.0
        self.rank_ = directions(outputs(network, some), size)
        warn_of_training(self.losses_, self.rank_, min(width, len(some)) - 1)
        return self

    def transform(self, X: ArrayLike) -> Array:
        """Encode samples, with no augmentation.

        Parameters
        ----------
        X : array (m, ...) or (m, n, D)
            Samples of the fitted shape, or their views.

        Returns
        -------
        ndarray (m, N)
            The outputs; of views, their mean.

        Examples
        --------
        >>> from manifolds import get_manifold
        >>> from manifolds.neural import NeuralEigenmaps
        >>> views = get_manifold("flat-torus").sample(200, n_views=4, rng=0).views
        >>> model = NeuralEigenmaps(3, bandwidth=0.2, epochs=5).fit(views)
        >>> model.transform(views[:10, 0]).shape
        (10, 3)
        """
        samples = self._samples(X)
        if self.encoder is None and len(self._shape) == 1 and samples.device.type == "cpu":
            # In single precision a point's last digits would depend on the others in its batch.
            return outputs(deepcopy(self.encoder_).double(), samples, torch.float64)
        return outputs(self.encoder_, samples)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the weights and the settings. `encoder` and `augment` are code, and are not stored.

        Parameters
        ----------
        path : str or Path
            The file, which is replaced whole or not at all.

        Returns
        -------
        None
            `load` reads it, in this version and in every later one.

        Examples
        --------
        >>> import pathlib, tempfile
        >>> from manifolds import get_manifold
        >>> from manifolds.neural import NeuralEigenmaps
        >>> views = get_manifold("flat-torus").sample(200, n_views=4, rng=0).views
        >>> model = NeuralEigenmaps(3, bandwidth=0.2, epochs=5).fit(views)
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     model.save(file := pathlib.Path(folder, "encoder.pt"))
        ...     file.exists()
        True
        """
        check_is_fitted(self, "encoder_")
        plain = {k: v for k, v in self.get_params().items() if k not in ("encoder", "augment")}
        fitted = self.settings_, self.losses_, self.rank_, self._shape
        content = {"parameters": plain | {"device": None}, "fitted": fitted}
        if hasattr(self, "feature_names_in_"):
            content["feature_names"] = self.feature_names_in_.tolist()
        write_model(path, content | {"own_encoder": self.encoder is not None}, self.encoder_)

    @classmethod
    def load(cls, path: str | os.PathLike[str], **parameters: Any) -> Self:
        """Read what `save` wrote. No code in the file is run.

        Parameters
        ----------
        path : str or Path
            The file.
        **parameters
            Are set on the model, as `augment` and `device` may be. Give the same kind of `encoder`
            if the model had its own.

        Returns
        -------
        NeuralEigenmaps
            Fitted.

        Examples
        --------
        >>> import pathlib, tempfile
        >>> from manifolds import get_manifold
        >>> from manifolds.neural import NeuralEigenmaps
        >>> views = get_manifold("flat-torus").sample(200, n_views=4, rng=0).views
        >>> model = NeuralEigenmaps(3, bandwidth=0.2, epochs=5).fit(views)
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     model.save(file := pathlib.Path(folder, "encoder.pt"))
        ...     again = NeuralEigenmaps.load(file)
        >>> print((again.transform(views) == model.transform(views)).all())
        True
        """
        content, weights = read_model(path)
        model = cls(**content["parameters"] | parameters)
        model._check_parameters()
        if content["own_encoder"] and model.encoder is None:
            raise ValueError(f"{path} holds the weights of your own module; pass it as encoder=")
        model.settings_, model.losses_, model.rank_, shape = content["fitted"]
        model._shape, model.n_features_in_ = tuple(shape), math.prod(shape)
        if "feature_names" in content:
            model.feature_names_in_ = np.array(content["feature_names"], dtype=object)
        blank = Samples(np.zeros((2, 1, *model._shape)), None, model._device())
        with seeded(model.seed, blank.device):
            model.encoder_ = model._network(blank.plain(slice(None)))
        try:
            model.encoder_.load_state_dict(weights)
        except RuntimeError as error:
            raise ValueError(f"the weights in {path} do not fit the encoder: {error}") from error
        model._n_features_out = outputs(model.encoder_, blank).shape[1]
        return model

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "encoder_")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.three_d_array = True
        return tags

    def _samples(self, X: ArrayLike) -> Samples:
        check_is_fitted(self, "encoder_")
        validate_data(self, named_part(X, "X"), reset=False, skip_check_array=True, ensure_2d=False)
        samples = Samples.read(X, None, self._device(), views=len(self._shape) == 1)
        if samples.shape != self._shape:
            raise ValueError(
                f"X has {math.prod(samples.shape)} features, but {type(self).__name__} is "
                f"expecting {self.n_features_in_} features as input: it got samples of shape "
                f"{samples.shape}, but was fitted to {self._shape}"
            )
        return samples

    def _train(self, samples: Samples) -> Iterator[float]:
        settings, network = self.settings_, self.encoder_
        loss = recipes.loss_of(self.recipe, settings, len(samples))
        pairs = recipes.pairs_of(self.recipe, settings, samples)
        return train(
            network,
            lambda: (loss(network, *views) for views in pairs()),
            settings["epochs"],
            len(samples) // settings["batch_size"],
            settings["learning_rate"],
            decay=self.recipe != "author",
            progress=self.progress,
        )

    def _network(self, examples: Tensor) -> nn.Module:
        if self.encoder is not None:
            network = deepcopy(self.encoder).to(examples.device, torch.float32)
        elif examples.ndim == 4:
            size = {} if self.recipe == "author" else {"filters": 16, "hidden": 256}
            network = conv_net(examples.shape[1:], self.n_components, **size).to(examples.device)
        else:
            network = Perceptron(examples, self.n_components).to(examples.device)
        return nn.Sequential(network, nn.ReLU()) if self.recipe == "author" else network

    def _device(self) -> torch.device:
        found = self.device or default_device()
        try:
            return torch.empty(0, device=found).device
        except (RuntimeError, AssertionError, TypeError) as error:
            raise ValueError(f"device={self.device!r} cannot be used: {error}") from error

    def _check_parameters(self) -> None:
        check_count("n_components", self.n_components)
        check_count("seed", self.seed, least=0)
        check_choice("recipe", self.recipe, DEFAULTS)
        if not (self.encoder is None or isinstance(self.encoder, nn.Module)):
            raise ValueError(f"encoder must be a torch.nn.Module, got {self.encoder!r}")
        if not (self.augment is None or callable(self.augment)):
            raise ValueError(f"augment must be a function of a batch, got {self.augment!r}")


def _width(network: nn.Module, samples: Samples) -> int:
    """The number of outputs. This first pass also gives lazy modules their weights."""
    try:
        with torch.no_grad():
            out = network.eval()(samples.plain(slice(2)))
    except RuntimeError as error:
        message = f"the encoder cannot take samples of shape {samples.shape}: {error}"
        raise ValueError(message) from error
    if not isinstance(out, Tensor) or out.ndim != 2:
        found = tuple(out.shape) if isinstance(out, Tensor) else type(out).__name__
        raise ValueError(f"the encoder must map a batch to a tensor (B, N), but gave {found}")
    if not any(each.requires_grad for each in network.parameters()):
        raise ValueError("the encoder has no weights to train")
    return out.shape[1]
