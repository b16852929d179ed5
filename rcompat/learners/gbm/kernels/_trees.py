"""Finished trees: how they are stored, and how rows pass through them."""

import math

import numpy as np

from ....base._storage import record
from ....base._sums import grouped_sums
from ....base._threads import in_parts
from ....base._types import Floats, Ints
from ....jit._compile import inner, kernel
from ....jit._interrupt import check_interrupt
from ._search import LEFT

#: The columns of `Trees.links`. Children count from the tree's root, and a leaf has -1 throughout.
VARIABLE, LEFT_CHILD, RIGHT_CHILD, MISSING_CHILD = range(4)
#: The columns of `Trees.values`. SPLIT is a threshold, a row of `directions`, or a leaf's value.
SPLIT, GAIN, WEIGHT, PREDICTION = range(4)

_BLOCK = 1024  # rows predicted together, so that their columns stay in the cache
_NANOSECONDS_PER_NODE = 0.4


@record("gbm_trees")
class Trees:
    """All trees, one after the other, each in R's order of nodes: parent, left, right, missing."""

    starts: Ints  # of each tree's nodes, and the end of the last
    links: Ints
    values: Floats
    directions: Ints  # for each split on a factor, LEFT or RIGHT for each level

    @staticmethod
    def none(max_levels: int) -> "Trees":
        links, directions = np.empty((0, 4), np.int32), np.empty((0, max_levels), np.int8)
        return Trees(np.zeros(1, np.int64), links, np.empty((0, 4)), directions)

    def __len__(self) -> int:
        return len(self.starts) - 1

    def followed_by(self, later: "Trees") -> "Trees":
        """Both sets of trees. The later one must already number its factor splits on from ours."""
        return Trees(
            np.concatenate([self.starts, later.starts[1:] + self.starts[-1]]),
            np.concatenate([self.links, later.links]),
            np.concatenate([self.values, later.values]),
            np.concatenate([self.directions, later.directions]),
        )

    def columns(self, start: int, stop: int) -> list[np.ndarray]:
        """A range of nodes as R's eight vectors."""
        variables, *children = self.links[start:stop].T.astype(np.int64)
        splits, *others = self.values[start:stop].T.copy()
        return [variables, splits, *children, *others]

    def gains_by_variable(self, n_trees: int, n_variables: int) -> Floats:
        """The gains of the first trees' splits. Like R, sum within each tree and then across."""
        tree_of = np.arange(n_trees).repeat(np.diff(self.starts[: n_trees + 1]))
        splits = np.flatnonzero(self.links[: len(tree_of), VARIABLE] >= 0)
        cells = tree_of[splits] * n_variables + self.links[splits, VARIABLE]
        distinct, cell_of = np.unique(cells, return_inverse=True)
        within_trees = grouped_sums(self.values[splits, GAIN], cell_of, len(distinct))
        return grouped_sums(within_trees, distinct % n_variables, n_variables)

    def add_predictions(
        self, scores: Floats, columns: Floats, level_counts: Ints, first: int, stop: int
    ) -> None:
        """Add to `scores`, in turn, the predictions of the trees from `first` up to `stop`.

        The trees take turns among the rows of `scores`, of which there is one for each class.
        """
        starts = self.starts[first : stop + 1]
        trees, rows = (starts, self.links, self.values, self.directions), scores.shape[1]

        def add(part: slice) -> None:
            _add_predictions(scores, columns, level_counts, part.start, part.stop, *trees)

        if len(starts) > 1:
            in_parts(add, rows, rows * int(starts[-1] - starts[0]) * _NANOSECONDS_PER_NODE)


@inner
def route_by_threshold(
    node_of: Ints, column: Floats, node: int, children: tuple[int, int, int], threshold: float
) -> None:
    """Move the rows at `node` to its children, without branches so that the loop is vectorised."""
    left, right, missing = children
    for row in range(len(node_of)):
        child = left if column[row] < threshold else right
        child = missing if math.isnan(column[row]) else child
        node_of[row] = child if node_of[row] == node else node_of[row]


@inner
def route_by_level(
    node_of: Ints, column: Floats, node: int, children: tuple[int, int, int], directions: Ints
) -> None:
    """The same for a split on a factor."""
    left, right, missing = children
    for row in range(len(node_of)):
        child = missing
        if not math.isnan(column[row]):
            child = right + (left - right) * (directions[np.uint32(column[row])] == LEFT)
        node_of[row] += (child - node) * (node_of[row] == node)


@kernel
def _add_predictions(
    scores: Floats,
    columns: Floats,
    level_counts: Ints,
    first_row: int,
    stop_row: int,
    starts: Ints,
    links: Ints,
    values: Floats,
    directions: Ints,
) -> None:
    buffer = np.empty(_BLOCK, np.int64)
    for first in range(first_row, stop_row, _BLOCK):
        stop = min(first + _BLOCK, stop_row)
        node_of = buffer[: stop - first]
        for tree in range(len(starts) - 1):
            check_interrupt()
            root, block = starts[tree], scores[tree % len(scores), first:stop]
            for row in range(len(block)):
                node_of[row] = root
            for node in range(root, starts[tree + 1]):
                link, split = links[node], values[node, SPLIT]
                if link[VARIABLE] < 0:
                    continue
                column = columns[link[VARIABLE], first:stop]
                children = (
                    root + link[LEFT_CHILD],
                    root + link[RIGHT_CHILD],
                    root + link[MISSING_CHILD],
                )
                if level_counts[link[VARIABLE]] == 0:
                    route_by_threshold(node_of, column, node, children, split)
                else:
                    route_by_level(node_of, column, node, children, directions[int(split)])
            for row in range(len(block)):
                block[row] += values[np.uint64(node_of[row]), SPLIT]
