"""The three ways in which ``multinom`` can merge rows before it fits."""

import numpy as np

from ...base._errors import ArgumentError, RDefectWarning, warn
from ...base._sums import r_cumprod, r_cumsum, row_sums
from ...base._types import Floats
from ._train import Examples


def merge_rows(examples: Examples, summ: int) -> Examples:
    """Merged rows in R's order, on which the fit's rounding depends."""
    x, y, weights = examples
    if summ == 1:
        return _merge_by_code(examples)
    if y.shape[1] == 1:
        raise ArgumentError("'summ' of 2 or 3 needs more than two classes, or a matrix of counts")
    if summ == 2:
        rows, totals = _sum_over_equal_rows(np.hstack([x, y]), weights[:, None])
        return Examples(rows[:, : x.shape[1]], rows[:, x.shape[1] :], totals[:, 0])
    rows, counts = _sum_over_equal_rows(x, y * weights[:, None])
    return Examples(rows, counts, np.ones(len(rows)))


def _sum_over_equal_rows(rows: Floats, amounts: Floats) -> tuple[Floats, Floats]:
    distinct, groups = np.unique(rows, axis=0, return_inverse=True)
    if len(distinct) == 1:
        raise ArgumentError("'summ' would merge all rows into one, which R refuses; use summ=0")
    totals = np.zeros((len(distinct), amounts.shape[1]))
    np.add.at(totals, groups.ravel(), amounts)
    return distinct, totals


def _merge_by_code(examples: Examples) -> Examples:
    """Read each row as the digits of one number, and merge rows whose numbers are equal."""
    x, y, weights = examples
    rows = np.hstack([x, y])
    with np.errstate(over="ignore", invalid="ignore"):
        places = r_cumprod(rows.max(axis=0) + 1)
        codes = row_sums(rows * places)
    _, firsts, groups, sizes = np.unique(
        codes, return_index=True, return_inverse=True, return_counts=True
    )
    # R cuts the weights into groups in the data's order, not in the sorted one.
    totals = np.diff(r_cumsum(weights)[sizes.cumsum() - 1], prepend=0.0)
    if (rows != rows[firsts][groups]).any() or not np.allclose(
        totals, np.bincount(groups, weights)
    ):
        warn(
            "as in R, summ=1 has merged unequal rows or given them other rows' weights; "
            "summ=0 and summ=2 do not",
            RDefectWarning,
        )
    return Examples(x[firsts], y[firsts], totals)
