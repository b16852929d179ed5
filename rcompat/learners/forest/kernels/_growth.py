"""What growing a tree takes, whatever it predicts.

Nodes are split in breadth-first order and variables are tried one after another, because the number
of draws that each uses depends on the scores that it meets.
"""

from typing import NamedTuple

import numpy as np

from ....base._draws import FIRST_WORD, WORDS, skip_draws
from ....base._types import Floats, Ints, State, as_int
from ....jit._compile import inlined, inner
from ....jit._interrupt import check_interrupt
from ....jit._simd_filter import SPARE_ITEMS
from ._chance import Contest, Sampler, VariablePool, contest, variable_pool
from ._ranks import MOST_LEVELS, Cells, Ranks, RankSet, rank_cells, rank_set
from ._routing import Nodes, Router, make_leaf, router
from ._sorting import Sorter, sorter

NO_SCORE = -1e25
STATE_WORDS = FIRST_WORD + WORDS


class Growth(NamedTuple):
    """The data, the rules and the work space of a fit."""

    cells: Cells
    ranks: Ranks
    plan: Sampler
    pool: VariablePool
    leaf_size: int
    most_nodes: int
    purity: Floats  # for each variable, the sum of its splits' gains
    rows: Ints  # each node owns a stretch
    waiting: Ints  # node, start and size of each node to be split
    present: RankSet
    ascending: Ints
    race: Contest
    way: Router
    sorter: Sorter


class Split(NamedTuple):
    variable: int  # -1 if there is none
    number: float
    gain: float
    start: int  # of the left child's rows, which the right one's follow
    left_size: int


class Batch(NamedTuple):
    """Room for some trees, grown in one call."""

    first: int
    trees: int
    nodes: Nodes
    starts: Ints
    means: Floats  # in regression, of every node
    inbag: Ints  # tree after tree
    keep_inbag: bool
    postpones: bool  # the shuffles; see `postpone_shuffles`
    states: Ints  # tree after tree


class Permutations(NamedTuple):
    """Running sums for the permutation importance. A variable has one or more measures."""

    rounds: int  # 0 if it is not wanted
    local: bool
    sums: Floats
    squares: Floats
    by_row: Floats  # variable after variable
    used: Ints
    saved_cells: Floats
    before: Floats  # how each out-of-bag row fared with its own values
    losses: Floats  # by measure
    sizes: Floats  # by measure


def growth(cells: Cells, plan: Sampler, tries: int, leaf_size: int, most_nodes: int) -> Growth:
    span = max(cells.rows, MOST_LEVELS)
    return Growth(
        cells,
        rank_cells(cells),
        plan,
        variable_pool(len(cells.levels), tries),
        leaf_size,
        most_nodes,
        np.zeros(len(cells.levels)),
        np.zeros(2 * (cells.rows + SPARE_ITEMS), np.int32),
        np.empty(3 * (most_nodes + 1), np.int32),
        rank_set(span),
        np.empty(span, np.int32),
        contest(span),
        router(cells.rows),
        sorter(cells.rows),
    )


def permutations(cells: Cells, measures: int, rounds: int, local: bool) -> Permutations:
    variables = len(cells.levels)
    return Permutations(
        rounds,
        local,
        np.zeros(variables * measures),
        np.zeros(variables * measures),
        np.zeros(len(cells.values) if local else 0),
        np.zeros(variables, np.int32),
        np.empty(cells.rows),
        np.empty(cells.rows),
        np.empty(measures),
        np.empty(measures),
    )


@inlined
def add_node(
    growth: Growth, tree: Nodes, queued: int, node: int, start: int, size: int, to_split: bool
) -> int:
    """Make a leaf, and queue it if it is to be split. Returns the new length of the queue."""
    make_leaf(tree, node)
    waiting = growth.waiting
    waiting[3 * queued], waiting[3 * queued + 1], waiting[3 * queued + 2] = node, start, size
    return queued + to_split


@inlined
def waiting_node(growth: Growth, turn: int) -> tuple[int, int, int]:
    waiting = growth.waiting
    size = as_int(waiting[3 * turn + 2])
    if turn % 256 == 0 or size > 4096:
        check_interrupt()
    return as_int(waiting[3 * turn]), as_int(waiting[3 * turn + 1]), size


@inlined
def apply_split(growth: Growth, tree: Nodes, node: int, split: Split, left_child: int) -> None:
    tree.left[node], tree.variable[node], tree.number[node] = (
        left_child,
        split.variable,
        split.number,
    )
    growth.purity[split.variable] += max(split.gain, 0.0)


@inlined
def close_tree(growth: Growth, batch: Batch, number: int, size: int) -> None:
    batch.starts[number + 1] = batch.starts[number] + size
    if batch.keep_inbag:
        for row in range(growth.cells.rows):
            batch.inbag[number * growth.cells.rows + row] = growth.plan.times[row]


@inner
def postpone_shuffles(
    state: State, growth: Growth, shuffles: Permutations, batch: Batch, number: int, left_out: int
) -> None:
    """Note where a tree's shuffles start in the stream, and pass over their draws.

    Their number is known, so the next tree need not wait for them.
    """
    for word in range(STATE_WORDS):
        batch.states[number * STATE_WORDS + word] = state[word]
    for variable in range(growth.pool.size):
        for _ in range(shuffles.used[variable] * shuffles.rounds):
            check_interrupt()
            skip_draws(state, left_out)
        shuffles.used[variable] = 0


@inlined
def copy_cells(source: Floats, target: Floats, rows: Ints, count: int) -> None:
    for i in range(count):
        target[rows[i]] = source[rows[i]]


@inlined
def note_loss(shuffles: Permutations, place: int, loss: float) -> None:
    shuffles.sums[place] += loss
    shuffles.squares[place] += loss * loss
