"""Trees as they are stored, and R's padded arrays of them."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ...base._arguments import check_size
from ...base._storage import record, result
from ...base._threads import in_parts
from ...base._types import Floats, Ints
from ._predictors import Predictors
from .kernels._ranks import Cells
from .kernels._routing import Nodes, count_shared_leaves, forks_for, router, run_trees

_LEAF, _CLASS_SPLIT, _REGRESSION_SPLIT = -1, 1, -3
_BLOCK = 2048
#: About how long a row takes to pass through a tree.
NANOSECONDS_PER_WALK = 25
_NANOSECONDS_PER_PAIR = 0.05


@record("forest_trees")
class Trees:
    """Trees without padding: see `Nodes`. ``means`` has every node's prediction, in regression."""

    starts: Ints
    left: Ints
    variable: Ints
    number: Floats
    means: Floats | None

    def __len__(self) -> int:
        return len(self.starts) - 1

    @property
    def sizes(self) -> Ints:
        return np.diff(self.starts)

    def tree(self, position: int) -> Trees:
        first, last = self.starts[position : position + 2]
        own, starts = slice(first, last), np.array([0, last - first])
        means = None if self.means is None else self.means[own]
        return Trees(starts, self.left[own], self.variable[own], self.number[own], means)

    def run(self, cells: Cells, classes: int = 1, with_leaves: bool = False) -> tuple[Floats, Ints]:
        """Each row's votes or summed predictions, and if asked its leaf in each tree."""
        check_size("the leaves of all rows", len(self) * with_leaves, cells.rows)
        totals = np.zeros((cells.rows, classes))
        leaves = np.empty((len(self) * with_leaves, cells.rows), np.int32)
        nodes, size = Nodes(self.left, self.variable, self.number), min(cells.rows, _BLOCK)
        forks = forks_for(nodes, self.starts, cells)

        def run_part(part: slice) -> None:
            rows, ends = np.arange(size, dtype=np.int32), (part.start, part.stop)
            run_trees(nodes, forks, self.starts, cells, ends, rows, router(size), totals, leaves)

        if cells.rows:
            in_parts(run_part, cells.rows, cells.rows * len(self) * NANOSECONDS_PER_WALK)
        return totals, leaves

    def leaves(self, cells: Cells) -> Ints:
        return self.run(cells, with_leaves=True)[1]

    def predictions_at(self, leaves: Ints) -> Floats:
        return self.number[self.starts[:-1, None] + leaves]

    def r_columns(self) -> dict[str, Any]:
        """For each node, the six numbers that R holds, by the names that ``getTree`` gives them."""
        split = self.left > 0
        status = _CLASS_SPLIT if self.means is None else _REGRESSION_SPLIT
        prediction = self.means
        if prediction is None:
            prediction = np.where(split, 0, self.number + 1).astype(np.int32)
        return {
            "left daughter": (self.left + 1) * split,
            "right daughter": (self.left + 2) * split,
            "split var": (self.variable + 1) * split,
            "split point": np.where(split, self.number, 0.0),
            "status": np.where(split, status, _LEAF).astype(np.int32),
            "prediction": prediction,
        }


def join_trees(parts: Sequence[Trees]) -> Trees:
    if len(parts) == 1:
        return parts[0]

    def joined(name: str) -> Any:
        return np.concatenate([getattr(part, name) for part in parts])

    means = None if parts[0].means is None else joined("means")
    starts = np.append(0, joined("sizes").cumsum())
    return Trees(starts, joined("left"), joined("variable"), joined("number"), means)


def shared_leaves(leaves: Ints, others: Ints) -> Floats:
    """In how many trees each row ends where each of the other rows does. -1 is no leaf."""
    check_size("the proximities", leaves.shape[1], others.shape[1])
    shared = np.zeros((leaves.shape[1], others.shape[1]))
    groups = max(leaves.max(initial=0), others.max(initial=0)) + 3

    def count(rows: slice) -> None:
        ends, grouped = np.empty(groups, np.int32), np.empty(others.shape[1], np.int32)
        own = np.ascontiguousarray(leaves[:, rows])
        count_shared_leaves(own, others, ends, grouped, shared[rows])

    in_parts(count, len(shared), shared.size * len(leaves) * _NANOSECONDS_PER_PAIR)
    return shared


def proximities(leaves: Ints, inbag: Ints | None = None) -> Floats:
    """The share of trees in which two rows meet; given ``inbag``, of those that lack both."""
    if inbag is None:
        shared = shared_leaves(leaves, leaves)
        shared /= len(leaves)
    else:
        leaves = np.where(inbag > 0, np.int32(-1), leaves)
        shared = shared_leaves(leaves, leaves)
        out_of_bag = (inbag == 0).astype(np.float64)
        pairs = out_of_bag.T @ out_of_bag
        shared /= np.maximum(pairs, 1.0, out=pairs)
    np.fill_diagonal(shared, 1.0)
    return shared


@result
class Forest:
    """The ``forest`` field of R's ``randomForest`` object.

    Its matrices have a column for each tree. They are built when first read, and editing them does
    not change the predictions.
    """

    _trees: Trees
    _predictors: Predictors
    pid: Floats | None = None
    cutoff: Floats | None = None
    #: In regression R pads `nodepred` with the mean of y: (trees, height, mean) for each fit.
    _padding: tuple[tuple[int, int, float], ...] = ()

    def __repr__(self) -> str:
        return f"<Forest of {self.ntree} trees with up to {self.nrnodes} nodes>"

    @property
    def ntree(self) -> int:
        return len(self._trees)

    @property
    def ndbigtree(self) -> Ints:
        return self._trees.sizes

    @property
    def nrnodes(self) -> int:
        return int(self.ndbigtree.max())

    @property
    def nclass(self) -> int | None:
        return None if self.cutoff is None else len(self.cutoff)

    @property
    def maxcat(self) -> int | None:
        return None if self.cutoff is None else int(self._predictors.level_counts.max())

    @cached_property
    def ncat(self) -> pd.Series | Ints:
        counts = self._predictors.level_counts.copy()
        return (
            counts if self._predictors.unnamed else pd.Series(counts, list(self._predictors.names))
        )

    @cached_property
    def xlevels(self) -> dict[str, Any] | list[Any]:
        """Each factor's levels, and 0 for other variables. A formula makes ordered ones numeric."""
        known = self._predictors
        labels = [
            0
            if levels is None or name in known.text or (levels.ordered and known.spec)
            else list(levels.labels)
            for name, levels in zip(known.names, known.levels)
        ]
        return labels if known.unnamed else dict(zip(known.names, labels))

    @cached_property
    def nodestatus(self) -> Ints:
        return self._padded("status")

    @cached_property
    def bestvar(self) -> Ints:
        return self._padded("split var")

    @cached_property
    def xbestsplit(self) -> Floats:
        return self._padded("split point")

    @cached_property
    def nodepred(self) -> Any:
        predictions, first = self._padded("prediction"), 0
        for trees, height, mean in self._padding:
            unused = np.arange(height)[:, None] >= self.ndbigtree[first : first + trees]
            predictions[:height, first : first + trees][unused] = mean
            first += trees
        return predictions

    @cached_property
    def treemap(self) -> Ints | None:
        """In classification: node, side, tree."""
        if self.cutoff is None:
            return None
        return np.stack([self._padded("left daughter"), self._padded("right daughter")], axis=1)

    @cached_property
    def leftDaughter(self) -> Ints | None:
        return self._padded("left daughter") if self.cutoff is None else None

    @cached_property
    def rightDaughter(self) -> Ints | None:
        return self._padded("right daughter") if self.cutoff is None else None

    def _padded(self, name: str) -> Any:
        values = self._trees.r_columns()[name]
        padded = np.zeros((self.ntree, self.nrnodes), values.dtype)
        padded[np.arange(self.nrnodes) < self.ndbigtree[:, None]] = values
        return padded.T
