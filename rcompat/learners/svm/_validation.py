"""e1071's cross-validations: for ``cross``, and for the probability models."""

import math
from collections.abc import Iterator
from itertools import combinations, pairwise
from typing import Any

import numpy as np

from ...base._distributions import runif
from ...base._types import Floats, Ints
from ._calibration import e1071_totals, sigmoid_path
from ._machine import (
    ONE_CLASS,
    Recipe,
    in_order_met,
    members_of,
    train_classes,
    train_function,
    winners,
)
from .kernels._similarity import Points

_PROBABILITY_FOLDS = 5
_OUTLIER_DEVIATIONS = 5


def sigmoids(
    x: Points, codes: Ints, classes: Ints, costs: Floats, recipe: Recipe
) -> tuple[Floats, Floats]:
    """Each pair's ``probA`` and ``probB``, fitted to decision values of held-out rows."""
    members, fits = members_of(codes, classes), []
    for earlier, later in combinations(range(len(classes)), 2):
        pair, rows = classes[[earlier, later]], np.concatenate([members[earlier], members[later]])
        decisions = np.empty(len(codes))
        for kept, held_out in _folds(rows, _PROBABILITY_FOLDS):
            if (codes[kept] == codes[kept[0]]).all():
                decisions[held_out] = 1.0 if codes[kept[0]] == pair[0] else -1.0
            else:
                machine = train_classes(x[kept], codes[kept], pair, costs, recipe).machine
                decisions[held_out] = machine.decide(x[held_out])[:, 0]
        best = sigmoid_path(decisions[rows], codes[rows] == pair[0], e1071_totals)[-1]
        fits.append((best.A, best.B))
    slopes, intercepts = np.reshape(fits, (-1, 2)).T.copy()
    return slopes, intercepts


def laplace_scale(x: Points, y: Floats, recipe: Recipe) -> float:
    """``sigma``: the mean absolute error on held-out rows, without the outliers."""
    errors = np.empty(len(y))
    for kept, held_out in _folds(np.arange(len(y)), _PROBABILITY_FOLDS):
        errors[held_out] = np.abs(y[held_out] - _held_out_values(x, y, kept, held_out, recipe))
    mean = _total(errors) / len(errors)
    usual = errors[~(errors > _OUTLIER_DEVIATIONS * math.sqrt(2 * mean * mean))]
    return float(_total(usual) / len(usual))


def accuracies(
    x: Points, codes: Ints, costs: Floats, recipe: Recipe, folds: int, probability: bool
) -> dict[str, Any]:
    """The fields that ``cross`` adds to a classifier. With one class, all rows should be inside."""
    correct, sizes = [], []
    for kept, held_out in _folds(np.arange(len(codes)), folds):
        if recipe.type == ONE_CLASS:
            hits = _held_out_values(x, np.ones(len(codes)), kept, held_out, recipe) > 0
        else:
            classes = in_order_met(codes[kept])
            if probability:
                _skip_shuffles(len(kept) * (len(classes) - 1))
            machine = train_classes(x[kept], codes[kept], classes, costs, recipe).machine
            hits = classes[winners(machine.decide(x[held_out]), len(classes))] == codes[held_out]
        correct.append(int(hits.sum()))
        sizes.append(len(held_out))
    return {
        "accuracies": 100.0 * np.array(correct) / sizes,
        "tot_accuracy": 100.0 * sum(correct) / len(codes),
    }


def squared_errors(
    x: Points, y: Floats, recipe: Recipe, folds: int, probability: bool, unit: float
) -> dict[str, Any]:
    """The fields that ``cross`` adds to a regression. ``unit`` is what ``y`` was divided by."""
    predicted, observed = [], []
    for kept, held_out in _folds(np.arange(len(y)), folds):
        if probability:
            _skip_shuffles(len(kept))
        predicted.append(_held_out_values(x, y, kept, held_out, recipe))
        observed.append(y[held_out])
    totals = np.array([_total((guess - truth) ** 2) for guess, truth in zip(predicted, observed)])
    return {
        "MSE": totals / [len(truth) for truth in observed] * (unit * unit),
        "tot_MSE": float(_total(totals) / len(y) * (unit * unit)),
        "scorrcoeff": _squared_correlation(np.concatenate(predicted), np.concatenate(observed)),
    }


def _folds(rows: Ints, count: int) -> Iterator[tuple[Ints, Ints]]:
    """Shuffle with one uniform for each row, the last too; then hold out one run after another."""
    shuffled, n = rows.tolist(), len(rows)
    jumps = (runif(n) * np.arange(n, 0, -1)).astype(np.int64)
    for place, jump in enumerate(jumps.tolist()):
        shuffled[place], shuffled[place + jump] = shuffled[place + jump], shuffled[place]
    rows = np.array(shuffled, np.int64)
    for begin, end in pairwise(fold * n // count for fold in range(count + 1)):
        if begin < end:
            yield np.concatenate([rows[:begin], rows[end:]]), rows[begin:end]


def _skip_shuffles(rows: int) -> None:
    """R fits a probability model in each fold and never uses it: only its draws leave a trace."""
    runif(rows)


def _held_out_values(x: Points, y: Floats, kept: Ints, held_out: Ints, recipe: Recipe) -> Floats:
    return train_function(x[kept], y[kept], recipe).machine.decide(x[held_out])[:, 0]


def _total(values: Floats) -> np.float64:
    """A sum in doubles from left to right, as compiled code makes it."""
    return np.cumsum(values)[-1]


def _squared_correlation(first: Floats, second: Floats) -> float:
    def comoment(left: Floats, right: Floats) -> np.float64:
        return len(left) * _total(left * right) - _total(left) * _total(right)

    shared = comoment(first, second)
    with np.errstate(all="ignore"):
        return float(shared * shared / (comoment(first, first) * comoment(second, second)))
