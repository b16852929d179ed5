"""A normal distribution for each group, and its posteriors (Ripley 1996, sections 2.4 and 2.5).

``distances`` are the rows' squared Mahalanobis distances, with a column for each group.
"""

from dataclasses import dataclass

import numpy as np

from ...base._columns import Factor
from ...base._errors import DataError
from ...base._types import Floats, Ints
from ._linear_posterior import normalised, squared_lengths
from ._scatter import check_squares, robust_means, triangle
from .kernels._rows import group_means, softmax_rows

_RANK_TOLERANCE = 1e-7  # that of R's qr: the share of a column that the earlier ones must leave
_LEAST_REMAINDER = 1e-10  # R's floor for the share of a determinant that is left without a row


@dataclass(frozen=True)
class Normals:
    """Each group's mean, the triangle that spheres it, and its covariance's log determinant."""

    means: Floats
    spherings: Floats
    ldet: Floats

    def distances(self, x: Floats) -> Floats:
        pairs = zip(self.means, self.spherings)
        return np.column_stack([squared_lengths((x - mean) @ sphering) for mean, sphering in pairs])


def fit_normals(x: Floats, groups: Factor, method: str, nu: float) -> Normals:
    counts, labels, p = groups.counts(), groups.levels.labels, x.shape[1]
    if counts.min() <= p:
        raise DataError(
            f"some group is too small for 'qda': {labels[counts.argmin()]} has {counts.min()} "
            f"rows, and each needs {p + 1}, one more than there are variables"
        )
    means, roots = group_means(x, groups.codes, counts), np.empty((len(counts), p, p))
    for group, (label, count) in enumerate(zip(labels, counts)):
        rows = x[groups.codes == group]
        root = _full_rank_root(rows - means[group], label)
        if method == "t":
            one_group, spreads = np.zeros(count, np.int32), _lengths(root) / np.sqrt(count)
            (means[group],), weights = robust_means(rows, one_group, means[[group]], spreads, nu)
            root = _full_rank_root(np.sqrt(weights)[:, None] * (rows - means[group]), label)
            roots[group] = root * np.sqrt((1 + p / nu) / count)
        else:
            roots[group] = root / np.sqrt(count - (method == "moment"))
    ldet = 2 * np.log(np.abs(np.diagonal(roots, axis1=1, axis2=2))).sum(axis=1)
    return Normals(means, np.triu(np.linalg.inv(roots)), ldet)


def _full_rank_root(residuals: Floats, label: str) -> Floats:
    """The upper triangle whose cross-products are those of ``residuals``."""
    lengths = _lengths(residuals)
    check_squares(lengths)
    if lengths.all():
        root = triangle(residuals, 1 / lengths)
        if np.abs(np.diagonal(root)).min() >= _RANK_TOLERANCE:
            return root * lengths
    raise DataError(
        f"rank deficiency in group {label}: a variable is constant there, or is a combination "
        "of others"
    )


def _lengths(columns: Floats) -> Floats:
    return np.sqrt(squared_lengths(columns.T))


def plug_in(distances: Floats, ldet: Floats, prior: Floats) -> Floats:
    """Treat the estimates as the true parameters."""
    posterior = -0.5 * distances
    softmax_rows(posterior, np.log(prior) - 0.5 * ldet)
    return posterior


def debiased(distances: Floats, ldet: Floats, prior: Floats, counts: Ints, p: int) -> Floats:
    """Correct each log density for its bias. ``p`` counts the variables."""
    from scipy.special import digamma

    # As in R, the sum has a term for each group, where the theory has one for each variable.
    halves = 0.5 * (counts[:, None] - np.arange(1, len(counts) + 1))
    digammas = np.where(halves == 0, np.nan, digamma(halves))
    ldet_bias = digammas.sum(axis=1) - p * np.log((counts - 1) / 2)
    posterior = -0.5 * (1 - (p - 1) / (counts - 1)) * distances
    softmax_rows(posterior, np.log(prior) - 0.5 * (ldet - ldet_bias) + p / (2 * counts))
    return posterior


def predictive(distances: Floats, ldet: Floats, prior: Floats, counts: Ints, p: int) -> Floats:
    """Integrate the parameters out, which gives t densities. As in R, a far row can underflow."""
    tails = (1 + distances / (counts + 1)) ** (-counts / 2)
    return normalised(prior * np.exp(-ldet / 2) * tails * (counts + 1.0) ** (-p / 2))


def leave_one_out(
    normals: Normals,
    x: Floats,
    groups: Ints,
    counts: Ints,
    prior: Floats,
    method: str,
    *,
    one_scale: bool,
) -> Floats:
    """The posteriors of the training rows, each as if it had been left out.

    Removing a row changes its own group's scatter by rank one, so no refit is needed. R's ``CV``
    puts all rows on ``one_scale``, where a far one can underflow; its ``predict`` does not.
    """
    distances, own, sizes = normals.distances(x), (np.arange(len(x)), groups), counts[groups]
    freedom = sizes - (method == "moment")
    stretch, shrinkage = sizes / (sizes - 1), (freedom - 1) / freedom
    remainder = np.maximum(1 - stretch / freedom * distances[own], _LEAST_REMAINDER)
    # A row's distance from the mean and covariance of the others, and their determinant's change.
    distances[own] *= stretch**2 * shrinkage / remainder
    distances[own] += np.log(remainder) - x.shape[1] * np.log(shrinkage)
    costs = 0.5 * (distances + normals.ldet) - np.log(prior)
    least = np.fmin.reduce(costs, axis=None if one_scale else 1, keepdims=True)
    return normalised(np.exp(least - costs))
