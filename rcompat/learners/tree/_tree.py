"""A grown tree as arrays, and what can be done with one without its data."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...base._storage import record
from ...base._threads import in_parts
from ...base._types import Bools, Floats, Ints
from .kernels._layout import Records
from .kernels._route import route, tabulate_pruning

_BLOCK_ROWS = 4096


@record("rpart_tree")
class Tree:
    """The arrays of `_layout.NODE` and `_layout.SPLIT`. ``where`` is each row's node, from 0.

    In a fitted model, ``details`` is R's ``yval2`` without its first column.
    """

    nodes: Records
    details: Floats
    splits: Records
    directions: Ints
    where: Ints

    @property
    def arrays(self) -> tuple[Records, Records, Ints]:
        return self.nodes, self.splits, self.directions

    @property
    def is_inner(self) -> Bools:
        return self.nodes["right"] > 0

    def route(self, x: Floats, usesurrogate: int) -> Ints:
        """The node that each row reaches in R's ``predict``. ``x`` has a row for each predictor."""
        x, reached = np.ascontiguousarray(x), np.empty(x.shape[1], np.int64)
        in_parts(
            lambda part: route(self.arrays, x, usesurrogate, part.start, reached[part]),
            len(reached),
            len(reached) * self.nanoseconds_per_row,
        )
        return reached

    def route_columns(self, columns: Sequence[Any], usesurrogate: int) -> Ints:
        """`route` for separate columns. Each thread joins them in blocks that stay in the cache."""
        reached = np.empty(len(columns[0]), np.int64)
        step = max(_BLOCK_ROWS, 8 * len(self.nodes))  # each call has to prepare the nodes

        def route_part(part: slice) -> None:
            for first in range(part.start, part.stop, step):
                block = slice(first, min(first + step, part.stop))
                x = np.array([column[block] for column in columns], np.float64)
                route(self.arrays, x, usesurrogate, 0, reached[block])

        in_parts(route_part, len(reached), len(reached) * self.nanoseconds_per_row)
        return reached

    @property
    def nanoseconds_per_row(self) -> float:
        """About how long `route` takes."""
        return 6.0 * len(self.nodes).bit_length()

    def codes(self) -> Ints:
        """The class that each node predicts, from 0."""
        return self.nodes["value"].astype(np.int32) - 1

    def parents(self) -> Ints:
        """Each node's parent; the root is its own."""
        inner = np.flatnonzero(self.is_inner)
        parents = np.zeros(len(self.nodes), np.int64)
        parents[inner + 1] = parents[self.nodes["right"][inner]] = inner
        return parents

    def split_counts(self) -> Ints:
        return self.is_inner + self.nodes["competitors"] + self.nodes["surrogates"]

    def pruning_table(self, alpha: float) -> Floats:
        """Complexity, number of splits and risk of each of the nested subtrees, unscaled."""
        complexity, inner = self.nodes["complexity"], self.is_inner
        if len(complexity) == 1:
            return np.array([[complexity[0], 0.0, self.nodes["risk"][0]]])
        # Every leaf counts as alpha, although one whose branch was dropped holds less.
        ascending = np.array(sorted({*complexity[inner].tolist(), alpha}))
        first_steps = len(ascending) - ascending.searchsorted(complexity)
        return tabulate_pruning(self.nodes, ascending[::-1].copy(), first_steps)

    def snip(self, cut: Bools) -> Tree:
        """The tree in which the marked nodes are leaves."""
        parents, cut = self.parents(), cut & self.is_inner
        gone = np.zeros(len(cut), bool)
        while not np.array_equal(gone[1:], below := (gone | cut)[parents[1:]]):
            gone[1:] = below
        # In preorder, the last node kept before a removed one is the leaf that replaces it.
        places = np.cumsum(~gone) - 1
        splits = self.splits[np.repeat(~gone & ~cut, self.split_counts())]
        nodes = self.nodes[~gone]
        nodes["right"] = places[nodes["right"]]
        for field in ("right", "competitors", "surrogates"):
            nodes[field][cut[~gone]] = 0
        tree = Tree(nodes, self.details[~gone], splits, self.directions, places[self.where])
        counts = tree.split_counts()
        nodes["first_split"] = np.cumsum(counts) - counts
        return tree
