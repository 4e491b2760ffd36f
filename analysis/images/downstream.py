"""Classifiers on top of a representation. Each gives scores (queries, classes seen)."""

import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier

from manifolds.analysis.common import Array, Row

NEIGHBOURS = 3  # as in the author's code
_SQUARED_LENGTH = 40  # of a centred point, so that the probe's penalty is blind to the scale


def knn_scores(known: Array, labels: np.ndarray, queries: Array) -> Array:
    """Shares of the vote. A tie goes to the lowest label."""
    return KNeighborsClassifier(NEIGHBOURS).fit(known, labels).predict_proba(queries)


def linear_probe(known: Array, labels: np.ndarray) -> tuple[Array, Array]:
    """The weights (classes, N) and biases of a logistic regression."""
    if len(np.unique(labels)) == 1:  # as a few labels of uneven classes may be
        return np.zeros((1, known.shape[1])), np.zeros(1)
    centre = known.mean(axis=0)
    scale = np.sqrt(known.var(axis=0).sum() / _SQUARED_LENGTH) or 1.0
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        probe = LogisticRegression(max_iter=300).fit((known - centre) / scale, labels)
    weights, biases = probe.coef_ / scale, probe.intercept_ - probe.coef_ @ centre / scale
    if len(weights) == 1:  # of two classes it scores only the second
        return np.vstack([0 * weights, weights]), np.append(0, biases)
    return weights, biases


def scored(scores: Array, labels: np.ndarray, truth: np.ndarray) -> Row:
    """The error and the top-5 accuracy of a classifier that was trained on `labels`."""
    ranked = np.unique(labels)[np.argsort(-scores, axis=1, kind="stable")[:, :5]]
    right = ranked == truth[:, None]
    return {"error": 1 - right[:, 0].mean(), "top5": right.any(axis=1).mean()}


def knn_error(points: Array, labels: np.ndarray, known: int) -> float:
    """The first `known` points vote on the rest."""
    scores = knn_scores(points[:known], labels[:known], points[known:])
    return scored(scores, labels[:known], labels[known:])["error"]
