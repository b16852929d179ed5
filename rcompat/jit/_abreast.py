"""Eight rows on their way down a tree, side by side.

Their nodes stay in registers, and they all take a step at a time until none moves any more. So the
processor need not guess their turns, and nothing is stored on the way.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from ._compile import inlined, inner
from ._pointers import onward

ABREAST = 8
_Four = tuple[Any, Any, Any, Any]


def walker(turn: Callable[[Any, Any, int], int]) -> Callable[[Any, Any, int, Any], None]:
    """A routine that fills in where the first rows of column-major cells end, at least eight.

    ``turn(tree, cells, node)`` gives the first row's next node: a later one, or the same to stop.
    """

    def four_turns(tree: Any, cells: Any, at: _Four) -> tuple[_Four, int]:
        first, second = turn(tree, cells, at[0]), turn(tree, onward(cells, 1), at[1])
        third, fourth = turn(tree, onward(cells, 2), at[2]), turn(tree, onward(cells, 3), at[3])
        return (first, second, third, fourth), first + second + third + fourth

    step = inlined(four_turns)

    def walk(tree: Any, cells: Any, count: int, reached: Any) -> None:
        for start in range(0, count, ABREAST):
            first, root = min(start, count - ABREAST), np.int64(0)
            early = late = (root, root, root, root)
            before, progress = -1, 0
            while progress > before:
                early, early_sum = step(tree, onward(cells, first), early)
                late, late_sum = step(tree, onward(cells, first + 4), late)
                before, progress = progress, early_sum + late_sum
            for i in range(4):
                reached[first + i], reached[first + 4 + i] = early[i], late[i]

    return inner(walk)
