"""Classification trees: sample, grow, label, vote, permute. This is also the order of the draws."""

from typing import NamedTuple

from ....base._draws import skip_draws
from ....base._types import Floats, Ints, State, as_int
from ....jit._compile import inlined, inner, kernel
from ....jit._interrupt import check_interrupt
from ....jit._pointers import bare, onward
from ._chance import Contest, draw_sample, enter, has_sole_winner, refill, settle, shuffle_cells
from ._growth import (
    Batch,
    Growth,
    Permutations,
    add_node,
    apply_split,
    close_tree,
    copy_cells,
    note_loss,
    postpone_shuffles,
    waiting_node,
)
from ._ranks import Cells
from ._routing import Nodes, Router, mark_variables, route, tree_at
from ._split_counts import Counts, pack, split_by_counts
from ._split_weights import Weights, split_by_weights
from ._votes import Tally, add_votes

GROWN, ONE_CLASS, NO_SPLIT = 0, 1, 2
MOST_SAMPLES = 31
#: R draws new samples for ever while the root cannot be split.
MOST_ROOTS = 100_000


class Classes(NamedTuple):
    """The response, and the work space of both ways to split."""

    counted: bool  # whether `split_by_counts` applies
    counts: Counts
    weights: Weights
    totals: Floats  # node after node, by class
    race: Contest


class HeldOut(NamedTuple):
    """A test set, which may have no rows."""

    cells: Cells
    rows: Ints
    way: Router
    tally: Tally


@inlined
def _fill_root(growth: Growth, classes: Classes) -> int:
    """Weigh the sample, list its distinct rows, and return the number of classes in it."""
    plan, work, totals = growth.plan, classes.weights, classes.totals
    distinct = 0
    for row in range(growth.cells.rows):
        growth.rows[distinct] = row
        distinct += plan.times[row] > 0
    if classes.counted:
        second = 0
        for row in range(growth.cells.rows):
            in_second = plan.times[row] * work.class_of[row]
            classes.counts.of_row[row] = pack(plan.times[row] - in_second, in_second)
            second += in_second
        totals[0], totals[1] = plan.size - second, second
    else:
        for k in range(work.classes):
            totals[k] = 0.0
        for row in range(growth.cells.rows):
            work.of_row[row] = 0.0
        for draw in range(plan.size):  # one addition for each draw: a product would round otherwise
            k = work.class_of[plan.drawn[draw]]
            work.of_row[plan.drawn[draw]] += work.of_class[k]
            totals[k] += work.of_class[k]
    present = 0
    for k in range(work.classes):
        present += totals[k] != 0.0
    return present


@inlined
def _is_mixed(totals: Floats, classes: int) -> bool:
    whole, largest = 0.0, 0.0
    for k in range(classes):
        whole += totals[k]
        largest = max(largest, totals[k])
    return largest != whole


@inner
def _grow(state: State, growth: Growth, classes: Classes, tree: Nodes, distinct: int) -> int:
    """Split from the root down, and return the number of nodes."""
    width, root = classes.weights.classes, as_int(0)
    queued, turn, nodes = add_node(growth, tree, root, root, root, distinct, distinct > 0), 0, 1
    while turn < queued and nodes < growth.most_nodes:
        node, start, size = waiting_node(growth, turn)
        turn += 1
        totals, children = (
            onward(classes.totals, node * width),
            onward(classes.totals, nodes * width),
        )
        if classes.counted:
            split = split_by_counts(state, growth, classes.counts, start, size, totals, children)
        else:
            split = split_by_weights(state, growth, classes.weights, start, size, totals, children)
        refill(growth.pool)
        if split.variable < 0:
            continue
        apply_split(growth, tree, node, split, nodes)
        start = split.start
        for child_size in (split.left_size, size - split.left_size):
            mixed = _is_mixed(onward(classes.totals, nodes * width), width)
            to_split = mixed & (child_size > growth.leaf_size)
            queued = add_node(growth, tree, queued, nodes, start, child_size, to_split)
            start += child_size
            nodes += 1
    return nodes


@inner
def _label_leaves(state: State, classes: Classes, tree: Nodes, size: int, leaves: Ints) -> None:
    width, count = classes.weights.classes, 0
    for node in range(size):
        leaves[count] = node
        count += tree.left[node] == 0
    for i in range(count):
        entered, best = 0, 0.0
        for k in range(width):
            entered, best = enter(
                classes.race, entered, best, classes.totals[leaves[i] * width + k], k
            )
        if has_sole_winner(classes.race, entered) & (best > 0.0):
            skip_draws(state, entered)
            tree.number[leaves[i]] = classes.race.places[entered - 1]
        else:
            # Rounding can leave a leaf without rows, and then R may give it no class at all.
            tree.number[leaves[i]] = max(settle(state, classes.race, entered, 0.0, True), 0)


@inner
def _permute_variables(
    state: State, growth: Growth, work: Weights, shuffles: Permutations, tree: Nodes, left_out: int
) -> None:
    """Note the share of out-of-bag rows, by class and overall, that each shuffle gets wrong."""
    rows, leaf_of, n = growth.plan.out_of_bag, growth.way.node_of, growth.cells.rows
    overall = work.classes
    for k in range(overall):
        shuffles.sizes[k] = 0.0
    shuffles.sizes[overall] = left_out
    for i in range(left_out):
        shuffles.before[i] = tree.number[leaf_of[rows[i]]]
        shuffles.sizes[work.class_of[rows[i]]] += 1.0
    for variable in range(growth.pool.size):
        if not shuffles.used[variable]:
            continue
        check_interrupt()
        shuffles.used[variable] = 0
        column = onward(growth.cells.values, variable * n)
        copy_cells(column, shuffles.saved_cells, rows, left_out)
        shuffle_cells(state, column, rows, left_out)
        route(tree, growth.cells, rows, left_out, growth.way)
        copy_cells(shuffles.saved_cells, column, rows, left_out)
        for k in range(overall + 1):
            shuffles.losses[k] = 0.0
        for i in range(left_out):
            before, after = shuffles.before[i], tree.number[leaf_of[rows[i]]]
            if after != before:
                k = work.class_of[rows[i]]
                loss = as_int(before == k) - (after == k)
                shuffles.losses[k] += loss
                shuffles.losses[overall] += loss
                if shuffles.local:  # here a change from one wrong class to another counts too
                    shuffles.by_row[variable * n + rows[i]] += -1.0 if after == k else 1.0
        for k in range(overall + 1):
            if shuffles.sizes[k] > 0.0:
                loss = shuffles.losses[k] / shuffles.sizes[k]
                note_loss(shuffles, variable * (overall + 1) + k, loss)


@kernel
def grow_class_trees(
    state: State,
    growth: Growth,
    classes: Classes,
    count: Tally,
    test: HeldOut,
    shuffles: Permutations,
    batch: Batch,
) -> int:
    """Fill the batch. Returns `GROWN`, or the reason why a tree could not be grown."""
    state, growth, classes, count = bare(state), bare(growth), bare(classes), bare(count)
    test, shuffles, batch = bare(test), bare(shuffles), bare(batch)
    plan, n = growth.plan, growth.cells.rows
    for place in range(batch.trees):
        tree, number = tree_at(batch.nodes, batch.starts[place]), batch.first + place
        size, samples, roots, left_out = 1, 0, 0, 0
        while size == 1:
            if samples == MOST_SAMPLES or roots == MOST_ROOTS:
                return ONE_CLASS if samples else NO_SPLIT
            left_out = draw_sample(state, plan, n)
            samples += 1
            if _fill_root(growth, classes) > 1 or plan.stratified:
                size = _grow(state, growth, classes, tree, n - left_out)
                _label_leaves(state, classes, tree, size, growth.waiting)
                samples, roots = 0, roots + 1
        close_tree(growth, batch, place, size)

        if test.cells.rows:
            route(tree, test.cells, test.rows, test.cells.rows, test.way)
            add_votes(state, test.tally, number, tree, test.way.node_of, test.rows, test.cells.rows)
        route(tree, growth.cells, plan.out_of_bag, left_out, growth.way)
        add_votes(state, count, number, tree, growth.way.node_of, plan.out_of_bag, left_out)
        if shuffles.rounds:
            mark_variables(tree, size, shuffles.used)
            if batch.postpones:
                postpone_shuffles(state, growth, shuffles, batch, place, left_out)
            else:
                _permute_variables(state, growth, classes.weights, shuffles, tree, left_out)
    return GROWN


@kernel
def permute_for_class_tree(
    work: Weights, state: State, growth: Growth, shuffles: Permutations, tree: Nodes
) -> None:
    """The shuffles that were postponed."""
    size, left_out = len(tree.left), len(growth.plan.out_of_bag)
    growth, shuffles, tree = bare(growth), bare(shuffles), bare(tree)
    route(tree, growth.cells, growth.plan.out_of_bag, left_out, growth.way)
    mark_variables(tree, size, shuffles.used)
    _permute_variables(bare(state), growth, bare(work), shuffles, tree, left_out)
