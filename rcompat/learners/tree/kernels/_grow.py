"""Growing one tree, depth first, with rpart's pruning on the way back up.

Therneau and Atkinson, "An Introduction to Recursive Partitioning Using the RPART Routines", give
the method. Its one-pass complexities only approximate weakest-link pruning, and are reproduced.
"""

from typing import Any, NamedTuple

import numpy as np

from ....base._types import Floats, Ints
from ....jit._compile import inlined, inner, kernel
from ....jit._interrupt import check_interrupt
from ._classes import summarise_classes
from ._layout import (
    LEFT,
    MISSING,
    POISSON,
    RIGHT,
    ROW,
    UNDIRECTED,
    Inputs,
    Records,
    Rules,
    Scratch,
    Target,
)
from ._numbers import summarise_numbers, totals
from ._order import move_to_front
from ._primaries import find_primaries
from ._route import first_surrogate, side_of
from ._surrogates import find_surrogates

#: A node on the path from the root. ``ceiling`` bounds its complexity. A finished branch counts as
#: ``risk`` and ``splits``. ``levels_before`` serves to undo a branch that is dropped. The entries
#: of ``divided`` predictors are in the children's order.
STEP = np.dtype(
    [
        ("node", np.int64),
        ("number", np.int64),
        ("start", np.int64),
        ("size", np.int64),
        ("left_size", np.int64),
        ("right_size", np.int64),
        ("ceiling", np.float64),
        ("risk", np.float64),
        ("splits", np.int64),
        ("left_risk", np.float64),
        ("left_splits", np.int64),
        ("levels_before", np.int64),
        ("divided", np.int64),
    ]
)
#: How much of the output is filled, the next node's depth, and a rate's prior events and time.
PROGRESS = np.dtype(
    [
        ("nodes", np.int64),
        ("splits", np.int64),
        ("levels", np.int64),
        ("depth", np.int64),
        ("prior_events", np.float64),
        ("prior_time", np.float64),
    ]
)


class Growth(NamedTuple):
    """A tree in the making."""

    nodes: Records
    #: For each node: class weights and prior mass, or events.
    details: Floats
    splits: Records
    directions: Ints
    #: The node that each row is in.
    where: Ints
    path: Records
    progress: Records


@kernel
def grow(
    inputs: Inputs,
    target: Target,
    rules: Rules,
    scratch: Scratch,
    tree: Growth,
    order: Ints,
    rows: Ints,
    cp: float,
    alpha: float,
) -> bool:
    """Grow a tree on ``rows``, whose entries lead ``order``. Splits must gain more than ``alpha``.

    If ``alpha`` is NaN it is ``cp`` times the root's risk. Returns False when the output is full:
    a call with larger arrays continues from there.
    """
    progress, path, nodes = tree.progress[0], tree.path, tree.nodes
    if progress.nodes == 0:
        path[0].number, path[0].start, path[0].size = 1, 0, len(rows)
        if target.criterion == POISSON and target.shrink > 0:
            events, time = totals(target, rows)
            progress.prior_events = 1 / (target.shrink * target.shrink)
            progress.prior_time = progress.prior_events / (events / time)
    while (
        progress.nodes < len(nodes)
        and progress.splits + 2 * len(order) <= len(tree.splits)
        and progress.levels + 2 * len(scratch.found_directions) <= len(tree.directions)
    ):
        check_interrupt()
        depth = progress.depth
        step, node = path[depth], nodes[progress.nodes]
        # R sums the root in data order, and every other node in the first predictor's order.
        entries = order[0, step.start : step.start + step.size] if depth else rows
        present = scratch.present[: _open(target, scratch, tree, entries, step)]
        if depth == 0:
            step.ceiling = node.risk
        limit = cp * nodes[0].risk if np.isnan(alpha) else alpha
        bound = step.ceiling if node.risk > step.ceiling else node.risk

        if node.size >= rules.minsplit and depth < rules.maxdepth and not bound <= limit:
            if depth:
                _divide_entries(scratch, order, len(order), path[depth - 1])
            find_primaries(inputs, target, rules, scratch, order, step.start, node, present)
            kept = _keep_best(scratch, tree, rules.maxcompete + 1)
            if kept:
                node.competitors = kept - 1
                child = path[depth + 1]
                if _assign_by_primary(inputs, scratch, tree, order, step) or rules.all_surrogates:
                    primary = tree.splits[node.first_split].variable
                    if rules.maxsurrogate:
                        find_surrogates(
                            inputs, rules, scratch, target.weight, order, step.start, node, primary
                        )
                        node.surrogates = _keep_best(scratch, tree, rules.maxsurrogate)
                _divide(inputs, rules, scratch, tree, order, step, child)
                child.ceiling = bound - limit
                progress.depth += 1
                continue
        node.complexity, step.risk, step.splits = limit, node.risk, 0
        if _climb(tree, order, limit):
            return True
    return False


@inner
def _open(target: Target, scratch: Scratch, tree: Growth, entries: Ints, step: Any) -> int:
    """Add the node of these entries, as a leaf. Returns how many classes it has."""
    progress = tree.progress[0]
    index = step.node = progress.nodes
    progress.nodes += 1
    node = tree.nodes[index]
    node.number, node.size, node.first_split = step.number, len(entries), progress.splits
    node.right, node.competitors, node.surrogates, node.heavier = 0, 0, 0, UNDIRECTED
    step.levels_before = progress.levels
    for place in range(len(entries)):
        tree.where[entries[place] & ROW] = index
    if len(target.loss):
        return summarise_classes(target, entries, node, tree.details[index], scratch.present)
    prior = (progress.prior_events, progress.prior_time)
    summarise_numbers(target, entries, node, tree.details[index], prior)
    return 0


@inner
def _keep_best(scratch: Scratch, tree: Growth, most: int) -> int:
    """Move the best splits found to the tree, ties to the earlier column. Returns their number."""
    found, progress = scratch.found, tree.progress[0]
    if most == 2:
        _forget_displaced_pairs(found)
    for kept in range(most):
        best = 0
        for variable in range(len(found)):
            if found[variable].improve > found[best].improve:
                best = variable
        if not found[best].improve > 0:
            return kept
        tree.splits[progress.splits] = found[best]
        tree.splits[progress.splits].first_level = progress.levels
        progress.splits += 1
        if found[best].ncat > 1:
            for level in range(found[best].ncat):
                side = scratch.found_directions[found[best].first_level + level]
                tree.directions[progress.levels + level] = side
            progress.levels += found[best].ncat
        found[best].improve = 0.0
    return most


@inlined
def _forget_displaced_pairs(found: Records) -> None:
    """When R's list of the best two is full and a new best arrives, it loses both."""
    held, best = 0, 0.0
    for variable in range(len(found)):
        if held >= 2 and found[variable].improve > best:
            held = 0
            for earlier in range(variable):
                found[earlier].improve = 0.0
        held += found[variable].improve > 0
        best = max(best, found[variable].improve)


@inner
def _assign_by_primary(
    inputs: Inputs, scratch: Scratch, tree: Growth, order: Ints, step: Any
) -> bool:
    """Give each row its side. Returns whether any row, even a held-out one, can lack one."""
    split = tree.splits[tree.nodes[step.node].first_split]
    values = inputs.x[split.variable]
    for entry in order[split.variable, step.start : step.start + step.size]:
        scratch.side[entry & ROW] = side_of(split, tree.directions, values[entry & ROW])
    for level in range(inputs.level_counts[split.variable]):
        if tree.directions[split.first_level + level] == UNDIRECTED:
            return True
    return inputs.incomplete[split.variable]


@inner
def _divide(
    inputs: Inputs, rules: Rules, scratch: Scratch, tree: Growth, order: Ints, step: Any, left: Any
) -> None:
    """Settle the rows' sides. A leaf needs only the first predictor's entries, so the rest wait."""
    node, side, stop = tree.nodes[step.node], scratch.side, step.start + step.size
    left.number, left.start, left.size, step.right_size = 2 * step.number, step.start, 0, 0
    for entry in order[tree.splits[node.first_split].variable, step.start : stop]:
        row = entry & ROW
        if entry & MISSING and rules.usesurrogate > 0:
            used, side[row] = first_surrogate(node, tree.splits, tree.directions, inputs.x, row)
            if used >= 0:
                tree.splits[used].count += 1
            elif rules.usesurrogate == 2:
                side[row] = node.heavier
        left.size += side[row] == LEFT
        step.right_size += side[row] == RIGHT
    step.divided, step.left_size = 0, left.size
    _divide_entries(scratch, order, np.int64(1), step)


@inner
def _divide_entries(scratch: Scratch, order: Ints, variables: Any, step: Any) -> None:
    """Reorder so many predictors' entries: left rows, right rows, then those that stay behind."""
    for variable in range(step.divided, variables):
        entries = order[variable, step.start : step.start + step.size]
        move_to_front(entries, scratch.side, np.int64(LEFT), scratch.spare)
        if step.left_size + step.right_size < step.size:
            move_to_front(entries[step.left_size :], scratch.side, np.int64(RIGHT), scratch.spare)
    step.divided = variables


@inner
def _climb(tree: Growth, order: Ints, alpha: float) -> bool:
    """From a new leaf, close the branches that it ends and go to the next. True if none is left."""
    progress, path, nodes = tree.progress[0], tree.path, tree.nodes
    while progress.depth and path[progress.depth].number % 2:
        progress.depth -= 1
        step = path[progress.depth]
        node = nodes[step.node]
        _set_complexity(nodes, step, path[progress.depth + 1])
        if node.complexity <= alpha:
            node.right, node.competitors, node.surrogates = 0, 0, 0
            step.risk, step.splits = node.risk, 0
            progress.nodes, progress.splits = step.node + 1, node.first_split
            progress.levels = step.levels_before
            for entry in order[0, step.start : step.start + step.size]:
                tree.where[entry & ROW] = step.node
    if progress.depth == 0:
        for index in range(progress.nodes):
            if nodes[index].right:
                for child in (nodes[index + 1], nodes[nodes[index].right]):
                    if child.complexity > nodes[index].complexity:
                        child.complexity = nodes[index].complexity
        return True

    step, sibling = path[progress.depth - 1], path[progress.depth]
    node = nodes[step.node]
    node.right, step.left_risk, step.left_splits = progress.nodes, sibling.risk, sibling.splits
    gain = max(
        (node.risk - sibling.risk) / (sibling.splits + 1), node.risk - nodes[sibling.node].risk
    )
    sibling.number, sibling.start = sibling.number + 1, sibling.start + sibling.size
    sibling.size, sibling.ceiling = step.right_size, min(gain, step.ceiling) - alpha
    return False


@inlined
def _set_complexity(nodes: Records, step: Any, right_step: Any) -> None:
    """The risk saved for each split. A child that would be pruned first counts as a leaf."""
    node, left, right = nodes[step.node], nodes[step.node + 1], nodes[right_step.node]
    left_risk, left_splits = step.left_risk, step.left_splits
    right_risk, right_splits = right_step.risk, right_step.splits
    left_is_next = right.complexity > left.complexity
    for considered in range(3):
        step.risk, step.splits = left_risk + right_risk, left_splits + right_splits + 1
        node.complexity = (node.risk - step.risk) / step.splits
        if considered == 2 or not node.complexity > (left if left_is_next else right).complexity:
            return
        if left_is_next:
            left_risk, left_splits = left.risk, 0
        else:
            right_risk, right_splits = right.risk, 0
        left_is_next = not left_is_next
