"""Sums within clusters, and the variances and effective sizes that follow from them.

An estimate that is a ratio of sums varies as the sum of its clusters' influences does::

    variance = K / (K - 1) * sum(influence of each of the K clusters ** 2)
"""

import math

import numpy as np

from fourfold._stats.arrays import Array, by_counting, dot

# What stands before the name of a method that allows for clusters.
CLUSTERED = "clustered "


def compact(codes: Array) -> tuple[Array, Array]:
    """Number the clusters that occur from 0 up, in order, and return their old codes too.

    >>> compact(np.array([7, 2, 7]))
    (array([1, 0, 1]), array([2, 7]))
    """
    if codes.max(initial=0) > 8 * codes.size:
        ids, places = np.unique(codes, return_inverse=True)
        return places, ids
    return by_counting(codes)


def effective_number(weights: Array) -> float:
    """Return as many equal clusters as would count for what clusters of these weights do (Kish)."""
    total = float(weights.sum())
    return total**2 / float(dot(weights, weights)) if total else 0.0


def freedom_of(weights: Array) -> float:
    """Return the degrees of freedom of a variance between clusters of these weights; one has none."""
    return max(effective_number(weights) - 1, 1.0) if np.count_nonzero(weights) > 1 else 0.0


def unbiasing(weights: Array) -> float:
    """Return K / (K - 1) for the clusters that have any weight."""
    count = np.count_nonzero(weights)
    return count / (count - 1) if count > 1 else math.nan


def trials_of(hits: Array, trials: Array, if_independent: float) -> float:
    """Return the number of independent trials that would give a proportion its variance between clusters.

    It is never more than independent rows would give. With no variance to go by, each cluster's rows
    are taken to be alike. Source: Korn and Graubard (1998), Survey Methodology 24:193-201.
    """
    total = float(trials.sum())
    share = float(hits.sum()) / total
    residuals = hits - share * trials
    variance = unbiasing(trials) * float(dot(residuals, residuals)) / total**2
    if not variance > 1e-24:
        return effective_number(trials)
    return min(share * (1 - share) / variance, if_independent)


def covariance(pos: Array, neg: Array, pos_weights: Array, neg_weights: Array) -> Array:
    """Return the covariance of AUCs from each cluster's influence through each class: a row for each AUC.

    Source: Obuchowski (1997), Biometrics 53:567-578.
    """
    between = np.einsum("ik,jk->ij", pos, neg)
    return np.asarray(
        unbiasing(pos_weights) * np.einsum("ik,jk->ij", pos, pos)
        + unbiasing(neg_weights) * np.einsum("ik,jk->ij", neg, neg)
        + unbiasing(pos_weights + neg_weights) * (between + between.T)
    )
