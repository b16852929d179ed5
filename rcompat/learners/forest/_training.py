"""What classification and regression share around their kernels: batches and by-products."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ...base._threads import threads_for
from ...base._types import Floats, Ints
from ...formula import Rows
from ._predictors import Predictors
from ._shuffles import shuffling_nanoseconds
from ._trees import Trees, join_trees, proximities, shared_leaves
from .kernels._chance import Sampler
from .kernels._growth import STATE_WORDS, Batch, Growth, Permutations, growth
from .kernels._ranks import Cells
from .kernels._routing import Nodes

_NODES_IN_A_BATCH = 2**22


@dataclass(frozen=True)
class Problem:
    """The data of a fit, checked. ``test_index`` is None without a test set."""

    predictors: Predictors
    cells: Cells
    rows: Rows
    test: Cells
    test_index: pd.Index | None


@dataclass(frozen=True)
class Options:
    """The arguments that both kinds of forest have, checked and with their defaults filled in."""

    ntree: int
    mtry: int
    plan: Sampler
    nodesize: int
    most_nodes: int
    shuffles: int  # of each variable for each tree; 0 without `importance`
    local_importance: bool
    proximity: bool
    oob_proximity: bool
    trace_every: int  # 0 for never
    keep_forest: bool
    keep_inbag: bool

    def growth(self, cells: Cells) -> Growth:
        return growth(cells, self.plan, self.mtry, self.nodesize, self.most_nodes)

    @property
    def traces(self) -> bool:
        return 0 < self.trace_every <= self.ntree

    def traces_after(self, batch: Batch) -> bool:
        return self.traces and (batch.first + batch.trees) % self.trace_every == 0


class Harvest:
    """Hands out batches for a kernel to fill, and keeps of them what the options ask for."""

    def __init__(self, problem: Problem, options: Options, with_means: bool) -> None:
        self._problem, self._options, self._with_means = problem, options, with_means
        self._keeps_inbag = options.keep_inbag or (options.proximity and options.oob_proximity)
        self._trees: list[Trees] = []
        self._inbag: list[Ints] = []

    def batches(self, one_by_one: bool = False) -> Iterator[Batch]:
        """A batch ends wherever a line of the trace is due."""
        options, rows = self._options, len(self._options.plan.pool)
        room = _NODES_IN_A_BATCH // max(
            options.most_nodes, rows, self._problem.test.rows, STATE_WORDS
        )
        period, first = options.trace_every or options.ntree, 0
        # Local importance is a running sum for every cell, and so cannot be made tree by tree.
        rounds = options.shuffles * (not (one_by_one or options.local_importance))
        while first < options.ntree:
            count = (
                1 if one_by_one else min(room or 1, options.ntree - first, period - first % period)
            )
            size = count * options.most_nodes
            postpones = threads_for(shuffling_nanoseconds(self._problem.cells, rounds, count)) > 1
            with_inbag = self._keeps_inbag or postpones
            yield Batch(
                first,
                count,
                Nodes(np.empty(size, np.int32), np.empty(size, np.int32), np.empty(size)),
                np.zeros(count + 1, np.int64),
                np.empty(size * self._with_means),
                np.empty(count * rows * with_inbag, np.int32),
                with_inbag,
                postpones,
                np.empty(count * STATE_WORDS * postpones, np.uint32),
            )
            first += count

    def collect(self, batch: Batch) -> Trees:
        for array in (*batch.nodes, batch.means):
            array.resize(min(batch.starts[-1], len(array)), refcheck=False)  # there are no views
        trees = Trees(batch.starts, *batch.nodes, batch.means if self._with_means else None)
        if self._options.keep_forest or self._options.proximity:
            self._trees.append(trees)
        if self._keeps_inbag:
            self._inbag.append(batch.inbag.reshape(batch.trees, -1)[:, : self._problem.cells.rows])
        return trees

    def trees(self) -> Trees:
        self._trees = [join_trees(self._trees)]
        return self._trees[0]

    def shared_fields(self, purity: Floats, shuffles: Permutations, times: Any) -> dict[str, Any]:
        """The model's fields that mean the same in both kinds of forest."""
        problem, options = self._problem, self._options
        inbag = np.concatenate(self._inbag) if self._keeps_inbag else None
        fields = {
            "ntree": options.ntree,
            "mtry": options.mtry,
            "oob_times": times[: problem.cells.rows].astype(np.int64),
            "_predictors": problem.predictors,
            "_rows": problem.rows,
            "_importance": purity[:, None] / options.ntree,
            "inbag": inbag.T if inbag is not None and options.keep_inbag else None,
        }
        if options.proximity:
            leaves = self.trees().leaves(problem.cells)
            fields["_proximity"] = proximities(leaves, inbag if options.oob_proximity else None)
        if shuffles.rounds:
            means = shuffles.sums.reshape(len(purity), -1) / options.ntree
            squares = shuffles.squares.reshape(len(purity), -1) / options.ntree
            fields["_importance"] = np.hstack([means, fields["_importance"]])
            fields["_importance_sd"] = np.sqrt((squares - means * means) / options.ntree)
        if shuffles.local:
            by_row = shuffles.by_row.reshape(len(purity), -1) / times
            fields["_local_importance"] = by_row[:, : problem.cells.rows]
        return fields

    def test_proximity(self) -> Floats | None:
        """The share of trees in which a test row meets each test row, then each training row."""
        if not self._options.proximity:
            return None
        test, training = map(self.trees().leaves, (self._problem.test, self._problem.cells))
        return shared_leaves(test, np.hstack([test, training])) / self._options.ntree
