"""The boosting loop: draw a bag, fit a tree to the gradient, and take a shrunken step."""

from typing import Any

import numpy as np

from ....base._arguments import check_size
from ....base._random import stream
from ....base._types import Floats, State
from ....jit._compile import kernel
from ._grow import Workspace, average_upward, grow_tree
from ._losses import GAUSSIAN, Response, evaluate, improvement, set_gradients, step_in_leaves
from ._multinomial import boost_classes
from ._rounds import (
    OOB_IMPROVEMENT,
    TRAIN_ERROR,
    VALID_ERROR,
    Output,
    Schedule,
    draw_bag,
    keep_tree,
)
from ._search import LEVEL, NODE, ROW, Predictors
from ._trees import Trees

_NODE_BYTES = 4 * 4 + 4 * 8  # its links and values


class Booster:
    """Adds trees to a model. ``scores`` are its predictions for all rows, and are kept current."""

    def __init__(
        self, predictors: Predictors, response: Response, schedule: Schedule, scores: Floats
    ) -> None:
        self.scores = scores.copy()
        self._problem = (predictors, response, schedule)
        self._classes = len(scores) if scores.ndim == 2 else 1
        self._max_splits = schedule.max_splits
        self._max_levels = int(predictors.level_counts.max())
        self._work = _workspace(predictors.columns, schedule, self._max_levels)

    def check_room(self, n_trees: int) -> None:
        node_bytes = _NODE_BYTES + self._max_levels // 3
        check_size(
            "the trees", n_trees * self._classes, len(self._work.nodes), item_bytes=node_bytes
        )

    def run(self, rounds: int, earlier_factor_splits: int) -> tuple[Trees, Floats]:
        """The next trees, and a row of history for each round."""
        n_trees = rounds * self._classes
        max_nodes = n_trees * len(self._work.nodes)
        output = Output(
            np.zeros(n_trees + 1, np.int64),
            np.empty((max_nodes, 4), np.int32),
            np.empty((max_nodes, 4)),
            np.zeros((n_trees * self._max_splits, self._max_levels), np.int8),
            np.empty((rounds, 3)),
        )
        boost = boost_classes if self.scores.ndim == 2 else _boost
        factor_splits = boost(
            stream(), *self._problem, self._work, self.scores, output, earlier_factor_splits
        )
        used = output.starts[-1]
        trees = Trees(
            output.starts,
            output.links[:used].copy(),
            output.values[:used].copy(),
            output.directions[:factor_splits].copy(),
        )
        return trees, output.history


def _workspace(columns: Floats, schedule: Schedule, max_levels: int) -> Workspace:
    n_train, bag_size, max_splits, _ = schedule
    order = np.empty((len(columns), n_train), np.uint32)
    for variable, column in enumerate(columns[:, :n_train]):
        nan_last = column.argsort(kind="stable")
        order[variable] = np.roll(nan_last, np.count_nonzero(np.isnan(column)))
    return Workspace(
        order=order,
        in_bag=np.empty(n_train, np.uint8),
        bag=np.empty(n_train, np.uint32),
        rows=np.empty(n_train, ROW),
        members=np.empty((len(columns), bag_size + 1), np.uint32),
        spare=np.empty((2, bag_size + 1), np.uint32),
        node_of=np.empty(columns.shape[1], np.int64),
        nodes=np.zeros(3 * max_splits + 1, NODE),
        leaves=np.empty(2 * max_splits + 1, np.int64),
        levels=np.empty(max_levels, LEVEL),
        directions=np.empty((3 * max_splits + 1, max_levels), np.int8),
    )


@kernel
def _boost(
    state: State,
    predictors: Predictors,
    response: Response,
    schedule: Schedule,
    work: Workspace,
    scores: Floats,
    output: Output,
    earlier_factor_splits: int,
) -> int:
    n_train, bag_size, _, shrinkage = schedule
    n = len(scores)
    first: Any = np.int64(0)  # a literal 0 would compile `evaluate` a second time
    bag, out_of_bag, node_of = work.bag[:bag_size], work.bag[bag_size:], work.node_of
    gradients, terms, old_scores, old_terms = np.empty(n), np.empty(n), np.empty(n), np.empty(n)
    evaluate(response, scores, terms, first, n_train)
    factor_splits = 0
    for tree in range(len(output.history)):
        draw_bag(state, work.in_bag, work.bag, bag_size)
        set_gradients(response, scores, terms, bag, gradients, work.rows)
        nodes = work.nodes[: grow_tree(work, predictors, bag_size)]
        if response.loss != GAUSSIAN:
            step_in_leaves(response, terms, gradients, bag, node_of, nodes)
        average_upward(nodes, predictors.min_count)

        terms, old_terms = old_terms, terms
        for row in range(n):
            old_scores[row] = scores[row]
            scores[row] += shrinkage * nodes[np.uint64(node_of[row])].prediction
        history = output.history[tree]
        history[TRAIN_ERROR] = evaluate(response, scores, terms, first, n_train)
        history[VALID_ERROR] = evaluate(response, scores, terms, n_train, n)
        history[OOB_IMPROVEMENT] = improvement(
            response,
            out_of_bag,
            (old_scores, old_terms),
            (scores, terms),
            node_of,
            nodes,
            shrinkage,
        )

        so_far = (earlier_factor_splits, factor_splits)
        factor_splits += keep_tree(
            nodes, predictors.level_counts, work, shrinkage, output, tree, so_far
        )
    return factor_splits
