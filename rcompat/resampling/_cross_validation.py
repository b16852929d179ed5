"""ipred's k-fold cross-validation."""

import math

import numpy as np

from ..base._arguments import check_size, positions
from ..base._columns import Factor
from ..base._errors import ArgumentError, RDefectWarning, warn
from ..base._sample import sample_positions
from ..base._types import Floats, Ints
from ._common import other_rows
from ._errorest_control import ErrorestControl
from ._estimates import ErrorEstimate
from ._experiment import Experiment, mean_of_known, mistakes, predicted_classes


def cross_validate_classes(
    experiment: Experiment, truth: Factor, settings: ErrorestControl
) -> ErrorEstimate:
    n, index = len(experiment), experiment.data.index
    # The rows themselves are shuffled, so the learner too meets them in the new order.
    order = sample_positions(n) if settings.random and not settings.list_tindx else np.arange(n)
    shuffled = experiment.reordered(order)
    if settings.list_tindx:
        folds = [positions(rows, n, "list_tindx") for rows in settings.list_tindx]
    elif settings.strat:
        folds = _stratified_folds(truth[order], settings.k)
    elif settings.k <= n:
        folds = _split(np.arange(n), settings.k, "the data")
    else:
        raise ArgumentError(f"'k' must be at most the {n} rows, not {settings.k}")

    predicted, models = np.full(n, -1), []
    for fold, model in zip(folds, shuffled.each_trained(lambda fold: other_rows(fold, n), folds)):
        predicted[order[fold]] = shuffled.classes(model, truth)[fold]
        models.append(model if settings.getmodels else None)
    return ErrorEstimate(
        mean_of_known(mistakes(predicted, truth)),
        True,
        k=len(folds),
        predictions=predicted_classes(predicted, truth, index) if settings.predictions else None,
        models=models if settings.getmodels else None,
    )


def cross_validate_numbers(
    experiment: Experiment, truth: Floats, settings: ErrorestControl
) -> ErrorEstimate:
    n = len(experiment)
    order = sample_positions(n) if settings.random else np.arange(n)  # drawn even if not needed
    if settings.list_tindx:
        folds = [positions(rows, n, "list_tindx") for rows in settings.list_tindx]
        if len(other_rows(np.concatenate(folds), n)):
            warn(
                "as in R, rows that are in no fold of 'list_tindx' count as predicted by 0; "
                "put every row in a fold",
                RDefectWarning,
            )
    else:
        folds = _split(order, settings.k, "the data")

    predicted, models = np.zeros(n), []
    folds = [np.unique(fold) for fold in folds]
    for fold, model in zip(folds, experiment.each_trained(lambda fold: other_rows(fold, n), folds)):
        predicted[fold] = experiment.numbers(model, fold)
        models.append(model if settings.getmodels else None)
    return ErrorEstimate(
        math.sqrt(mean_of_known((predicted - truth) ** 2)),
        False,
        k=len(folds),
        predictions=predicted if settings.predictions else None,
        models=models if settings.getmodels else None,
    )


def _stratified_folds(classes: Factor, k: int) -> list[Ints]:
    by_class = [
        _split(np.flatnonzero(classes.codes == code), k, f"class {name}")
        for code, name in enumerate(classes.levels.labels)
    ]
    return [np.concatenate(parts) for parts in zip(*by_class)]


def _split(rows: Ints, k: int, what: str) -> list[Ints]:
    """``k`` consecutive parts, the longer ones first."""
    check_size("the folds", k, 16)
    if 0 < len(rows) < k:
        warn(
            f"{what} has fewer rows than there are folds; as in R, its last row is held out of "
            f"all the remaining ones, which k={len(rows)} or less avoids",
            RDefectWarning,
        )
    return [part if len(part) else rows[-1:] for part in np.array_split(rows, k)]
