"""Algorithm 2 and its baselines. They see arrays, never a manifold, and need PyTorch."""

from manifolds._common import require_extra

require_extra("manifolds.neural", "neural", ModuleNotFoundError)

from manifolds.neural._augment import ColourJitter, RandomCrop
from manifolds.neural._encoders import conv_net, resnet20, strided_net
from manifolds.neural._estimator import NeuralEigenmaps
from manifolds.neural._finetune import fine_tuned_scores
from manifolds.neural._training import augmented_views, reproducible

__all__ = [
    "ColourJitter",
    "NeuralEigenmaps",
    "RandomCrop",
    "augmented_views",
    "conv_net",
    "fine_tuned_scores",
    "reproducible",
    "resnet20",
    "strided_net",
]
