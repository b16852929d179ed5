"""The passes over the rows that NumPy would make slowly, as they are short across."""

import math

import numpy as np

from ....base._extended import add, divide, from_float, from_int, to_float
from ....base._types import Floats, Ints
from ....jit._compile import kernel


@kernel
def group_means(x: Floats, groups: Ints, counts: Ints) -> Floats:
    """As exact as R's means in extended precision: printing shows the last bit at decimal ties."""
    means, errors = _compensated_sums(x, groups, len(counts))
    for group in range(len(counts)):
        for column in range(x.shape[1]):
            total = add(from_float(means[group, column]), from_float(errors[group, column]))
            means[group, column] = to_float(divide(total, from_int(counts[group])))
    return means


@kernel
def _compensated_sums(x: Floats, groups: Ints, n_groups: int) -> tuple[Floats, Floats]:
    """Each group's column sums, and their rounding errors by Knuth's two-sum."""
    n, p = x.shape
    sums, errors = np.zeros((n_groups, p)), np.zeros((n_groups, p))
    for row in range(n):
        totals, lost = sums[groups[row]], errors[groups[row]]
        for column in range(p):
            before, value = totals[column], x[row, column]
            after = before + value
            added = after - before
            totals[column] = after
            lost[column] += (before - (after - added)) + (value - added)
    return sums, errors


@kernel
def centre_by_group(x: Floats, groups: Ints, means: Floats) -> tuple[Floats, Floats]:
    """The residuals from the group means, and each column's sum of their squares."""
    n, p = x.shape
    residuals, squares = np.empty((n, p)), np.zeros(p)
    for row in range(n):
        mean = means[groups[row]]
        for column in range(p):
            residual = x[row, column] - mean[column]
            residuals[row, column] = residual
            squares[column] += residual * residual
    return residuals, squares


@kernel
def softmax_rows(values: Floats, shifts: Floats) -> None:
    """Turn each row of ``values + shifts`` into probabilities, in place."""
    for row in values:
        largest, total = -math.inf, 0.0
        for column in range(len(row)):
            row[column] += shifts[column]
            largest = max(largest, row[column])
        for column in range(len(row)):
            row[column] = math.exp(row[column] - largest)
            total += row[column]
        for column in range(len(row)):
            row[column] /= total
