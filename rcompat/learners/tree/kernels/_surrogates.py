"""The search for splits that mimic a node's primary split, for rows that lack its variable."""

from typing import Any

from ....base._types import Floats, Ints
from ....jit._compile import inlined, inner
from ....jit._interrupt import check_interrupt
from ._layout import LEFT, RIGHT, ROW, UNDIRECTED, Inputs, Rules, Scratch
from ._order import is_constant, midpoint, rank_of, select_usable

_LEAST_ADJUSTED_AGREEMENT = 1e-10
_FEWEST_ROWS = 2


@inner
def find_surrogates(
    inputs: Inputs,
    rules: Rules,
    scratch: Scratch,
    weight: Floats,
    order: Ints,
    start: int,
    node: Any,
    primary: int,
) -> None:
    """Fill ``scratch.found`` and ``node.heavier``, given each row's side by the primary split."""
    check_interrupt()
    stop = start + node.size
    to_left, to_right = 0.0, 0.0
    for entry in order[primary, start:stop]:
        row = entry & ROW
        scratch.left_weight[row] = weight[row] * (scratch.side[row] == LEFT)
        scratch.right_weight[row] = weight[row] * (scratch.side[row] == RIGHT)
        to_left += scratch.left_weight[row]
        to_right += scratch.right_weight[row]
    node.heavier = LEFT if to_left > to_right else RIGHT if to_left < to_right else UNDIRECTED

    for variable in range(len(order)):
        split, levels = scratch.found[variable], inputs.level_counts[variable]
        split.improve = 0.0
        if variable == primary:
            continue
        entries = order[variable, start:stop]
        if inputs.incomplete[variable]:
            entries = scratch.spare[: select_usable(entries, weight, -1.0, scratch.spare)]
        # A constant factor is the majority rule, which only rounding could make it beat.
        if (rules.unit_weights or not levels) and is_constant(entries, levels == 0):
            continue
        if levels:
            directions = scratch.found_directions[split.first_level : split.first_level + levels]
            agreeing, left, right = _best_grouping(scratch, entries, directions)
        else:
            agreeing, left, right = _best_cut(scratch, entries, inputs.x[variable], split)
        if rules.surrogatestyle == 0:
            left, right = to_left, to_right
        agreement, by_majority = agreeing / (left + right), max(left, right) / (left + right)
        adjusted = (agreement - by_majority) / (1.0 - by_majority)
        if agreeing > 0 and not adjusted <= _LEAST_ADJUSTED_AGREEMENT:
            split.improve, split.adj, split.count = agreement, adjusted, 0


@inlined
def _best_cut(
    scratch: Scratch, entries: Ints, values: Floats, split: Any
) -> tuple[float, float, float]:
    """The weight that agrees (0 without a cut), and the weights that the primary sends each way."""
    left_weight, right_weight = scratch.left_weight, scratch.right_weight
    left, right, rows = 0.0, 0.0, 0
    for place in range(len(entries) - 1, -1, -1):  # R sums these backwards
        row = entries[place & ROW] & ROW
        left += left_weight[row]
        right += right_weight[row]
        rows += left_weight[row] + right_weight[row] > 0

    best, best_place = max(left, right), -1
    low_left, low_right, high_left, high_right, low_rows = 0.0, 0.0, left, right, 0
    for place in range(len(entries) - 1):
        row = entries[place] & ROW
        low_left, high_left = low_left + left_weight[row], high_left - left_weight[row]
        low_right, high_right = low_right + right_weight[row], high_right - right_weight[row]
        low_rows += left_weight[row] + right_weight[row] > 0
        crossed, straight = high_left + low_right, low_left + high_right
        allowed = min(low_rows, rows - low_rows) >= _FEWEST_ROWS
        distinct = rank_of(entries[place]) != rank_of(entries[place + 1])
        if ((crossed > best) | (straight > best)) & allowed & distinct:
            # R takes the crossed form whenever it gains, even if the straight one gains more.
            best, split.ncat = (crossed, RIGHT) if crossed > best else (straight, LEFT)
            best_place = place
    if best_place < 0:
        return 0.0, left, right
    split.cut = midpoint(values, entries, best_place)
    return best, left, right


@inlined
def _best_grouping(scratch: Scratch, entries: Ints, directions: Ints) -> tuple[float, float, float]:
    """As `_best_cut`: each level goes the way that most of its weight does."""
    sums, left_rows, right_rows = scratch.level_sums, scratch.level_rows, scratch.ranked
    for level in range(len(directions)):
        sums[level, 0], sums[level, 1], left_rows[level], right_rows[level] = 0.0, 0.0, 0, 0
    for place in range(len(entries)):
        level, row = rank_of(entries[place]), entries[place] & ROW
        sums[level, 0] += scratch.left_weight[row]
        sums[level, 1] += scratch.right_weight[row]
        left_rows[level] += scratch.left_weight[row] > 0
        right_rows[level] += scratch.right_weight[row] > 0
    left, right = 0.0, 0.0
    for level in range(len(directions)):
        left += sums[level, 0]
        right += sums[level, 1]

    agreeing, rows, agreeing_rows = 0.0, 0, 0
    for level in range(len(directions)):
        directions[level] = UNDIRECTED
        if left_rows[level] or right_rows[level]:
            tied = sums[level, 0] == sums[level, 1]
            goes_left = left > right if tied else sums[level, 0] > sums[level, 1]
            directions[level] = LEFT if goes_left else RIGHT
            agreeing += max(sums[level, 0], sums[level, 1])
            agreeing_rows += left_rows[level] if goes_left else right_rows[level]
            rows += left_rows[level] + right_rows[level]
    # R asks for two rows that disagree as well, and so rejects a perfect surrogate.
    enough = min(agreeing_rows, rows - agreeing_rows) >= _FEWEST_ROWS
    return agreeing if enough else 0.0, left, right
