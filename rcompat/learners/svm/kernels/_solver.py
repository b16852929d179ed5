"""Sequential minimal optimisation with second-order selection and shrinking.

The method is that of Fan, Chen and Lin, "Working set selection using second order information
for training support vector machines" (JMLR 6, 2005), which both R packages use. Here it is
stated for signed weights ``w``, each between zero and its own signed cap::

    maximise  pull0 . w  -  w' K w / 2      while the sum of w stays as it starts

The gradient ``pull = pull0 - K w`` says how much each weight wants to rise. A step moves
weight to the variable with the highest pull that can still rise, from the partner that gains
most. The nu formulations hold the sum of each sign fixed, so there the two signs are separate
groups and a step stays within one.

Every tie goes to the last variable in the current order. That order, which shrinking changes,
is also the order of all sums, so it is part of the result.
"""

from typing import Any, NamedTuple

import numpy as np

from ....base._errors import FitError, warn
from ....base._types import Floats
from ....jit._compile import inlined, inner, kernel
from ....jit._interrupt import check_interrupt
from ....jit._simd import LANES, aligned_zeros, load, maximum, padded, select, splat, store
from ._gram import Cache, Source, kernel_row, new_cache, new_source, prepare, swap_variables
from ._similarity import Points, Similarity

# The rows of the table of variables. _CAPPED_PULL is the part of the pull that comes from weights
# at their caps. A bar is 0 where a variable of its group can move that way, else infinite;
# each has one row for each of two groups.
_PULL, _FIRST_PULL, _CAPPED_PULL, _WEIGHT, _CAP, _DIAGONAL = range(6)
_RISE_BAR, _FALL_BAR, _ROWS = 6, 8, 10

_LEAST_CURVATURE = 1e-12
_SHRINKING_PERIOD = 1000
_LANE_NUMBERS = np.arange(float(LANES))
_LARGEST_SINGLE = float(np.finfo(np.float32).max)


class Effort(NamedTuple):
    """When the solver stops, and what it may use. The cache never changes the result."""

    tolerance: float
    shrinking: bool
    cache_megabytes: float


class Solution(NamedTuple):
    """Each point's weight, each group's intercept (``rho``) and the minimised objective."""

    weights: Floats
    offsets: tuple[float, ...]
    objective: float


def solve(
    x: Points,
    similarity: Similarity,
    effort: Effort,
    caps: Floats,
    pulls: Floats | float,
    start: Floats | float = 0.0,
    groups: int = 1,
) -> Solution:
    """Solve for one variable a point or, if there are twice as many caps, for two."""
    points, count = x.shape[0], len(caps)
    table = aligned_zeros((_ROWS, padded(count) + LANES))
    table[_CAP, :count], table[_WEIGHT, :count] = caps, start
    table[_PULL, :count] = table[_FIRST_PULL, :count] = pulls
    table[_RISE_BAR:] = np.inf
    cache = new_cache(points, count, effort.cache_megabytes)
    step_limit = max(10_000_000, 100 * count)
    steps, objective, *offsets = _optimise(
        table, new_source(x, similarity), cache, groups, effort, step_limit
    )
    if steps < 0 or not np.isfinite(objective):
        raise FitError("the kernel's values overflow; scale the data or choose smaller parameters")
    if steps == step_limit:
        warn("reaching max number of iterations")
    weights = np.bincount(cache.point_at, table[_WEIGHT, :count], points)
    return Solution(weights, tuple(offsets[:groups]), objective)


@kernel
def _optimise(
    table: Floats, source: Source, cache: Cache, groups: int, effort: Effort, step_limit: int
) -> tuple[int, float, float, float]:
    """Give the number of steps (-1 on overflow), the objective and both groups' offsets."""
    count = active = len(cache.point_at)
    if not _start(table, source, cache, groups):
        return -1, 0.0, 0.0, 0.0
    period = min(count, _SHRINKING_PERIOD)
    steps, next_shrinking = 0, period
    nearly_solved = False
    while steps < step_limit:
        if steps == next_shrinking:
            check_interrupt()
            next_shrinking += period
            if effort.shrinking:
                limits = _limits(table, 0, active), _limits(table, groups - 1, active)
                gap = max(limits[0][0] - limits[0][1], limits[1][0] - limits[1][1])
                if not nearly_solved and gap <= effort.tolerance * 10:
                    # Once, near the end, all get another look, but by the limits found before.
                    nearly_solved = True
                    active = _restore(table, source, cache, groups, active)
                active = _shrink(table, cache, groups, active, limits)
        if _step(table, source, cache, groups, active, effort.tolerance):
            steps += 1
        elif active < count:
            active = _restore(table, source, cache, groups, active)
            next_shrinking = steps + 1
        else:
            break
    _restore(table, source, cache, groups, active)

    objective = 0.0
    for variable in range(count):
        objective -= table[_WEIGHT, variable] * (
            table[_PULL, variable] + table[_FIRST_PULL, variable]
        )
    return steps, objective / 2, _offset(table, 0, count), _offset(table, groups - 1, count)


@inner
def _start(table: Floats, source: Source, cache: Cache, groups: int) -> bool:
    """Fill in the table for the starting weights; tell whether the kernel's values are in range."""
    count = len(cache.point_at)
    prepare(source, cache)
    for variable in range(count):
        table[_DIAGONAL, variable] = source.values[cache.point_at[variable]]
        if not abs(table[_DIAGONAL, variable]) <= _LARGEST_SINGLE:
            return False
        _set_bars(table, groups, variable)
    for variable in range(count):
        weight = table[_WEIGHT, variable]
        if weight != 0.0:
            row = kernel_row(source, cache, variable, count)
            _subtract(table, _PULL, weight, cache.ring, row, 0, count)
            if _is_capped(table, variable):
                _subtract(table, _CAPPED_PULL, weight, cache.ring, row, 0, count)
    return True


@inlined
def _group(table: Floats, groups: int, variable: int) -> int:
    return groups - 1 if table[_CAP, variable] < 0 else 0


@inlined
def _is_capped(table: Floats, variable: int) -> bool:
    return abs(table[_WEIGHT, variable]) >= abs(table[_CAP, variable])


@inlined
def _is_free(table: Floats, group: int, variable: int) -> bool:
    return table[_RISE_BAR + group, variable] + table[_FALL_BAR + group, variable] == 0.0


@inlined
def _set_bars(table: Floats, groups: int, variable: int) -> None:
    weight, cap = table[_WEIGHT, variable], table[_CAP, variable]
    group = _group(table, groups, variable)
    table[_RISE_BAR + group, variable] = 0.0 if weight < max(cap, 0.0) else np.inf
    table[_FALL_BAR + group, variable] = 0.0 if weight > min(cap, 0.0) else np.inf


@inner
def _subtract(
    table: Floats, target: int, factor: float, ring: Any, row: int, begin: int, end: int
) -> None:
    start = target * table.shape[1]
    for at in range(begin, end, LANES):
        store(table, start + at, load(table, start + at) - factor * load(ring, row + at))


@inner
def _step(
    table: Floats, source: Source, cache: Cache, groups: int, active: int, tolerance: float
) -> bool:
    """Move weight within the best pair of active variables, unless these are solved already."""
    ring = cache.ring
    riser = faller = riser_row = -1
    best_gain = gap = -np.inf
    for group in range(groups):
        candidate = _strongest_riser(table, group, active)
        if candidate >= 0:
            row = kernel_row(source, cache, candidate, active)
            partner, gain, group_gap = _best_partner(table, group, active, candidate, ring, row)
            gap = max(gap, group_gap)
            if partner >= 0 and (gain > best_gain or (gain == best_gain and partner > faller)):
                riser, faller, riser_row, best_gain = candidate, partner, row, gain
    if gap < tolerance or faller < 0:
        return False

    faller_row = kernel_row(source, cache, faller, active)
    was_capped = _is_capped(table, riser), _is_capped(table, faller)
    rise, fall = _move_weight(table, riser, faller, ring[riser_row + faller])
    for at in range(0, active, LANES):
        # The two contributions are added to each other first.
        change = load(ring, riser_row + at) * rise + load(ring, faller_row + at) * fall
        store(table, at, load(table, at) - change)

    count = len(cache.point_at)
    for side in range(2):
        variable = faller if side else riser
        _set_bars(table, groups, variable)
        if _is_capped(table, variable) != was_capped[side]:
            change = -table[_CAP, variable] if was_capped[side] else table[_CAP, variable]
            row = kernel_row(source, cache, variable, count)
            _subtract(table, _CAPPED_PULL, change, ring, row, 0, count)
    return True


@inlined
def _largest_lane(vector: Any) -> float:
    largest = vector[0]
    for lane in range(1, LANES):
        largest = vector[lane] if vector[lane] > largest else largest
    return largest


@inlined
def _last_best(scores: Any, starts: Any) -> tuple[int, float]:
    """The overall winner, or -1, from each lane's best score and the start of its vector."""
    best = _largest_lane(scores)
    place = _largest_lane(select(scores == best, starts + load(_LANE_NUMBERS, 0), -1.0))
    return (int(place) if best > -np.inf else -1), best


@inlined
def _strongest_riser(table: Floats, group: int, active: int) -> int:
    bars = (_RISE_BAR + group) * table.shape[1]
    best, best_at, here = splat(-np.inf), splat(0.0), splat(0.0)
    for at in range(0, active, LANES):
        pull = load(table, at) - load(table, bars + at)
        best_at = select(pull >= best, here, best_at)
        best = maximum(pull, best)
        here += LANES
    return _last_best(best, best_at)[0]


@inlined
def _best_partner(
    table: Floats, group: int, active: int, riser: int, ring: Any, row: int
) -> tuple[int, float, float]:
    """The variable to take weight from, its gain, and the largest difference of pulls."""
    bars, diagonal = (_FALL_BAR + group) * table.shape[1], _DIAGONAL * table.shape[1]
    own_pull, own_diagonal = table[_PULL, riser], table[_DIAGONAL, riser]
    best = gap = splat(-np.inf)
    best_at = here = splat(0.0)
    for at in range(0, active, LANES):
        slope = own_pull - (load(table, at) + load(table, bars + at))
        curvature = (own_diagonal + load(table, diagonal + at)) - 2.0 * load(ring, row + at)
        gain = slope * slope / select(curvature > 0.0, curvature, _LEAST_CURVATURE)
        gain = select(slope > 0.0, gain, -np.inf)
        best_at = select(gain >= best, here, best_at)
        best, gap = maximum(gain, best), maximum(slope, gap)
        here += LANES
    partner, best_gain = _last_best(best, best_at)
    return partner, best_gain, _largest_lane(gap)


@inlined
def _move_weight(table: Floats, riser: int, faller: int, similarity: float) -> tuple[float, float]:
    """Take Newton's step, cut short at the first bound; give both weights' changes."""
    curvature = (table[_DIAGONAL, riser] + table[_DIAGONAL, faller]) - 2.0 * similarity
    step = (table[_PULL, riser] - table[_PULL, faller]) / (
        curvature if curvature > 0.0 else _LEAST_CURVATURE
    )
    old_high, old_low = table[_WEIGHT, riser], table[_WEIGHT, faller]
    high, low, total = old_high + step, old_low - step, old_high + old_low
    ceiling, floor = max(table[_CAP, riser], 0.0), min(table[_CAP, faller], 0.0)
    # Only the bound that the total says comes first is tested. Where both come at once, rounding
    # can tell them apart, and the riser's sign decides.
    if total > ceiling + floor or (total == floor and ceiling == 0.0):
        if high > ceiling:
            high, low = ceiling, total - ceiling
    elif low < floor:
        high, low = total - floor, floor
    table[_WEIGHT, riser], table[_WEIGHT, faller] = high, low
    return high - old_high, low - old_low


@inner
def _limits(table: Floats, group: int, active: int) -> tuple[float, float]:
    """The highest pull that can rise and the lowest that can fall."""
    highest, lowest = -np.inf, np.inf
    for variable in range(active):
        highest = max(highest, table[_PULL, variable] - table[_RISE_BAR + group, variable])
        lowest = min(lowest, table[_PULL, variable] + table[_FALL_BAR + group, variable])
    return highest, lowest


@inlined
def _is_settled(table: Floats, groups: int, variable: int, limits: Any) -> bool:
    """Whether a variable is at a bound, and pulled against it harder than any partner."""
    group = _group(table, groups, variable)
    highest, lowest = limits[group]
    if table[_RISE_BAR + group, variable] > 0.0:
        return table[_PULL, variable] > highest
    return table[_FALL_BAR + group, variable] > 0.0 and table[_PULL, variable] < lowest


@inner
def _shrink(table: Floats, cache: Cache, groups: int, active: int, limits: Any) -> int:
    """Trade each settled variable, from the front, with the last that stays; count the rest."""
    front, back = 0, active - 1
    while front <= back:
        if _is_settled(table, groups, back, limits):
            back -= 1
        elif _is_settled(table, groups, front, limits):
            for row in range(_ROWS):
                table[row, front], table[row, back] = table[row, back], table[row, front]
            swap_variables(cache, front, back)
        else:
            front += 1
    # The last vector of active variables reaches into the retired ones, which must never win.
    for row in range(_RISE_BAR, _ROWS):
        for variable in range(front, active):
            table[row, variable] = np.inf
    return front


@inner
def _restore(table: Floats, source: Source, cache: Cache, groups: int, active: int) -> int:
    """Make all variables active, rebuilding the pulls of the retired ones; give their number."""
    count = len(cache.point_at)
    if active == count:
        return count
    for variable in range(active, count):
        table[_PULL, variable] = table[_CAPPED_PULL, variable] + table[_FIRST_PULL, variable]
        _set_bars(table, groups, variable)
    for variable in range(active):
        if _is_free(table, _group(table, groups, variable), variable):
            row = kernel_row(source, cache, variable, count)
            _subtract(table, _PULL, table[_WEIGHT, variable], cache.ring, row, active, count)
    return count


@inner
def _offset(table: Floats, group: int, count: int) -> float:
    """Minus the mean pull of the free variables or, with none, minus the middle of the limits."""
    total, free = 0.0, 0
    for variable in range(count):
        if _is_free(table, group, variable):
            total -= table[_PULL, variable]
            free += 1
    highest, lowest = _limits(table, group, count)
    return total / free if free else (-highest - lowest) / 2
