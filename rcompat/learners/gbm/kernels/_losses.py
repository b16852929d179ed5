"""The losses with one score a row.

The exponentials and logarithms are most of the cost of a small tree. So each row's costly
``term`` is computed once a round, and serves the deviance, the next gradient and both ends of
the out-of-bag improvement.
"""

from typing import Any, NamedTuple

import numpy as np

from ....base._errors import FitError
from ....base._types import Floats, Ints
from ....jit import libm
from ....jit._compile import inlined, inner, kernel

LOSSES = ("gaussian", "bernoulli", "adaboost", "multinomial")
GAUSSIAN, BERNOULLI, ADABOOST = range(3)

_NEWTON_TOLERANCE = 1e-4
_NEWTON_LIMIT = 1000


class Response(NamedTuple):
    """What the loss needs of each row, training rows first."""

    loss: int
    y: Floats
    offset: Floats
    weights: Floats


def initial_score(response: Response, n_train: int) -> float:
    """The constant that minimises the loss on the training rows."""
    score, settled = _initial_score(response, n_train, bool(response.offset.any()))
    if not settled:
        raise FitError("the starting value does not converge with this offset")
    return score


@kernel
def _initial_score(response: Response, n_train: int, has_offset: bool) -> tuple[float, bool]:
    loss, y, offset, weights = response
    score = 0.0
    for _ in range(_NEWTON_LIMIT):
        above = below = 0.0
        for row in range(n_train):
            if loss == ADABOOST:
                if y[row] == 1.0:
                    above += weights[row] * libm.exp(-offset[row])
                else:
                    below += weights[row] * libm.exp(offset[row])
            elif loss == BERNOULLI and has_offset:
                p = _logistic(offset[row] + score)
                above += weights[row] * (y[row] - p)
                below += weights[row] * p * (1.0 - p)
            else:
                above += weights[row] * (y[row] - offset[row])
                below += weights[row]
        if loss == GAUSSIAN:
            return above / below, True
        if loss == ADABOOST:
            return 0.5 * libm.log(above / below), True
        if not has_offset:
            return libm.log(above / (below - above)), True
        score += above / below
        if abs(above / below) <= _NEWTON_TOLERANCE:
            return score, True
    return score, False


@kernel
def probabilities(logits: Floats) -> Floats:
    """The logistic function of a matrix, with the reference's ``exp``."""
    result = np.empty(logits.shape)
    for row in range(logits.shape[0]):
        for column in range(logits.shape[1]):
            result[row, column] = _logistic(logits[row, column])
    return result


@inlined
def _logistic(logit: float) -> float:
    return 1.0 / (1.0 + libm.exp(-logit))


@inlined
def _term(loss: int, y: float, link: float) -> float:
    if loss == BERNOULLI:
        return libm.log(1.0 + libm.exp(link))
    return libm.exp(-(2.0 * y - 1.0) * link)


@inner
def evaluate(response: Response, scores: Floats, terms: Floats, first: int, stop: int) -> float:
    """Renew the terms of a range of rows, and give its mean deviance."""
    loss, y, offset, weights = response
    total = weight = 0.0
    for row in range(np.uint64(first), np.uint64(stop)):
        link = scores[row] + offset[row]
        if loss == GAUSSIAN:
            terms[row] = y[row] - offset[row] - scores[row]
            total += weights[row] * terms[row] * terms[row]
        else:
            terms[row] = _term(loss, y[row], link)
            total += weights[row] * (
                y[row] * link - terms[row] if loss == BERNOULLI else terms[row]
            )
        weight += weights[row]
    return (-2.0 * total if loss == BERNOULLI else total) / weight


@inner
def set_gradients(
    response: Response, scores: Floats, terms: Floats, bag: Ints, gradients: Floats, rows: Any
) -> None:
    """What the tree is fitted to. For adaboost gbm 2.2 turns the sign, which orders the levels."""
    loss, y, offset, weights = response
    for row in bag:
        if loss == GAUSSIAN:
            gradients[row] = terms[row]
        elif loss == BERNOULLI:
            gradients[row] = y[row] - _logistic(scores[row] + offset[row])
        else:
            gradients[row] = -(2.0 * y[row] - 1.0) * terms[row]
        rows[row].total, rows[row].weight = weights[row] * gradients[row], weights[row]


@inner
def step_in_leaves(
    response: Response, terms: Floats, gradients: Floats, bag: Ints, node_of: Ints, nodes: Any
) -> None:
    """Replace each leaf's mean gradient by one Newton step, for bernoulli and adaboost."""
    loss, y, _, weights = response
    for node in nodes:
        node.numerator = node.denominator = 0.0
    for row in bag:
        node, gradient = nodes[node_of[row]], gradients[row]
        if loss == BERNOULLI:
            node.numerator += weights[row] * gradient
            node.denominator += weights[row] * (y[row] - gradient) * (1.0 - y[row] + gradient)
        else:
            node.numerator -= weights[row] * gradient
            node.denominator += weights[row] * terms[row]
    for node in nodes:
        node.prediction = 0.0 if node.denominator == 0.0 else node.numerator / node.denominator


@inner
def improvement(
    response: Response,
    out_of_bag: Ints,
    before: tuple[Floats, Floats],
    after: tuple[Floats, Floats],
    node_of: Ints,
    nodes: Any,
    shrinkage: float,
) -> float:
    """The mean fall of the loss out of the bag. `before` and `after` are scores and terms."""
    loss, y, offset, weights = response
    total = weight = 0.0
    for row in out_of_bag:
        link, step = before[0][row] + offset[row], nodes[node_of[row]].prediction
        scaled_step = weights[row] * shrinkage * step
        if loss == GAUSSIAN:
            total += scaled_step * (2.0 * (y[row] - link) - shrinkage * step)
        else:
            if loss == BERNOULLI:
                total += scaled_step if y[row] == 1.0 else 0.0
            # R adds the offset before the step here and after it elsewhere.
            moved, term = link + shrinkage * step, after[1][row]
            if moved != after[0][row] + offset[row]:
                term = _term(loss, y[row], moved)
            total += weights[row] * (before[1][row] - term)
        weight += weights[row]
    return total / weight
