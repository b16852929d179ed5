"""Classification trees: sample, grow, label, vote, permute. This is also the order of the draws."""

from typing import NamedTuple

from ....base._draws import skip_draws
from ....base._types import Floats, Ints, State, as_int
from ....jit._bits import leading_zeros
from ....jit._compile import inlined, inner, kernel
from ....jit._interrupt import check_interrupt
from ....jit._pointers import bare, onward
from ....jit._simd_filter import keep_above
from ._chance import draw_sample, enter, has_sole_winner, refill, settle, shuffle_cells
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
from ._split_classes import Classes, split_classes
from ._votes import Tally, add_votes

GROWN, ONE_CLASS, NO_SPLIT = 0, 1, 2
MOST_SAMPLES = 31
#: R draws new samples for ever while the root cannot be split.
MOST_ROOTS = 100_000


class Truth(NamedTuple):
    classes: int
    class_of: Ints


class HeldOut(NamedTuple):
    """A test set, which may have no rows."""

    cells: Cells
    rows: Ints
    way: Router
    tally: Tally


@inlined
def _fill_root(growth: Growth, classes: Classes) -> tuple[int, int]:
    """List and weigh the sample's rows. Returns its number of classes, and a tag's count bits."""
    plan, totals, most = growth.plan, classes.totals, 0
    for row in range(growth.cells.rows):
        most |= plan.times[row]
    count_bits = 64 - leading_zeros(as_int(most))
    for k in range(classes.number):
        totals[k] = weight = 0.0
        for count in range(most + 1):  # one addition for each draw: a product would round otherwise
            classes.weight_of_tag[k << count_bits | count] = weight
            weight += classes.of_class[k]
            if classes.counted:
                classes.counts.of_tag[k << count_bits | count] = count << (32 * k)
    for row in range(growth.cells.rows):
        classes.own_tags[row] = classes.class_of[row] << count_bits | plan.times[row]
    keep_above(growth.rows, plan.numbers, plan.times, growth.cells.rows, as_int(0))
    keep_above(classes.tags, classes.own_tags, plan.times, growth.cells.rows, as_int(0))
    if classes.counted:
        second = 0
        for row in range(growth.cells.rows):
            second += plan.times[row] * classes.class_of[row]
        totals[0], totals[1] = plan.size - second, second
    else:
        for draw in range(plan.size):
            k = classes.class_of[plan.drawn[draw]]
            totals[k] += classes.of_class[k]
    present = 0
    for k in range(classes.number):
        present += totals[k] != 0.0
    return present, count_bits


@inlined
def _is_mixed(totals: Floats, classes: int) -> bool:
    whole, largest = 0.0, 0.0
    for k in range(classes):
        whole += totals[k]
        largest = max(largest, totals[k])
    return largest != whole


@inner
def _grow(
    state: State, growth: Growth, classes: Classes, tree: Nodes, distinct: int, count_bits: int
) -> int:
    """Split from the root down, and return the number of nodes."""
    width, root = classes.number, as_int(0)
    queued, turn, nodes = add_node(growth, tree, root, root, root, distinct, distinct > 0), 0, 1
    while turn < queued and nodes < growth.most_nodes:
        node, start, size = waiting_node(growth, turn)
        turn += 1
        totals = onward(classes.totals, node * width)
        children = onward(classes.totals, nodes * width)
        split = split_classes(state, growth, classes, start, size, count_bits, totals, children)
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
    width, count = classes.number, 0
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
    state: State, growth: Growth, truth: Truth, shuffles: Permutations, tree: Nodes, left_out: int
) -> None:
    """Note the share of out-of-bag rows, by class and overall, that each shuffle gets wrong."""
    rows, leaf_of, n = growth.plan.out_of_bag, growth.way.node_of, growth.cells.rows
    overall = truth.classes
    for k in range(overall):
        shuffles.sizes[k] = 0.0
    shuffles.sizes[overall] = left_out
    for i in range(left_out):
        shuffles.before[i] = tree.number[leaf_of[rows[i]]]
        shuffles.sizes[truth.class_of[rows[i]]] += 1.0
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
                k = truth.class_of[rows[i]]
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
            present, count_bits = _fill_root(growth, classes)
            if present > 1 or plan.stratified:
                size = _grow(state, growth, classes, tree, n - left_out, count_bits)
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
                truth = Truth(classes.number, classes.class_of)
                _permute_variables(state, growth, truth, shuffles, tree, left_out)
    return GROWN


@kernel
def permute_for_class_tree(
    truth: Truth, state: State, growth: Growth, shuffles: Permutations, tree: Nodes
) -> None:
    """The shuffles that were postponed."""
    size, left_out = len(tree.left), len(growth.plan.out_of_bag)
    growth, shuffles, tree = bare(growth), bare(shuffles), bare(tree)
    route(tree, growth.cells, growth.plan.out_of_bag, left_out, growth.way)
    mark_variables(tree, size, shuffles.used)
    _permute_variables(bare(state), growth, bare(truth), shuffles, tree, left_out)
