"""Regression trees: sample, grow, predict out of bag, permute."""

from typing import NamedTuple

from ....base._types import Floats, Ints, State, as_int
from ....jit._compile import inlined, inner, kernel
from ....jit._interrupt import check_interrupt
from ....jit._pointers import bare, onward
from ._chance import draw_sample, refill, shuffle_cells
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
from ._routing import Nodes, mark_variables, route, tree_at
from ._split_means import Means, split_by_means


class Averages(NamedTuple):
    """The running out-of-bag predictions."""

    predicted: Floats
    times: Ints
    correct_bias: bool
    mse: Floats  # for each tree
    intercepts: Floats  # for each tree, of the line that corrects the bias
    slopes: Floats


@inner
def _running_means(y: Floats, rows: Ints, left_size: int, right_size: int) -> tuple[float, float]:
    """Of two stretches of rows at once, because each step has to wait for a division."""
    left, right = 0.0, 0.0
    for i in range(max(left_size, right_size)):
        if i < left_size:
            left = (i * left + y[rows[i]]) / (i + 1)
        if i < right_size:
            right = (i * right + y[rows[left_size + i]]) / (i + 1)
    return left, right


@inner
def _grow(state: State, growth: Growth, work: Means, tree: Nodes, means: Floats) -> int:
    """Split from the root down, and return the number of nodes."""
    size, root = growth.plan.size, as_int(0)
    for draw in range(size):
        growth.rows[draw] = growth.plan.drawn[draw]
    tree.number[0] = means[0] = _running_means(work.y, growth.rows, size, root)[0]
    queued, turn, nodes = add_node(growth, tree, root, root, root, size, size > 0), 0, 1
    while turn < queued and nodes < growth.most_nodes:
        node, start, size = waiting_node(growth, turn)
        turn += 1
        split = split_by_means(state, growth, work, start, size, means[node])
        refill(growth.pool)
        if split.variable < 0:
            continue
        apply_split(growth, tree, node, split, nodes)
        sizes = split.left_size, size - split.left_size
        both = _running_means(work.y, onward(growth.rows, start), sizes[0], sizes[1])
        for child_size, mean in ((sizes[0], both[0]), (sizes[1], both[1])):
            tree.number[nodes] = means[nodes] = mean
            to_split = child_size > growth.leaf_size
            queued = add_node(growth, tree, queued, nodes, start, child_size, to_split)
            start += child_size
            nodes += 1
    return nodes


@inlined
def _fit_line(averages: Averages, y: Floats, rows: int, count: int) -> tuple[float, float]:
    """Least squares of the response on the predictions that exist."""
    mean_x, mean_y, squares, products = 0.0, 0.0, 0.0, 0.0
    for row in range(rows):
        if averages.times[row]:
            mean_x += averages.predicted[row]
            mean_y += y[row]
    mean_x, mean_y = mean_x / count, mean_y / count
    for row in range(rows):
        if averages.times[row]:
            deviation = averages.predicted[row] - mean_x
            squares += deviation * deviation
            products += deviation * (y[row] - mean_y)
    slope = products / squares
    return mean_y - slope * mean_x, slope


@inner
def _average_in(
    growth: Growth, y: Floats, averages: Averages, number: int, tree: Nodes, left_out: int
) -> None:
    for i in range(left_out):
        row = growth.plan.out_of_bag[i]
        times, prediction = averages.times[row], tree.number[growth.way.node_of[row]]
        averages.predicted[row] = (times * averages.predicted[row] + prediction) / (times + 1)
        averages.times[row] = times + 1
    rows, count, intercept, slope, squares = growth.cells.rows, 0, 0.0, 1.0, 0.0
    for row in range(rows):
        count += averages.times[row] > 0
    if averages.correct_bias:
        intercept, slope = _fit_line(averages, y, rows, count)
    for row in range(rows):
        if averages.times[row]:
            residual = y[row] - (intercept + slope * averages.predicted[row])
            squares += residual * residual
    averages.mse[number] = squares / count
    averages.intercepts[number], averages.slopes[number] = intercept, slope


@inner
def _permute_variables(
    state: State, growth: Growth, y: Floats, shuffles: Permutations, tree: Nodes, left_out: int
) -> None:
    """Note how much each shuffle raises the mean squared error out of bag."""
    rows, leaf_of, n = growth.plan.out_of_bag, growth.way.node_of, growth.cells.rows
    error_before = 0.0
    for i in range(left_out):
        residual = tree.number[leaf_of[rows[i]]] - y[rows[i]]
        shuffles.before[i] = residual * residual
        error_before += residual * residual
    for variable in range(growth.pool.size):
        if not shuffles.used[variable]:
            continue
        shuffles.used[variable] = 0
        column, error = onward(growth.cells.values, variable * n), 0.0
        copy_cells(column, shuffles.saved_cells, rows, left_out)
        for _ in range(shuffles.rounds):
            check_interrupt()
            shuffle_cells(state, column, rows, left_out)
            route(tree, growth.cells, rows, left_out, growth.way)
            for i in range(left_out):
                residual = tree.number[leaf_of[rows[i]]] - y[rows[i]]
                error += residual * residual
                if shuffles.local:
                    rise = residual * residual - shuffles.before[i]
                    shuffles.by_row[variable * n + rows[i]] += rise / shuffles.rounds
        copy_cells(shuffles.saved_cells, column, rows, left_out)
        note_loss(shuffles, variable, (error / shuffles.rounds - error_before) / left_out)


@kernel
def grow_regression_trees(
    state: State,
    growth: Growth,
    work: Means,
    averages: Averages,
    shuffles: Permutations,
    batch: Batch,
) -> None:
    state, growth, work = bare(state), bare(growth), bare(work)
    averages, shuffles, batch = bare(averages), bare(shuffles), bare(batch)
    for place in range(batch.trees):
        check_interrupt()
        start = batch.starts[place]
        tree, left_out = (
            tree_at(batch.nodes, start),
            draw_sample(state, growth.plan, growth.cells.rows),
        )
        size = _grow(state, growth, work, tree, onward(batch.means, start))
        close_tree(growth, batch, place, size)
        route(tree, growth.cells, growth.plan.out_of_bag, left_out, growth.way)
        _average_in(growth, work.y, averages, batch.first + place, tree, left_out)
        if shuffles.rounds:
            mark_variables(tree, size, shuffles.used)
            if batch.postpones:
                postpone_shuffles(state, growth, shuffles, batch, place, left_out)
            else:
                _permute_variables(state, growth, work.y, shuffles, tree, left_out)


@kernel
def permute_for_regression_tree(
    y: Floats, state: State, growth: Growth, shuffles: Permutations, tree: Nodes
) -> None:
    """The shuffles that were postponed."""
    size, left_out = len(tree.left), len(growth.plan.out_of_bag)
    growth, shuffles, tree = bare(growth), bare(shuffles), bare(tree)
    route(tree, growth.cells, growth.plan.out_of_bag, left_out, growth.way)
    mark_variables(tree, size, shuffles.used)
    _permute_variables(bare(state), growth, bare(y), shuffles, tree, left_out)
