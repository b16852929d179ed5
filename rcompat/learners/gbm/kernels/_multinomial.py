"""The multinomial loss (Friedman 2001, algorithm 6): each round fits one tree to each class.

All trees of a round share a bag and the probabilities from before the round. gbm reports the
deviance of those, so its errors lag one round behind. ``scores`` has a row for each class.
"""

from typing import Any

import numpy as np

from ....base._types import Floats, Ints, State
from ....jit import libm
from ....jit._compile import inner, kernel
from ._grow import Workspace, average_upward, grow_tree
from ._losses import Response
from ._rounds import (
    OOB_IMPROVEMENT,
    TRAIN_ERROR,
    VALID_ERROR,
    Output,
    Schedule,
    draw_bag,
    keep_tree,
)
from ._search import Predictors

_IN_PLACE_OF_ZERO = 1e-8  # as a divisor


@kernel
def boost_classes(
    state: State,
    predictors: Predictors,
    response: Response,
    schedule: Schedule,
    work: Workspace,
    scores: Floats,
    output: Output,
    earlier_factor_splits: int,
) -> int:
    """Fill ``output``, and give the number of splits on factors."""
    n_train, bag_size, _, shrinkage = schedule
    classes, n = scores.shape
    first: Any = np.int64(0)  # a literal 0 would compile `_deviance` a second time
    bag, out_of_bag = work.bag[:bag_size], work.bag[bag_size:]
    shares, links, trial = np.empty((classes, n)), np.empty((classes, n)), np.empty(classes)
    residuals, steps = np.empty(n), np.empty((classes, n))
    factor_splits = 0
    for turn in range(len(output.history)):
        for row in range(n):
            for level in range(classes):
                trial[level] = scores[level, row] + response.offset[row]
            _to_shares(trial, response.weights[row])
            for level in range(classes):
                shares[level, row] = trial[level]
        draw_bag(state, work.in_bag, work.bag, bag_size)
        for level in range(classes):
            for row in bag:
                residuals[row] = (response.y[row] == level) - shares[level, row]
                work.rows[row].total = response.weights[row] * residuals[row]
                work.rows[row].weight = response.weights[row]
            nodes = work.nodes[: grow_tree(work, predictors, bag_size)]
            _step_in_leaves(residuals, response.weights, bag, work.node_of, nodes)
            average_upward(nodes, predictors.min_count)
            for row in range(n):
                steps[level, row] = shrinkage * nodes[np.uint64(work.node_of[row])].prediction
                # gbm measures the gain when all classes but the last have moved, and moves each
                # once more.
                before = scores[level, row]
                scores[level, row] += steps[level, row]
                links[level, row] = before if level == classes - 1 else scores[level, row]
            factor_splits += keep_tree(
                nodes,
                predictors.level_counts,
                work,
                shrinkage,
                output,
                turn * classes + level,
                (earlier_factor_splits, factor_splits),
            )
        history = output.history[turn]
        history[TRAIN_ERROR] = _deviance(response, shares, first, n_train)
        history[VALID_ERROR] = _deviance(response, shares, n_train, n)
        history[OOB_IMPROVEMENT] = _improvement(response, out_of_bag, shares, links, steps, trial)
    return factor_splits


@inner
def _to_shares(links: Floats, weight: float) -> None:
    """The softmax, in place. gbm's factor of the row's weight cancels only up to rounding."""
    total = 0.0
    for level in range(len(links)):
        links[level] = weight * libm.exp(links[level])
        total += links[level]
    for level in range(len(links)):
        links[level] /= total if total > 0 else _IN_PLACE_OF_ZERO


@inner
def _step_in_leaves(
    residuals: Floats, weights: Floats, bag: Ints, node_of: Ints, nodes: Any
) -> None:
    """One Newton step in each leaf, without Friedman's factor of (K - 1) / K."""
    for node in nodes:
        node.numerator = node.denominator = 0.0
    for row in bag:
        node, size = nodes[node_of[row]], abs(residuals[row])
        node.numerator += weights[row] * residuals[row]
        node.denominator += weights[row] * size * (1.0 - size)
    for node in nodes:
        curvature = node.denominator if node.denominator > 0 else _IN_PLACE_OF_ZERO
        node.prediction = node.numerator / curvature


@inner
def _deviance(response: Response, shares: Floats, first: int, stop: int) -> float:
    """Summed class by class. A share of 0 makes it NaN, also in another class than the row's."""
    deviance = 0.0
    for level in range(len(shares)):
        total = weight = 0.0
        for row in range(first, stop):
            share = shares[level, row]
            if response.y[row] == level:
                total -= response.weights[row] * libm.log(share)
            elif not share > 0:
                total = np.nan
            weight += response.weights[row]
        deviance += total / weight
    return deviance


@inner
def _improvement(
    response: Response, rows: Ints, shares: Floats, links: Floats, steps: Floats, trial: Floats
) -> float:
    """The mean rise of the log-likelihood of ``rows`` when ``steps`` are added to ``links``."""
    total = weight = 0.0
    for row in rows:
        for level in range(len(trial)):
            trial[level] = links[level, row] + response.offset[row] + steps[level, row]
        _to_shares(trial, response.weights[row])
        for level in range(len(trial)):
            if response.y[row] == level:
                rise = libm.log(trial[level]) - libm.log(shares[level, row])
                total += response.weights[row] * rise
            elif not (trial[level] > 0 and shares[level, row] > 0):
                total = np.nan
        weight += response.weights[row]
    return total / weight
