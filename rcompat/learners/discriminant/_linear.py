"""Fisher's discriminants in two stages: sphere the groups, then rotate to their means' axes."""

import math
from dataclasses import dataclass

import numpy as np

from ...base._errors import DataError, warn
from ...base._types import Floats, Ints
from ...base.text import print_table, zapsmall
from ._scatter import check_squares, principal_axes, robust_means
from .kernels._rows import centre_by_group, group_means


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
        means, weights = robust_means(x, groups, means, spreads, nu, _print_summary)
        residuals = np.sqrt(weights)[:, None] * (x - means[groups])
        share = nu / (nu - 2) * (1 + p / nu) / n
    else:
        share = 1 / (n - len(counts) if method == "moment" else n)
    sizes, axes = principal_axes(residuals, math.sqrt(share) / spreads)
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
    check_squares(spreads)


def _print_summary(values: Floats) -> None:
    figures = np.insert(np.quantile(values, np.linspace(0, 1, 5)), 3, values.mean())
    names = ("Min.", "1st Qu.", "Median", "Mean", "3rd Qu.", "Max.")
    print(print_table(zapsmall(figures, 8), names, digits=4), end="")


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
