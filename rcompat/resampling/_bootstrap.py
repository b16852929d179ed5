"""The leave-one-out bootstrap and its .632+ correction (Efron and Tibshirani 1997)."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..base._ahead import trial_stream
from ..base._arguments import check_size, positions
from ..base._columns import Factor
from ..base._errors import ArgumentError, warn
from ..base._sample import sample_positions
from ..base._sums import column_means, r_mean, r_sum
from ..base._types import Floats, Ints
from ._common import other_rows
from ._errorest_control import ErrorestControl
from ._estimates import ErrorEstimate
from ._experiment import Experiment, mean_of_known, mistakes, predicted_classes

_FEWEST_SAMPLES = 3


def bootstrap_classes(
    experiment: Experiment, truth: Factor, settings: ErrorestControl
) -> ErrorEstimate:
    count = _sample_count(settings, len(experiment))
    predicted = np.full((count, len(experiment)), -1)
    for codes, (model, left_out) in zip(predicted, _models(experiment, settings)):
        codes[left_out] = experiment.classes(model, truth)[left_out]
    losses = mistakes(predicted, truth)
    table = None
    if settings.predictions:
        index = experiment.data.index
        columns = (predicted_classes(codes, truth, index).array for codes in predicted)
        table = pd.DataFrame({f"X{i}": x for i, x in enumerate(columns, start=1)}, index=index)
    return ErrorEstimate(
        _mean_loss(losses),
        True,
        nboot=count,
        sd=_jackknife_sd(losses),
        bc632plus=False,
        predictions=table,
    )


def bootstrap_numbers(
    experiment: Experiment, truth: Floats, settings: ErrorestControl
) -> ErrorEstimate:
    count = _sample_count(settings, len(experiment))
    predicted = np.full((count, len(experiment)), np.nan)
    for values, (model, left_out) in zip(predicted, _models(experiment, settings)):
        values[left_out] = experiment.numbers(model, left_out)
    return ErrorEstimate(
        math.sqrt(_mean_loss((predicted - truth) ** 2)),
        False,
        nboot=count,
        predictions=predicted.T if settings.predictions else None,
    )


def corrected_632plus(plain: ErrorEstimate, experiment: Experiment, truth: Factor) -> ErrorEstimate:
    """Weigh the bootstrap error against the training error, by how much the learner overfits."""
    fitted = experiment.classes(experiment.fit(experiment.data), truth)
    losses = mistakes(fitted, truth)
    apparent, known = mean_of_known(losses), ~np.isnan(losses)
    pairs = known.sum() ** 2
    agreeing = truth[known].counts()[fitted[known]].sum()
    no_information = (pairs - agreeing) / pairs if pairs else np.nan

    overfits = plain.error > apparent and no_information > apparent
    overfit = (plain.error - apparent) / (no_information - apparent) if overfits else 0.0
    excess = min(plain.error, no_information) - apparent
    error = 0.368 * apparent + 0.632 * plain.error
    error += excess * (0.368 * 0.632 * overfit) / (1 - 0.368 * overfit)
    return replace(plain, error=float(error), sd=None, bc632plus=True)


def _sample_count(settings: ErrorestControl, n: int) -> int:
    count = len(settings.list_tindx) if settings.list_tindx else settings.nboot
    if count < _FEWEST_SAMPLES:
        raise ArgumentError(f"the bootstrap needs at least {_FEWEST_SAMPLES} samples, not {count}")
    check_size("the bootstrap's predictions", count, n)
    return count


def _models(experiment: Experiment, settings: ErrorestControl) -> Iterator[tuple[Any, Ints]]:
    """Each sample's model, and the rows that it has not seen. Draws and fits alternate."""
    n = len(experiment)

    def samples() -> Iterator[Ints]:
        if settings.list_tindx:
            return iter([positions(rows, n, "list_tindx") for rows in settings.list_tindx])
        return (sample_positions(n, n, replace=True) for _ in range(settings.nboot))

    # These are the samples for as long as no fit and no prediction draws.
    with trial_stream():
        foreseen = list(samples()) if experiment.may_run_ahead else []
    expected, models = iter(foreseen), experiment.each_trained(lambda rows: rows, foreseen)
    as_foreseen = experiment.may_run_ahead
    for rows in samples():
        if len(rows) > n:
            warn("number of selected observations is larger than the sample size")
        as_foreseen = as_foreseen and np.array_equal(rows, next(expected))
        yield next(models) if as_foreseen else experiment.trained_on(rows), other_rows(rows, n)


def _mean_loss(losses: Floats) -> float:
    """Every row counts alike, however many samples (the first axis) left it out."""
    return mean_of_known(column_means(losses, na_rm=True))


def _jackknife_sd(losses: Floats) -> float:
    """The error of the estimate that comes from drawing only so many samples."""
    known, wrong = ~np.isnan(losses), losses == 1
    times_known, times_wrong = known.sum(axis=0), wrong.sum(axis=0)
    with np.errstate(invalid="ignore"):
        without = np.array(
            [mean_of_known((times_wrong - w) / (times_known - k)) for w, k in zip(wrong, known)]
        )
    return math.sqrt((len(losses) - 1) / len(losses) * r_sum((without - r_mean(without)) ** 2))
