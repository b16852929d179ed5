"""The scatter of rows about their means: its triangle, its axes, and its robust form.

Signs are whatever Householder's reflections and LAPACK's SVD give. To get R's signs, the matrices
decomposed here are R's, or ones that reduce to the same triangle.
"""

import contextlib
from collections.abc import Callable

import numpy as np

from ...base._errors import DataError, FitError
from ...base._types import Floats, Ints

# Cross-products square the condition number; up to this one they still give 11 digits.
_LARGEST_CONDITION = 200.0
_T_TOLERANCE = 0.01
_T_ROUNDS = 1000
_T_NOISE = 1e-10  # a singular value this small, of columns with unit spread, is rounding error


def check_squares(sizes: Floats) -> None:
    if not np.isfinite(sizes.max()):
        raise DataError("'x' has values so large that their squares overflow")


def principal_axes(rows: Floats, scales: Floats) -> tuple[Floats, Floats]:
    """The singular values of ``rows * scales``, and its right singular vectors as rows."""
    n, p = rows.shape
    if n < 2 * p:
        return np.linalg.svd(rows * scales, full_matrices=False)[1:]
    # LAPACK's own route for a tall matrix, without the left vectors that it would go on to.
    if (quick := _triangle_from_products(rows, scales)) is not None:
        sizes, axes = np.linalg.svd(quick)[1:]
        if _is_well_conditioned(sizes):
            return sizes, axes
    return np.linalg.svd(np.linalg.qr(rows * scales, mode="r"))[1:]


def triangle(rows: Floats, scales: Floats) -> Floats:
    """The R of the QR decomposition of ``rows * scales``, without pivoting."""
    quick = _triangle_from_products(rows, scales)
    if quick is not None and _is_well_conditioned(np.linalg.svd(quick, compute_uv=False)):
        return quick
    return np.linalg.qr(rows * scales, mode="r")


def _triangle_from_products(rows: Floats, scales: Floats) -> Floats | None:
    """A short cut for very tall matrices.

    Householder's triangle, signs included, depends on the rows after the first p only through
    their cross-products. So their Cholesky factor can stand in for them.
    """
    n, p = rows.shape
    if n > 4 * p:
        with contextlib.suppress(np.linalg.LinAlgError):
            rest = np.linalg.cholesky(rows[p:].T @ rows[p:]).T
            return np.linalg.qr(np.concatenate([rows[:p], rest]) * scales, mode="r")
    return None


def _is_well_conditioned(singular_values: Floats) -> bool:
    return bool(singular_values[0] < _LARGEST_CONDITION * singular_values[-1])


def robust_means(
    x: Floats,
    groups: Ints,
    means: Floats,
    spreads: Floats,
    nu: float,
    report: Callable[[Floats], None] | None = None,
) -> tuple[Floats, Floats]:
    """Means and row weights under a t distribution, by reweighting (Kent, Tyler and Vardi 1994)."""
    n, p = x.shape
    weights = np.ones(n)
    for _ in range(_T_ROUNDS):
        residuals = x - means[groups]
        weighted = np.sqrt((1 + p / nu) * weights / n)[:, None] * residuals
        sizes, axes = principal_axes(weighted, 1 / spreads)
        real = sizes > _T_NOISE
        sphered = residuals @ (axes[real].T / sizes[real] / spreads[:, None])
        previous, weights = weights, 1 / (1 + np.einsum("ij,ij->i", sphered, sphered) / nu)
        if report is not None:
            report(weights)
        totals = np.column_stack([np.bincount(groups, weights * column) for column in x.T])
        means = totals / np.bincount(groups, weights)[:, None]
        if np.abs(weights - previous).max() < _T_TOLERANCE:
            return means, weights
    raise FitError(f"the weights of method 't' did not settle in {_T_ROUNDS} rounds")
