"""e1071's cross-validations: for ``cross``, and for the probability models."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations, pairwise
from typing import Any

import numpy as np

from ...base._distributions import runif
from ...base._threads import side_by_side
from ...base._types import Floats, Ints
from ._calibration import e1071_totals, sigmoid_path
from ._machine import (
    ONE_CLASS,
    Recipe,
    in_order_met,
    members_of,
    train_classes,
    train_function,
    training_nanoseconds,
    winners,
)
from .kernels._similarity import Points

_PROBABILITY_FOLDS = 5
_OUTLIER_DEVIATIONS = 5


def sigmoids(
    x: Points, codes: Ints, classes: Ints, costs: Floats, recipe: Recipe
) -> tuple[Floats, Floats]:
    """Each pair's ``probA`` and ``probB``, fitted to decision values of held-out rows."""

    def decide(pair: Ints, kept: Ints, held_out: Ints) -> Floats:
        if (codes[kept] == codes[kept[0]]).all():
            return np.full(len(held_out), 1.0 if codes[kept[0]] == pair[0] else -1.0)
        machine = train_classes(x[kept], codes[kept], pair, costs, recipe).machine
        return machine.decide(x[held_out])[:, 0]

    members, fits = members_of(codes, classes), []
    for earlier, later in combinations(range(len(classes)), 2):
        pair, rows = classes[[earlier, later]], np.concatenate([members[earlier], members[later]])
        decisions = np.empty(len(codes))
        for held_out, values in _over_folds(partial(decide, pair), x, rows, _PROBABILITY_FOLDS):
            decisions[held_out] = values
        best = sigmoid_path(decisions[rows], codes[rows] == pair[0], e1071_totals)[-1]
        fits.append((best.A, best.B))
    slopes, intercepts = np.reshape(fits, (-1, 2)).T.copy()
    return slopes, intercepts


def laplace_scale(x: Points, y: Floats, recipe: Recipe) -> float:
    """``sigma``: the mean absolute error on held-out rows, without the outliers."""
    errors = np.empty(len(y))
    predict = partial(_held_out_values, x, y, recipe)
    for held_out, values in _over_folds(predict, x, np.arange(len(y)), _PROBABILITY_FOLDS):
        errors[held_out] = np.abs(y[held_out] - values)
    mean = _total(errors) / len(errors)
    usual = errors[~(errors > _OUTLIER_DEVIATIONS * math.sqrt(2 * mean * mean))]
    return float(_total(usual) / len(usual))


def accuracies(
    x: Points, codes: Ints, costs: Floats, recipe: Recipe, folds: int, probability: bool
) -> dict[str, Any]:
    """The fields that ``cross`` adds to a classifier. With one class, all rows should be inside."""

    def hits(kept: Ints, held_out: Ints) -> Any:
        if recipe.type == ONE_CLASS:
            return _held_out_values(x, np.ones(len(codes)), recipe, kept, held_out) > 0
        classes = in_order_met(codes[kept])
        machine = train_classes(x[kept], codes[kept], classes, costs, recipe).machine
        return classes[winners(machine.decide(x[held_out]), len(classes))] == codes[held_out]

    correct, sizes = [], []
    for held_out, right in _over_folds(hits, x, np.arange(len(codes)), folds):
        if probability:
            kept = np.delete(codes, held_out)
            _skip_shuffles(len(kept) * (len(np.unique(kept)) - 1))
        correct.append(int(right.sum()))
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
    predict = partial(_held_out_values, x, y, recipe)
    for held_out, values in _over_folds(predict, x, np.arange(len(y)), folds):
        if probability:
            _skip_shuffles(len(y) - len(held_out))
        predicted.append(values)
        observed.append(y[held_out])
    totals = np.array([_total((guess - truth) ** 2) for guess, truth in zip(predicted, observed)])
    return {
        "MSE": totals / [len(truth) for truth in observed] * (unit * unit),
        "tot_MSE": float(_total(totals) / len(y) * (unit * unit)),
        "scorrcoeff": _squared_correlation(np.concatenate(predicted), np.concatenate(observed)),
    }


def _over_folds(
    task: Callable[[Ints, Ints], Any], x: Points, rows: Ints, count: int
) -> Iterator[tuple[Ints, Any]]:
    """Each fold's held-out rows, and what ``task`` makes of the kept rows and of those.

    The rows are shuffled with one uniform for each, the last too; then runs of them are held out.
    """
    shuffled, n = rows.tolist(), len(rows)
    jumps = (runif(n) * np.arange(n, 0, -1)).astype(np.int64)
    for place, jump in enumerate(jumps.tolist()):
        shuffled[place], shuffled[place + jump] = shuffled[place + jump], shuffled[place]
    rows = np.array(shuffled, np.int64)
    bounds = pairwise(fold * n // count for fold in range(count + 1))
    runs = [slice(begin, end) for begin, end in bounds if begin < end]
    results = side_by_side(
        lambda run: task(np.concatenate([rows[: run.start], rows[run.stop :]]), rows[run]),
        runs,
        len(runs) * training_nanoseconds(x, n),
    )
    return zip((rows[run] for run in runs), results)


def _skip_shuffles(rows: int) -> None:
    """R fits a probability model in each fold and never uses it: only its draws leave a trace."""
    runif(rows)


def _held_out_values(x: Points, y: Floats, recipe: Recipe, kept: Ints, held_out: Ints) -> Floats:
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
