"""lda's posterior probabilities (Ripley 1996, sections 2.4, 2.5 and 3.1).

``scores`` are the rows and ``centres`` the group means, both in a space where each group's
scatter is spherical.
"""

import numpy as np

from ...base._types import Floats, Ints
from .kernels._rows import softmax_rows


def plug_in(scores: Floats, centres: Floats, prior: Floats) -> Floats:
    """Treat the estimates as the true parameters."""
    posterior = scores @ centres.T
    softmax_rows(posterior, np.log(prior) - 0.5 * squared_lengths(centres))
    return posterior


def debiased(scores: Floats, centres: Floats, prior: Floats, counts: Ints) -> Floats:
    """Use an unbiased estimate of each log density."""
    freedom, dimensions = counts.sum() - len(counts), centres.shape[1]
    damping = (freedom - dimensions - 1) / freedom
    posterior = scores @ (damping * centres.T)
    shifts = np.log(prior) - dimensions / counts - 0.5 * damping * squared_lengths(centres)
    softmax_rows(posterior, shifts)
    return posterior


def predictive(scores: Floats, centres: Floats, prior: Floats, counts: Ints, p: int) -> Floats:
    """Integrate the parameters out under a vague prior. ``p`` counts the variables."""
    n = counts.sum()
    freedom, shares = n - len(counts), counts / (counts + 1)
    distances = _squared_distances(scores * np.sqrt(n / freedom), centres)
    return normalised(
        prior * shares ** (p / 2) * (1 + distances * shares / n) ** (-(freedom + 1) / 2)
    )


def leave_one_out(
    scores: Floats, centres: Floats, prior: Floats, groups: Ints, counts: Ints, freedom: int
) -> Floats:
    """Unnormalised posteriors of the training rows, each as if it had been left out.

    Removing a row changes the scatter by rank one, so no refit is needed. ``freedom`` is the
    divisor of the covariance. As in R, all rows share one scale, and a far one can underflow.
    """
    rows, sizes = np.arange(len(scores)), counts[groups]
    residuals = scores - centres[groups]
    distances = _squared_distances(scores, centres)
    own = distances[rows, groups]
    leverage = sizes / ((sizes - 1) * freedom)
    remaining = 1 - leverage * own
    for group, centre in enumerate(centres):
        overlap = np.einsum("ij,ij->i", scores - centre, residuals)
        distances[:, group] += leverage * overlap**2 / remaining
    distances[rows, groups] = own * (sizes / (sizes - 1)) ** 2 / remaining
    costs = 0.5 * (freedom - 1) / freedom * distances - np.log(prior)
    return np.exp(np.fmin.reduce(costs, axis=None) - costs)


def normalised(densities: Floats) -> Floats:
    return densities / densities.sum(axis=1, keepdims=True)


def squared_lengths(rows: Floats) -> Floats:
    return np.einsum("ij,ij->i", rows, rows)


def _squared_distances(scores: Floats, centres: Floats) -> Floats:
    return np.column_stack([squared_lengths(scores - centre) for centre in centres])
