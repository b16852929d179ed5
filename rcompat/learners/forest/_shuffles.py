"""The permutation importance of a batch of trees, on threads."""

from collections.abc import Callable

import numpy as np

from ...base._threads import in_parts
from ...base._types import Floats, State
from ._trees import NANOSECONDS_PER_WALK, Trees
from .kernels._growth import STATE_WORDS, Batch, Growth, Permutations, permutations
from .kernels._ranks import Cells
from .kernels._routing import Nodes, router

_SHARE_OUT_OF_BAG = 0.37


def shuffling_nanoseconds(cells: Cells, rounds: int, trees: int) -> float:
    """About how long the shuffles take."""
    return len(cells.values) * _SHARE_OUT_OF_BAG * rounds * trees * NANOSECONDS_PER_WALK


def make_up_shuffles(
    permute: Callable[[State, Growth, Permutations, Nodes], None],
    growth: Growth,
    shuffles: Permutations,
    batch: Batch,
    trees: Trees,
) -> None:
    """Carry out a batch's postponed shuffles, and add their losses up in the order of the trees."""
    if not batch.postpones:
        return
    cells = growth.cells
    states, inbag = batch.states.reshape(-1, STATE_WORDS), batch.inbag.reshape(-1, cells.rows)

    def losses_of(part: slice) -> list[Floats]:
        copied = cells._replace(values=cells.values.copy())  # they are shuffled in place
        own, losses = growth._replace(cells=copied, way=router(cells.rows)), []
        for number in range(part.start, part.stop):
            out_of_bag = np.flatnonzero(inbag[number] == 0).astype(np.int32)
            own = own._replace(plan=own.plan._replace(out_of_bag=out_of_bag))
            tree = trees.tree(number)
            alone = permutations(cells, len(shuffles.losses), shuffles.rounds, local=False)
            permute(states[number], own, alone, Nodes(tree.left, tree.variable, tree.number))
            losses.append(alone.sums)
        return losses

    effort = shuffling_nanoseconds(cells, shuffles.rounds, len(trees))
    for losses in in_parts(losses_of, len(trees), effort):
        for loss in losses:
            shuffles.sums[:] += loss
            shuffles.squares[:] += loss * loss
