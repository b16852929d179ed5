"""A predictor as ranks, which is all that a curve depends on."""

import numpy as np

from ...base._types import Bools, Floats, Ints
from .kernels._areas import WHOLE, Ranked, Reading, curve_of, read_curve


def ranked(predictor: Floats, is_case: Bools, direction: str) -> tuple[Ranked, Floats]:
    """The ranks, and the distinct values in their order. "<" says that cases have the higher."""
    distinct, ranks = np.unique(predictor, return_inverse=True)
    if direction == ">":
        distinct, ranks = distinct[::-1], len(distinct) - 1 - ranks
    cells = (2 * ranks + is_case).astype(np.int64)
    return Ranked(cells, cells[~is_case], cells[is_case], len(distinct)), distinct


def cell_counts(ranks: Ranked) -> Ints:
    return np.bincount(ranks.cells, minlength=2 * ranks.ranks).astype(np.int64)


def whole_area(predictor: Floats, is_case: Bools, direction: str) -> float:
    """The area under the curve of finite values from both classes."""
    curve = curve_of(cell_counts(ranked(predictor, is_case, direction)[0]), 1.0)
    return read_curve(*curve, Reading(WHOLE, 1.0))


def thresholds_between(distinct: Floats, direction: str) -> Floats:
    """Midpoints, and an infinity at each end.

    Where rounding puts a midpoint on one of its neighbours, it goes to the one that counts as a
    case.
    """
    outer = -np.inf if direction == "<" else np.inf
    before, after = np.append(outer, distinct), np.append(distinct, -outer)
    with np.errstate(over="ignore"):
        middle = (before + after) / 2
    middle = np.where(np.abs(middle) > 1e100, before / 2 + after / 2, middle)
    return np.where((middle == before) & np.isfinite(before), after, middle)
