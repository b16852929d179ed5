"""Sending rows down a grown tree: for predictions, and for the errors of held-out rows."""

import math
from typing import Any, NamedTuple

import numpy as np

from ....base._types import Floats, Ints, as_int
from ....jit import libm
from ....jit._abreast import ABREAST, walker
from ....jit._compile import inlined, inner, kernel
from ....jit._interrupt import check_interrupt
from ....jit._pointers import bare, onward
from ._layout import ANOVA, LEFT, POISSON, RIGHT, ROW, UNDIRECTED, Records, Target

_BLOCK = 1024
_NODES_PER_ROW = 8


class _Forks(NamedTuple):
    """The primary splits, close together, and such that a turn is looked up rather than taken."""

    columns: Ints  # where the variable's cells start
    cuts: Floats  # NaN for a leaf, and for a factor, whose left side counts as low
    children: Ints  # for each node: itself, the low child and the high one; a leaf has only itself


@inlined
def side_of(split: Any, directions: Ints, value: float) -> int:
    if math.isnan(value):
        return UNDIRECTED
    if split.ncat > 1:
        return directions[split.first_level + int(value) - 1]
    return split.ncat if value < split.cut else -split.ncat


@inner
def first_surrogate(
    node: Any, splits: Records, directions: Ints, x: Floats, row: int
) -> tuple[int, int]:
    """The first of a node's surrogates that gives this row a side, and that side."""
    first = node.first_split + 1 + node.competitors
    for index in range(first, first + node.surrogates):
        side = side_of(splits[index], directions, x[splits[index].variable, row])
        if side != UNDIRECTED:
            return index, side
    return -1, UNDIRECTED


@inner
def _descend(
    tree: tuple[Records, Records, Ints],
    x: Floats,
    row: int,
    index: Any,
    usesurrogate: int,
    held_out: bool | np.bool_,
    threshold: float,
) -> int:
    """The node where a row stops. A held-out row also stops at a complexity of ``threshold``."""
    nodes, splits, directions = tree
    while nodes[index & ROW].right:
        node = nodes[index & ROW]
        if held_out and not threshold < node.complexity:
            break
        split = splits[node.first_split & ROW]
        side = side_of(split, directions, x[split.variable & ROW, row])
        if side == UNDIRECTED:
            if usesurrogate > 0:
                side = first_surrogate(node, splits, directions, x, row)[1]
            if side == UNDIRECTED and usesurrogate == 2:
                # R's last resort is by weight in cross-validation, but by rows in predict.
                if held_out:
                    side = LEFT if node.heavier == LEFT else RIGHT
                elif nodes[index + 1].size != nodes[node.right].size:
                    side = LEFT if nodes[index + 1].size > nodes[node.right].size else RIGHT
            if side == UNDIRECTED:
                break
        index = index + 1 if side == LEFT else node.right
    return index


@kernel
def route(
    tree: tuple[Records, Records, Ints], x: Floats, usesurrogate: int, first: int, reached: Ints
) -> None:
    """Fill in the nodes that the rows from ``first`` on reach. ``x`` has a row for each predictor.

    The rows of a block all take one step at a time, so that the processor need not guess their
    turns. One that a primary split cannot direct then finishes its way alone.
    """
    size = len(tree[0]) * (_NODES_PER_ROW * len(reached) >= len(tree[0]))  # 0 if that cannot pay
    forks = _Forks(np.empty(size, np.int64), np.empty(size), np.empty(3 * size, np.int64))
    has_factors = _fill_forks(tree, x.shape[1], forks)
    moving, cells = np.empty(_BLOCK, np.int64), x.reshape(-1)
    for start in range(0, len(reached), _BLOCK):
        check_interrupt()
        block = reached[start : start + _BLOCK]
        for item in range(len(block)):
            moving[item], block[item] = item, 0
        count = len(block) * (size > 1)
        if count >= ABREAST and not has_factors:
            _walk_abreast(bare(forks), onward(bare(cells), first + start), count, bare(block))
            count = 0
        while count:
            count = _step(tree, forks, cells[first + start :], moving[:count], block)
        _finish(tree, x, first + start, usesurrogate, block)


@inner
def _fill_forks(tree: tuple[Records, Records, Ints], rows: int, forks: _Forks) -> bool:
    """Returns whether any split is a factor's."""
    (nodes, splits, _), has_factors = tree, False
    for index in range(len(forks.cuts)):
        column, cut, low, high, right = 0, np.nan, index, index, as_int(nodes[index].right)
        if right:
            split = splits[nodes[index].first_split]
            column, cut = split.variable * rows, np.nan if split.ncat > 1 else split.cut
            low, high = (right, index + 1) if split.ncat == RIGHT else (index + 1, right)
            has_factors |= split.ncat > 1
        forks.columns[index], forks.cuts[index], forks.children[3 * index] = column, cut, index
        forks.children[3 * index + 1], forks.children[3 * index + 2] = low, high
    return has_factors


@inlined
def _turn(forks: _Forks, row: Floats, index: int) -> int:
    value, cut = row[forks.columns[index]], forks.cuts[index]
    return forks.children[3 * index + as_int(value < cut) + 2 * as_int(value >= cut)]


_walk_abreast = walker(_turn)


@inner
def _step(
    tree: tuple[Records, Records, Ints], forks: _Forks, cells: Floats, moving: Ints, reached: Ints
) -> int:
    """Move rows down by their primary splits. Returns how many can go on, and lists those."""
    nodes, splits, directions = tree
    count = 0
    for place in range(len(moving)):
        item = moving[place] & ROW
        index = reached[item] & ROW
        value, cut = cells[np.uint64(forks.columns[index] + item)], forks.cuts[index]
        if math.isnan(value) or math.isnan(cut):
            side = side_of(splits[nodes[index].first_split], directions, value)
            if side == UNDIRECTED:
                continue
            is_low = as_int(side == LEFT) ^ as_int(splits[nodes[index].first_split].ncat == RIGHT)
        else:
            is_low = as_int(value < cut)
        child = forks.children[3 * index + 2 - is_low] & ROW
        reached[item], moving[count & ROW] = child, item
        count += forks.children[3 * child + 1] != child
    return count


@inner
def _finish(
    tree: tuple[Records, Records, Ints], x: Floats, first: int, usesurrogate: int, reached: Ints
) -> None:
    for item in range(len(reached)):
        index = reached[item] & ROW
        if tree[0][index].right:
            reached[item] = _descend(tree, x, first + item, index, usesurrogate, np.False_, 0.0)


@kernel
def route_held_out(
    tree: tuple[Records, Records, Ints], x: Floats, usesurrogate: int, threshold: float
) -> Ints:
    """The node that each row reaches in cross-validation, at this threshold of complexity."""
    reached = np.empty(x.shape[1], np.int64)
    for row in range(len(reached)):
        reached[row] = _descend(tree, x, row, np.int64(0), usesurrogate, np.True_, threshold)
    return reached


@kernel
def add_held_out_errors(
    tree: tuple[Records, Records, Ints],
    x: Floats,
    target: Target,
    rows: Ints,
    usesurrogate: int,
    thresholds: Floats,
    sums: Floats,
) -> None:
    """Add these rows' errors, at each of the descending thresholds, to ``sums``.

    ``sums`` holds the weighted errors, the weighted squares, and the latest row's errors: as in R,
    a row that is stuck at a node is charged those of the row before it. Each sum must take the rows
    one by one, but a row's error is the same over a whole run of thresholds.
    """
    nodes, errors, squares, latest = tree[0], sums[0], sums[1], sums[2]
    for place, row in enumerate(rows):
        if place % 256 == 0:
            check_interrupt()
        index: Any = np.int64(0)  # typed, as a literal would compile `_descend` once more
        step, weight = 0, target.weight[row]
        while step < len(thresholds):
            if thresholds[step] < nodes[index].complexity:
                index = _descend(tree, x, row, index, usesurrogate, np.True_, thresholds[step])
                if thresholds[step] < nodes[index].complexity:
                    break
            error = _error(target, row, nodes[index].value)
            stop = _first_below(thresholds, step + 1, nodes[index].complexity)
            for same in range(np.uint64(step), np.uint64(stop)):
                latest[same] = error
            step = stop
        for each in range(len(thresholds)):
            errors[each] += latest[each] * weight
            squares[each] += latest[each] * latest[each] * weight


@inlined
def _first_below(descending: Floats, low: int, limit: float) -> int:
    """The first place from ``low`` on whose value is below ``limit``, or the length."""
    high = len(descending)
    if not descending[high - 1] < limit:
        return high
    while low < high:
        middle = (low + high) >> 1
        low, high = (low, middle) if descending[middle] < limit else (middle + 1, high)
    return low


@inner
def _error(target: Target, row: int, value: float) -> float:
    if target.criterion == ANOVA:
        return (target.y[row] - value) * (target.y[row] - value)
    if target.criterion != POISSON:
        label = target.label[row]
        return target.risk_factor[label] * target.loss[int(value) - 1, label]  # R's transposition
    events, expected = target.y[row], value * target.time[row]
    if target.root_scale_errors:
        difference = math.sqrt(events) - math.sqrt(expected)
        return difference * difference
    if events > 0:
        return -2 * (events - expected + events * libm.log(expected / events))
    return -2 * (events - expected)


@kernel
def tabulate_pruning(nodes: Records, steps: Floats, first_steps: Ints) -> Floats:
    """Rows of complexity, splits and risk: the tree when pruned at each of the descending steps.

    ``first_steps`` is the first step below each node's complexity.
    """
    table = np.empty((len(steps), 3))
    for step in range(len(steps)):
        table[step, 0], table[step, 1], table[step, 2] = steps[step], 0.0, 0.0
    born = np.empty(len(nodes), np.int64)
    born[0] = 0
    for index in range(len(nodes)):
        node, opened = nodes[index], len(steps)
        if node.right:
            opened = born[index + 1] = born[node.right] = first_steps[index]
            table[opened, 1] += 1
        for step in range(born[index], opened):
            table[step, 2] += node.risk
    for step in range(1, len(steps)):
        table[step, 1] += table[step - 1, 1]
    return table
