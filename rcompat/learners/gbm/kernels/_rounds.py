"""What a round of boosting does under every loss: it draws a bag and keeps its trees."""

from typing import Any, NamedTuple

import numpy as np

from ....base._draws import unif_rand
from ....base._types import Floats, Ints, State
from ....jit._compile import inlined
from ._grow import Workspace, write_factor_splits, write_tree

#: The columns of a run's history.
TRAIN_ERROR, VALID_ERROR, OOB_IMPROVEMENT = range(3)


class Schedule(NamedTuple):
    """How each round goes."""

    n_train: int
    bag_size: int
    max_splits: int
    shrinkage: float


class Output(NamedTuple):
    """Room for the arrays of `Trees`, and for a row of history each round."""

    starts: Ints
    links: Ints
    values: Floats
    directions: Ints
    history: Floats


@inlined
def draw_bag(state: State, in_bag: Ints, bag: Ints, bag_size: int) -> None:
    """Selection sampling (Knuth's algorithm S). Every row draws, also when the bag is full."""
    taken = 0
    for row in range(len(bag)):
        chosen = unif_rand(state) * (len(bag) - row) < bag_size - taken
        in_bag[row] = chosen
        place_outside = bag_size + row - taken
        bag[np.uint64(place_outside + chosen * (taken - place_outside))] = row
        taken += chosen


@inlined
def keep_tree(
    nodes: Any,
    level_counts: Ints,
    work: Workspace,
    shrinkage: float,
    output: Output,
    tree: int,
    factor_splits: tuple[int, int],
) -> int:
    """Write a tree out and count its splits on factors, given those of earlier runs and of this."""
    root, (earlier, written) = output.starts[tree], factor_splits
    output.starts[tree + 1] = root + len(nodes)
    write_tree(nodes, shrinkage, output.links[root:], output.values[root:])
    return write_factor_splits(
        nodes,
        level_counts,
        work.directions,
        output.values[root:],
        output.directions[written:],
        earlier + written,
    )
