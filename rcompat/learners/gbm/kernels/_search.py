"""The best split of one node, by weighted least squares on the loss's gradient.

A split has three children: left, right and missing. Candidates are met variable by variable in
ascending order, and only a strictly larger gain replaces the best so far. Rounding therefore
decides between equivalent splits, so every sum here keeps R's order: in particular the right side
is the node's total less each row in turn.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from ....base._types import Floats, Ints
from ....jit._compile import inlined, inner

#: Weighted gradient and weight of one row, side by side so that one cache miss fetches both.
ROW = np.dtype([("total", "f8"), ("weight", "f8")], align=True)
#: The same for a level of a factor. ``ranked`` is the level at this place in order of ``mean``.
LEVEL = np.dtype(
    [("total", "f8"), ("weight", "f8"), ("count", "i8"), ("mean", "f8"), ("ranked", "i8")],
    align=True,
)
#: A node of the tree being grown. Its rows are ``start:stop`` in each variable's sorted list, and
#: its children are ``first_child`` and the next two. A leaf has none, but knows its best split.
NODE = np.dtype(
    [(name, "i8") for name in ("start", "stop", "count", "first_child", "size", "position")]
    + [(name, "f8") for name in ("total", "weight", "prediction", "numerator", "denominator")]
    + [("variable", "i8"), ("threshold", "f8"), ("gain", "f8")]
    + [
        (f"{side}_{name}", kind)
        for side in ("left", "right", "missing")
        for name, kind in (("total", "f8"), ("weight", "f8"), ("count", "i8"))
    ],
    align=True,
)

LEFT, RIGHT = -1, 1

# Some fifty rounding errors: the screen in `_search_numeric` must never reject a winner.
_SCREEN_SLACK = 1e-14
_SCREEN_FLOOR = 1e-250  # below this, products may underflow


class Predictors(NamedTuple):
    """The predictors as the search sees them."""

    columns: Floats  # (variables, rows), with NaN for NA and a factor's codes from 0
    level_counts: Ints  # 0 for a numeric or ordered variable
    monotone: Ints
    min_count: int  # rows needed on the left and on the right


@inlined
def _gain(
    left_total: float,
    left_weight: float,
    right_total: float,
    right_weight: float,
    missing_total: float,
    missing_weight: float,
) -> float:
    """The fall in the weighted sum of squares."""
    left_mean, right_mean = left_total / left_weight, right_total / right_weight
    gap = left_mean - right_mean
    spread = left_weight * right_weight * gap * gap
    if missing_weight != 0.0:
        missing_mean = missing_total / missing_weight
        gap = left_mean - missing_mean
        spread += left_weight * missing_weight * gap * gap
        gap = right_mean - missing_mean
        spread += right_weight * missing_weight * gap * gap
    return spread / (left_weight + right_weight + missing_weight)


@inner
def find_split(
    node: Any, members: Ints, predictors: Predictors, rows: Any, levels: Any, directions: Ints
) -> None:
    """Write the best split into `node`, and into `directions` if it is on a factor."""
    node.gain = 0.0
    for variable in range(len(members)):
        column = predictors.columns[variable]
        ordered = members[variable, node.start : node.stop]
        missing_total = missing_weight = 0.0
        known_total, known_weight, absent = node.total, node.weight, 0
        while absent < len(ordered) and math.isnan(column[ordered[absent]]):
            row = rows[ordered[absent]]
            missing_total += row.total
            missing_weight += row.weight
            known_total -= row.total
            known_weight -= row.weight
            absent += 1

        known = (known_total, known_weight, node.count - absent)
        missing = (missing_total, missing_weight)
        gain_before, min_count = node.gain, predictors.min_count
        if predictors.level_counts[variable] == 0:
            monotone = predictors.monotone[variable]
            _search_numeric(
                node, ordered[absent:], column, rows, known, missing, min_count, monotone
            )
        else:
            used = levels[: predictors.level_counts[variable]]
            _tally_levels(used, ordered[absent:], column, rows)
            _search_levels(node, used, known, missing, min_count, directions)

        if node.gain > gain_before:
            node.variable, node.missing_count = variable, absent
            # With no missing value, that child reports its parent's weight and mean.
            node.missing_total = missing_total if absent else node.total
            node.missing_weight = missing_weight if absent else node.weight


@inlined
def _search_numeric(
    node: Any,
    ordered: Ints,
    column: Floats,
    rows: Any,
    known: tuple[float, float, int],
    missing: tuple[float, float],
    min_count: int,
    monotone: int,
) -> None:
    left_total = left_weight = 0.0
    right_total, right_weight, count = known
    missing_total, missing_weight = missing
    screen = _screen(node.gain, missing_weight)
    for left_count in range(1, len(ordered)):
        row = rows[ordered[left_count - 1]]
        left_total += row.total
        left_weight += row.weight
        right_total -= row.total
        right_weight -= row.weight

        # Nearly every cut loses by far, and a bound without divisions shows it.
        left_pull, right_pull = left_total * right_weight, right_total * left_weight
        reach = abs(left_pull - right_pull) + _SCREEN_SLACK * (abs(left_pull) + abs(right_pull))
        if reach * reach < screen * left_weight * right_weight * (left_weight + right_weight):
            continue

        below, above = column[ordered[left_count - 1]], column[ordered[left_count]]
        # The count can fall below zero under a threshold that was rounded onto a value, and R's
        # unsigned count then passes.
        if below == above or left_count < min_count or 0 <= count - left_count < min_count:
            continue
        if monotone != 0 and not monotone * (right_pull - left_pull) > 0:
            continue
        gain = _gain(
            left_total, left_weight, right_total, right_weight, missing_total, missing_weight
        )
        if gain > node.gain:
            node.gain, node.threshold = gain, 0.5 * (below + above)
            node.left_total, node.left_weight = left_total, left_weight
            node.right_total, node.right_weight = right_total, right_weight
            node.left_count, node.right_count = left_count, count - left_count
            screen = _screen(gain, missing_weight)


@inlined
def _screen(best_gain: float, missing_weight: float) -> float:
    """The gain that a cut must be able to reach, or 0 where the bound does not hold."""
    return best_gain if missing_weight == 0.0 and best_gain > _SCREEN_FLOOR else 0.0


@inlined
def _tally_levels(levels: Any, ordered: Ints, column: Floats, rows: Any) -> None:
    for level in levels:
        level.total, level.weight, level.count = 0.0, 0.0, 0
    for member in ordered:
        level = levels[np.uint32(column[member])]
        level.total += rows[member].total
        level.weight += rows[member].weight
        level.count += 1


@inlined
def _rank_levels(levels: Any) -> int:
    """Sort ``mean`` and ``ranked``, weightless levels last, and count the others.

    This is Shell's sort with the gaps 1, 4, 13, ..., as its order among equal means is R's.
    """
    weighted = 0
    for code in range(len(levels)):
        level = levels[code]
        level.mean = level.total / level.weight if level.weight != 0.0 else math.inf
        level.ranked = code
        weighted += level.weight != 0.0
    gap = 1
    while gap <= len(levels) // 9:
        gap = 3 * gap + 1
    while gap > 0:
        for start in range(gap, len(levels)):
            mean, code, place = levels[start].mean, levels[start].ranked, start
            while place >= gap and _sorts_after(levels[place - gap].mean, mean):
                levels[place].mean = levels[place - gap].mean
                levels[place].ranked = levels[place - gap].ranked
                place -= gap
            levels[place].mean, levels[place].ranked = mean, code
        gap //= 3
    return weighted


@inlined
def _sorts_after(first: float, second: float) -> bool:
    return first > second or (math.isnan(first) and not math.isnan(second))


@inlined
def _search_levels(
    node: Any,
    levels: Any,
    known: tuple[float, float, int],
    missing: tuple[float, float],
    min_count: int,
    directions: Ints,
) -> None:
    left_total, left_weight, left_count = 0.0, 0.0, 0
    right_total, right_weight, count = known
    missing_total, missing_weight = missing
    going_left = 0
    for place in range(_rank_levels(levels) - 1):
        level = levels[levels[place].ranked]
        left_total += level.total
        left_weight += level.weight
        left_count += level.count
        right_total -= level.total
        right_weight -= level.weight
        if left_count < min_count or 0 <= count - left_count < min_count:
            continue
        gain = _gain(
            left_total, left_weight, right_total, right_weight, missing_total, missing_weight
        )
        if gain > node.gain:
            node.gain, going_left = gain, place + 1
            node.left_total, node.left_weight = left_total, left_weight
            node.right_total, node.right_weight = right_total, right_weight
            node.left_count, node.right_count = left_count, count - left_count
    if going_left:
        for place in range(len(levels)):
            directions[levels[place].ranked] = LEFT if place < going_left else RIGHT
