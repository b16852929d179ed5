"""From decision values to class probabilities.

Each pair of classes gets Platt's sigmoid, fitted as in Lin, Lin and Weng, "A note on Platt's
probabilistic outputs for support vector machines" (2007). Pairs are combined by the second method
of Wu, Lin and Weng, "Probability estimates for multi-class classification by pairwise coupling"
(2004). Both stop early, and R's results are those of the early stop.
"""

import math

import numpy as np

from ....base._types import Bools, Floats
from ....jit._compile import inner, kernel
from ....jit._interrupt import check_interrupt

_NEWTON_STEPS = 100
_FLAT_GRADIENT = 1e-5
_SHORTEST_STEP = 1e-10
_SUFFICIENT_DECREASE = 1e-4
_RIDGE = 1e-12
_LEAST_PROBABILITY = 1e-7


def fit_sigmoid(decisions: Floats, positive: Bools, ridge: float = _RIDGE) -> tuple[float, float]:
    """A and B such that the positive class has probability 1 / (1 + exp(A d + B))."""
    positives = int(positive.sum())
    negatives = len(positive) - positives
    targets = np.where(positive, (positives + 1) / (positives + 2), 1 / (negatives + 2))
    return _newton(decisions, targets, math.log((negatives + 1) / (positives + 1)), ridge)


def sigmoid(decisions: Floats, slopes: Floats, intercepts: Floats) -> Floats:
    """The probability of the positive class, for a column of decision values for each pair."""
    logits = decisions * slopes + intercepts
    odds = np.exp(-np.abs(logits))
    return np.where(logits >= 0, odds, 1.0) / (1.0 + odds)


def class_probabilities(pairwise: Floats, classes: int) -> Floats:
    """Probabilities by class, from those of each pair's earlier class."""
    pairwise = pairwise.clip(_LEAST_PROBABILITY, 1 - _LEAST_PROBABILITY)
    if classes == 2:
        return np.hstack([pairwise, 1 - pairwise])
    shares = np.full((len(pairwise), classes), 1 / classes)
    _couple(pairwise, np.empty((classes, classes)), np.empty(classes), shares)
    return shares


@inner
def _cross_entropy(decisions: Floats, targets: Floats, slope: float, intercept: float) -> float:
    total = 0.0
    for row in range(len(decisions)):
        logit = decisions[row] * slope + intercept
        weight = targets[row] if logit >= 0 else targets[row] - 1
        total += weight * logit + math.log(1 + math.exp(-abs(logit)))
    return total


@kernel
def _newton(
    decisions: Floats, targets: Floats, intercept: float, ridge: float
) -> tuple[float, float]:
    slope = 0.0
    loss = _cross_entropy(decisions, targets, slope, intercept)
    for _ in range(_NEWTON_STEPS):
        by_slope = by_intercept = mixed = 0.0
        slope_curvature = intercept_curvature = ridge
        for row in range(len(decisions)):
            decision = decisions[row]
            logit = decision * slope + intercept
            odds = math.exp(-abs(logit))
            rarer, likelier = odds / (1.0 + odds), 1.0 / (1.0 + odds)
            variance, miss = rarer * likelier, targets[row] - (rarer if logit >= 0 else likelier)
            slope_curvature += decision * decision * variance
            intercept_curvature += variance
            mixed += decision * variance
            by_slope += decision * miss
            by_intercept += miss
        if abs(by_slope) < _FLAT_GRADIENT and abs(by_intercept) < _FLAT_GRADIENT:
            break
        determinant = slope_curvature * intercept_curvature - mixed * mixed
        slope_step = (mixed * by_intercept - intercept_curvature * by_slope) / determinant
        intercept_step = (mixed * by_slope - slope_curvature * by_intercept) / determinant
        descent = by_slope * slope_step + by_intercept * intercept_step
        length = 1.0
        while True:
            tried = slope + length * slope_step, intercept + length * intercept_step
            tried_loss = _cross_entropy(decisions, targets, *tried)
            if tried_loss < loss + _SUFFICIENT_DECREASE * length * descent:
                break
            length /= 2
            if length < _SHORTEST_STEP:
                return slope, intercept
        (slope, intercept), loss = tried, tried_loss
    return slope, intercept


@kernel
def _couple(pairwise: Floats, form: Floats, gradient: Floats, shares: Floats) -> None:
    """Minimise each row's quadratic form over the simplex, one class at a time."""
    classes = len(form)
    for row in range(len(pairwise)):
        check_interrupt()
        _fill_form(pairwise[row], form)
        for _ in range(max(100, classes)):
            if not _sweep(form, gradient, shares[row]):
                break


@inner
def _fill_form(pairwise: Floats, form: Floats) -> None:
    for place in range(len(form)):
        form[place, place] = 0.0
    pair = 0
    for earlier in range(len(form)):
        for later in range(earlier + 1, len(form)):
            won, lost = pairwise[pair], 1 - pairwise[pair]
            form[earlier, earlier] += lost * lost
            form[later, later] += won * won
            form[earlier, later] = form[later, earlier] = -won * lost
            pair += 1


@inner
def _sweep(form: Floats, gradient: Floats, shares: Floats) -> bool:
    """Improve each class's share in turn, unless the gradient is level already."""
    classes = len(form)
    level = 0.0
    for place in range(classes):
        gradient[place] = 0.0
        for other in range(classes):
            gradient[place] += form[place, other] * shares[other]
        level += shares[place] * gradient[place]
    unevenness = 0.0
    for place in range(classes):
        unevenness = max(unevenness, abs(gradient[place] - level))
    if unevenness < 0.005 / classes:
        return False
    for place in range(classes):
        change = (level - gradient[place]) / form[place, place]
        total = 1 + change
        shares[place] += change
        level = (
            (level + change * (change * form[place, place] + 2 * gradient[place])) / total / total
        )
        for other in range(classes):
            gradient[other] = (gradient[other] + change * form[place, other]) / total
            shares[other] /= total
    return True
