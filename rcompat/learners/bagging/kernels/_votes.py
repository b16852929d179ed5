"""Adding up what the trees say of each row, and choosing its class."""

import numpy as np

from ....base._draws import unif_index
from ....base._types import Bools, Floats, Ints, State
from ....jit._compile import kernel


@kernel
def add_contributions(by_node: Floats, reached: Ints, counted: Bools, totals: Floats) -> None:
    """Add each row's node's contribution to its totals, if the row is ``counted``."""
    for row in range(len(reached)):
        if counted[row]:
            node = np.uint64(reached[row])
            for column in range(totals.shape[1]):
                totals[row, column] += by_node[node, column]


@kernel
def find_largest(totals: Floats, winners: Ints, ties: Ints) -> None:
    """Each row's first largest column, and how many columns are as large."""
    for row in range(len(totals)):
        winner, count = 0, 0
        for column in range(totals.shape[1]):
            winner = column if totals[row, column] > totals[row, winner] else winner
        for column in range(totals.shape[1]):
            count += totals[row, column] == totals[row, winner]
        winners[row], ties[row] = winner, count


@kernel
def draw_among_ties(state: State, totals: Floats, winners: Ints, ties: Ints) -> None:
    """Row by row, a tie draws one of the tied columns as ``sample`` would."""
    for row in range(len(totals)):
        if ties[row] > 1:
            largest = totals[row, winners[row]]
            for _ in range(unif_index(state, ties[row])):
                winners[row] += 1
                while totals[row, winners[row]] != largest:
                    winners[row] += 1
