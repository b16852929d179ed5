"""Fisher's discriminants in two stages: sphere the groups, then rotate to their means' axes.

A discriminant's sign is whatever LAPACK's SVD gives. To get R's signs, the matrices decomposed here
are R's, or ones that LAPACK reduces to the same triangle.
"""

import contextlib
import math
from dataclasses import dataclass

import numpy as np

from ...base._errors import DataError, FitError, warn
from ...base._types import Floats, Ints
from ...base.text import print_table, zapsmall
from ._kernel import centre_by_group, group_means

# Cross-products square the condition number; up to this one they still give 11 digits.
_LARGEST_CONDITION = 200.0
_T_TOLERANCE = 0.01
_T_ROUNDS = 1000
_T_NOISE = 1e-10  # a singular value this small, of columns with unit spread, is rounding error


@dataclass(frozen=True)
class Within:
    """The group means, and a map under which the scatter about them is spherical."""

    means: Floats
    sphering: Floats


def within_groups(
    x: Floats,
    groups: Ints,
    counts: Ints,
    names: tuple[str, ...] | None,
    method: str,
    nu: float,
    tol: float,
) -> Within:
    n, p = x.shape
    means = group_means(x, groups, counts)
    residuals, squares = centre_by_group(x, groups, means)
    spreads = np.sqrt(squares / max(n - 1, 1))
    _check_spreads(spreads, names, tol)
    if method == "t":
        means, weights = _robust_means(x, groups, means, spreads, nu)
        residuals = np.sqrt(weights)[:, None] * (x - means[groups])
        share = nu / (nu - 2) * (1 + p / nu) / n
    else:
        share = 1 / (n - len(counts) if method == "moment" else n)
    sizes, axes = _principal_axes(residuals, math.sqrt(share) / spreads)
    rank = np.count_nonzero(sizes > tol)
    if rank == 0:
        raise DataError("rank = 0: variables are numerically constant")
    if rank < p:
        warn("variables are collinear")
    return Within(means, axes[:rank].T / sizes[:rank] / spreads[:, None])


def _check_spreads(spreads: Floats, names: tuple[str, ...] | None, tol: float) -> None:
    if spreads.min() < tol or not spreads.all():
        constant = np.flatnonzero((spreads < tol) | (spreads == 0))
        listed = " ".join(f"{i + 1} ({names[i]})" if names else str(i + 1) for i in constant)
        subject = (
            f"variables {listed} appear" if len(constant) > 1 else f"variable {listed} appears"
        )
        raise DataError(f"{subject} to be constant within groups")
    if not math.isfinite(spreads.max()):
        raise DataError("'x' has values so large that their squares overflow")


def _principal_axes(rows: Floats, scales: Floats) -> tuple[Floats, Floats]:
    """The singular values of ``rows * scales``, and its right singular vectors as rows."""
    n, p = rows.shape
    if n < 2 * p:
        return np.linalg.svd(rows * scales, full_matrices=False)[1:]
    if n > 4 * p:
        # Householder's triangle, signs included, depends on the rows after the first p only
        # through their cross-products. So their Cholesky factor can stand in for them.
        with contextlib.suppress(np.linalg.LinAlgError):
            rest = np.linalg.cholesky(rows[p:].T @ rows[p:]).T
            sizes, axes = _through_triangle(np.concatenate([rows[:p], rest]) * scales)
            if sizes[0] < _LARGEST_CONDITION * sizes[-1]:
                return sizes, axes
    return _through_triangle(rows * scales)


def _through_triangle(tall: Floats) -> tuple[Floats, Floats]:
    """LAPACK's own route for a tall matrix, without the left vectors that it would go on to."""
    return np.linalg.svd(np.linalg.qr(tall, mode="r"))[1:]


def _robust_means(
    x: Floats, groups: Ints, means: Floats, spreads: Floats, nu: float
) -> tuple[Floats, Floats]:
    """Means and row weights under a t distribution, by reweighting (Kent, Tyler and Vardi 1994)."""
    n, p = x.shape
    weights = np.ones(n)
    for _ in range(_T_ROUNDS):
        residuals = x - means[groups]
        weighted = np.sqrt((1 + p / nu) * weights / n)[:, None] * residuals
        sizes, axes = _principal_axes(weighted, 1 / spreads)
        real = sizes > _T_NOISE
        sphered = residuals @ (axes[real].T / sizes[real] / spreads[:, None])
        previous, weights = weights, 1 / (1 + np.einsum("ij,ij->i", sphered, sphered) / nu)
        print(_summary_text(weights), end="")
        totals = np.column_stack([np.bincount(groups, weights * column) for column in x.T])
        means = totals / np.bincount(groups, weights)[:, None]
        if np.abs(weights - previous).max() < _T_TOLERANCE:
            return means, weights
    raise FitError(f"the weights of method 't' did not settle in {_T_ROUNDS} rounds")


def _summary_text(values: Floats) -> str:
    figures = np.insert(np.quantile(values, np.linspace(0, 1, 5)), 3, values.mean())
    names = ("Min.", "1st Qu.", "Median", "Mean", "3rd Qu.", "Max.")
    return print_table(zapsmall(figures, 8), names, digits=4)


def discriminants(
    within: Within, prior: Floats, n: int, method: str, tol: float
) -> tuple[Floats, Floats]:
    """The coefficients, and the ratios of between- to within-group standard deviations."""
    if len(prior) < 2:
        raise DataError("'grouping' must have at least two groups that are not empty")
    share = 1 / (len(prior) if method == "mle" else len(prior) - 1)
    centred = within.means - prior @ within.means
    between = np.sqrt(n * prior * share)[:, None] * centred @ within.sphering
    _, ratios, axes = np.linalg.svd(between, full_matrices=False)
    rank = np.count_nonzero(ratios > tol * ratios[0])
    if rank == 0:
        raise DataError("group means are numerically identical")
    return within.sphering @ axes[:rank].T, ratios[:rank]
