"""Each class's log score for a row, to the bit: the last bits decide among classes that tie."""

import math

import numpy as np

from ....base._extended import add_float, from_float, to_float
from ....base._types import Floats, Ints
from ....jit import libm
from ....jit._compile import inner, kernel
from ....jit._interrupt import check_interrupt

_NORMAL_PEAK = 0.3989422804014327
#: So many standard deviations out, a density is below the least double.
_VANISHING = math.sqrt(2 * 1073 * 0.6931471805599453)


@inner
def _normal_density(x: float, mean: float, sd: float) -> float:
    if math.isnan(mean) or not sd >= 0 or (math.isinf(x) and x == mean):
        return math.nan
    if sd == 0:
        return math.inf if x == mean else 0.0
    distance = abs((x - mean) / sd)
    if not distance <= _VANISHING:
        return 0.0
    if distance < 5:
        return _NORMAL_PEAK * libm.exp(-0.5 * distance * distance) / sd
    coarse = np.rint(distance * 65536.0) / 65536.0  # whose square is exact
    fine = distance - coarse
    tail = libm.exp(-0.5 * coarse * coarse) * libm.exp((-0.5 * fine - coarse) * fine)
    return _NORMAL_PEAK / sd * tail


@kernel
def log_scores(
    rows: Floats, starts: Ints, tables: Floats, counts: Floats, threshold: float, eps: float
) -> Floats:
    """``tables`` has a row for each class, and each variable's columns from its start on.

    A variable with a negative start ``~s`` is a factor, whose values are codes from 0, and whose
    table holds logarithms. That of a number holds the mean and the standard deviation.
    """
    scores = np.empty((len(rows), len(counts)))
    for group in range(len(counts)):
        table, of_count = tables[group], libm.log(counts[group])
        for row in range(len(rows)):
            if row % 1024 == 0:
                check_interrupt()
            total = from_float(0.0)
            for variable in range(len(starts)):
                value, start = rows[row, variable], starts[variable]
                if math.isnan(value):
                    continue
                if start < 0:
                    term = table[~start + int(value)]
                else:
                    density = _normal_density(value, table[start], table[start + 1])
                    term = libm.log(threshold if density <= eps else density)
                total = add_float(total, term)
            scores[row, group] = of_count + to_float(total)
    return scores


@kernel
def posteriors(scores: Floats) -> Floats:
    """Each class's share is found apart from the others', so that none can overflow."""
    shares = np.empty(scores.shape)
    for row in range(len(scores)):
        if row % 1024 == 0:
            check_interrupt()
        for group in range(scores.shape[1]):
            total = from_float(0.0)
            for other in range(scores.shape[1]):
                total = add_float(total, libm.exp(scores[row, other] - scores[row, group]))
            shares[row, group] = 1.0 / to_float(total)
    return shares
