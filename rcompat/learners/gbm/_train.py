"""From checked data to a model: the first trees, further ones, and cross-validation."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...base._distributions import runif
from ...base._draws import POSITION
from ...base._errors import ArgumentError, DataError, RDefectWarning, warn
from ...base._random import seeded, stream
from ...base._sample import sample_positions
from ...base._sums import row_sums
from ...base._types import Floats, Ints
from ...formula import Value
from ._data import Coding, Training, learn_coding, scaled_weights
from ._model import GBMModel, best_round
from .kernels._boost import Booster
from .kernels._losses import LOSSES, Response, initial_score
from .kernels._rounds import Schedule
from .kernels._search import Predictors
from .kernels._trees import Trees

_HEADING = "Iter   TrainDeviance   ValidDeviance   StepSize   Improve"
_FIRST_REPORTS, _REPORT_EVERY = 10, 20


@dataclass(frozen=True)
class Settings:
    """The checked arguments that shape a fit."""

    loss: str
    monotone: Ints
    n_trees: int
    depth: int
    min_count: int
    shrinkage: float
    bag_fraction: float


def train(
    coding: Coding, data: Training, n_train: int, settings: Settings, verbose: bool
) -> GBMModel:
    if n_train * settings.bag_fraction <= 2 * settings.min_count + 1:
        raise DataError(
            "the data set is too small or the subsampling rate is too small: "
            "nTrain * bag_fraction <= 2 * n_minobsinnode + 1"
        )
    start, shape, order = 0.0, data.y.shape, None
    if data.classes is None:
        start = initial_score(_response(settings.loss, data), n_train)
    elif len(data.classes) > n_train:
        raise DataError(f"there are {len(data.classes)} classes, but only {n_train} training rows")
    else:
        shape, order = (len(data.classes), *shape), data.classes_first()
        data = data.in_order(order)
    if not math.isfinite(start):
        raise DataError("the training rows need weight, and both classes if the response has two")
    untrained = GBMModel(
        initF=start,
        interaction_depth=settings.depth,
        n_minobsinnode=settings.min_count,
        shrinkage=settings.shrinkage,
        bag_fraction=settings.bag_fraction,
        nTrain=n_train,
        train_fraction=n_train / len(data.y),
        var_monotone=settings.monotone,
        _loss=settings.loss,
        _coding=coding,
        _trees=Trees.none(int(coding.level_counts.max())),
        _history=np.empty((0, 3)),
        _scores=np.full(shape, start),
        _classes=data.classes,
        _row_order=order,
    )
    return extended(untrained, data, settings.n_trees, verbose)


def _response(loss: str, data: Training) -> Response:
    return Response(LOSSES.index(loss), data.y, data.offset, data.weights)


def extended(model: GBMModel, data: Training, n_trees: int, verbose: bool) -> GBMModel:
    """A copy of the model with more trees."""
    booster = Booster(
        Predictors(data.columns, model.var_type, model.var_monotone, model.n_minobsinnode),
        _response(model._loss, data),
        Schedule(
            model.nTrain,
            int(model.bag_fraction * model.nTrain),
            model.interaction_depth,
            model.shrinkage,
        ),
        model._scores,
    )
    booster.check_room(n_trees)
    trees, histories = model._trees, [model._history]
    first, last = model.n_trees, model.n_trees + n_trees
    if verbose:
        print(_HEADING)
    for stop in _reported_rounds(first, last) if verbose else [last]:
        more, history = booster.run(stop - len(trees) // model.num_classes, len(trees.directions))
        trees = trees.followed_by(more)
        histories.append(history)
        if verbose:
            _report(stop, history[-1], model.shrinkage)
    if verbose:
        print()
    return replace(
        model,
        verbose=verbose,
        call=None,
        _trees=trees,
        _history=np.concatenate(histories),
        _scores=booster.scores,
    )


def _reported_rounds(first: int, last: int) -> list[int]:
    return [
        number
        for number in range(first + 1, last + 1)
        if number - first <= _FIRST_REPORTS or number % _REPORT_EVERY == 0 or number == last
    ]


def _report(number: int, figures: Floats, shrinkage: float) -> None:
    training, held_out, gain = figures
    line = f"{number:6d} {training:13.4f} {held_out:15.4f} {shrinkage:10.4f} {gain:9.4f}"
    print(line.replace(" nan", "-nan"))  # as the C library writes 0 / 0


def draw_folds(y: Floats, count: int, stratified: bool) -> Ints:
    """Each training row's fold, from 0."""
    strata = (
        [np.flatnonzero(y == value) for value in np.unique(y)]
        if stratified
        else [np.arange(len(y))]
    )
    smallest = min(map(len, strata))
    if smallest < count:
        raise ArgumentError(f"'cv_folds' is {count}, but there are only {smallest} rows to divide")
    folds = np.empty(len(y), np.int64)
    for rows in strata:
        folds[rows] = sample_positions(len(rows)) % count
    return folds


def cross_validate(
    variables: Sequence[Value],
    names: Sequence[str],
    data: Training,
    weights: Floats | None,
    folds: Ints,
    settings: Settings,
    in_this_stream: bool,
) -> tuple[Floats, Floats]:
    """The held-out error after each tree, and the held-out predictions where it is least.

    Each fold has its own seed. R runs the folds in other processes unless ``n.cores`` is 1, in
    which case it announces them, and its stream goes on from the last. Those other processes have
    the default generator, whatever this one has.
    """
    n, sizes = len(folds), np.bincount(folds)
    if weights is not None and np.ptp(weights) > 0:
        warn(
            "as in R, cross-validation moves the rows but not their weights; "
            "for an error with the right weights, use train_fraction",
            RDefectWarning,
        )
    if data.classes is not None and len(np.unique(data.y[:n])) < len(data.classes):
        raise DataError("cross-validation needs every class among the training rows")
    unmoved_weights = scaled_weights(weights, n)[:n]
    fits = []
    for fold, seed in enumerate(runif(len(sizes), -(2**31 - 1), 2**31)):
        if in_this_stream:
            print(f"CV: {fold + 1} ")
        order = np.argsort(folds == fold, kind="stable")
        moved = [variable[order] for variable in variables]
        coding = learn_coding(moved, names, None)
        part = Training(
            coding.encode(moved), data.y[order], data.offset[order], unmoved_weights, data.classes
        )
        with seeded(int(seed), kind=None if in_this_stream else "default"):
            model = train(coding, part, int(n - sizes[fold]), settings, verbose=False)
            reached = stream()
        if in_this_stream:
            stream()[POSITION:] = reached[POSITION:]
        fits.append((model, part.columns[:, model.nTrain :].copy()))

    errors = np.column_stack([model.valid_error * size for (model, _), size in zip(fits, sizes)])
    error = row_sums(errors) / n
    best, fitted = best_round(error, "cross-validation"), np.empty((fits[0][0].num_classes, n))
    for fold, (model, held_out) in enumerate(fits):
        fitted[:, folds == fold] = model._scores_after([best], held_out)[0]
    return error, fitted[0] if data.classes is None else fitted
