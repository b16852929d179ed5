"""Partial dependence by Friedman's weighted walk through each tree, which needs no data."""

import numpy as np

from ....base._types import Floats, Ints
from ....jit._compile import kernel
from ....jit._interrupt import check_interrupt
from ._search import LEFT
from ._trees import LEFT_CHILD, RIGHT_CHILD, SPLIT, VARIABLE, WEIGHT


@kernel
def add_dependence(
    effects: Floats,
    grid: Floats,
    place_of: Ints,
    level_counts: Ints,
    starts: Ints,
    links: Ints,
    values: Floats,
    directions: Ints,
) -> None:
    """Add each tree to the row of ``effects`` for its class.

    ``place_of`` is each variable's row in ``grid``, or -1 for one that is averaged out. Such a
    split passes a point's share to both sides, by their weights in training. Nodes are stored
    parent first, then left before right, which is also the order in which R adds the leaves.
    """
    for tree in range(len(starts) - 1):
        check_interrupt()
        root, effect = starts[tree], effects[tree % len(effects)]
        size = starts[tree + 1] - root
        share, reached = np.empty(size), np.zeros(size, np.bool_)
        for point in range(len(effect)):
            share[0], reached[0] = 1.0, True
            for node in range(size):
                if not reached[node]:
                    continue
                reached[node] = False
                link, split = links[root + node], values[root + node, SPLIT]
                variable, left, right = link[VARIABLE], link[LEFT_CHILD], link[RIGHT_CHILD]
                if variable < 0:
                    effect[point] += share[node] * split
                elif place_of[variable] < 0:
                    on_left, on_right = values[root + left, WEIGHT], values[root + right, WEIGHT]
                    share[right] = share[node] * on_right / (on_left + on_right)
                    share[left] = share[node] - share[right]
                    reached[left] = reached[right] = True
                else:
                    value = grid[place_of[variable], point]
                    goes_left = value < split
                    if level_counts[variable]:
                        goes_left = directions[int(split), int(value)] == LEFT
                    child = left if goes_left else right
                    share[child], reached[child] = share[node], True
