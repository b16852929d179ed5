"""caret's summaries of predictions, on plain arrays. Each gives NaN where R gives NA."""

import math

import numpy as np

from ..base import _maths
from ..base._columns import Factor
from ..base._sums import row_sums
from ..base._types import Floats, Ints
from .curves._ranks import whole_area
from .kernels._agreement import count_pairs, measure_errors

#: Probabilities are kept this far from 0 and 1.
_LEAST_PROBABILITY = 1e-15


def cross_counts(rows: Factor, columns: Factor) -> Ints:
    """R's ``table`` of two factors."""
    assert len(rows) == len(columns)
    table = np.zeros((len(rows.levels), len(columns.levels)), np.int64)
    count_pairs(np.array(rows.codes, np.int32), np.array(columns.codes, np.int32), table)
    return table


@np.errstate(divide="ignore", invalid="ignore")
def agreements(tables: Floats | Ints) -> dict[str, Floats]:
    """The accuracy and Cohen's (1960) kappa of each of a stack of square tables."""
    totals = tables.sum(axis=(1, 2)).astype(np.float64)
    accuracy = tables.trace(axis1=1, axis2=2) / totals
    shares = (tables.sum(axis=axis) / totals[:, None] for axis in (2, 1))
    chance = row_sums(np.multiply(*shares))
    kappa = np.where(chance == 1, np.nan, (accuracy - chance) / (1 - chance))
    return {"Accuracy": accuracy, "Kappa": kappa}


def agreement(table: Floats | Ints) -> tuple[float, float]:
    """The same for one table."""
    accuracy, kappa = agreements(table[None]).values()
    return accuracy.item(), kappa.item()


def class_summary(predicted: Factor, observed: Factor) -> dict[str, float]:
    """Accuracy and Kappa. A predicted label that ``observed`` lacks counts as missing."""
    table = cross_counts(observed, predicted.recode(observed.levels))
    return dict(zip(("Accuracy", "Kappa"), agreement(table)))


def number_summary(predicted: Floats, observed: Floats) -> dict[str, float]:
    """RMSE, Rsquared and MAE, over the rows that have a prediction."""
    assert len(predicted) == len(observed)
    measures = measure_errors(np.array(predicted, np.float64), np.array(observed, np.float64))
    return dict(zip(("RMSE", "Rsquared", "MAE"), measures))


def share_found(predicted: Factor, observed: Factor, level: int) -> float:
    """Of the complete rows of a class, the share that is predicted as it. The levels agree."""
    members = predicted.codes[(observed.codes == level) & (predicted.codes >= 0)]
    return np.count_nonzero(members == level) / len(members) if len(members) else math.nan


def two_class_summary(predicted: Factor, observed: Factor, first: Floats) -> dict[str, float]:
    """ROC, Sens and Spec, from each row's probability of the ``first`` of two levels."""
    predicted = predicted.recode(observed.levels)
    known = (observed.codes >= 0) & ~np.isnan(first)
    scores, is_case = first[known], observed.codes[known] == 1
    has_curve = is_case.any() and not is_case.all() and np.isfinite(scores).all()
    return {
        "ROC": whole_area(scores, is_case, ">") if has_curve else math.nan,
        "Sens": share_found(predicted, observed, 0),
        "Spec": share_found(predicted, observed, 1),
    }


def log_loss_summary(observed: Factor, probabilities: Floats) -> dict[str, float]:
    """logLoss over the complete rows, from a column of probabilities for each level."""
    rows = np.flatnonzero((observed.codes >= 0) & ~np.isnan(probabilities).any(axis=1))
    if not len(rows):
        return {"logLoss": math.nan}
    rows = rows[np.argsort(observed.codes[rows], kind="stable")]  # R adds class after class
    given = probabilities[rows, observed.codes[rows]]
    logs = _maths.log(np.clip(given, _LEAST_PROBABILITY, 1 - _LEAST_PROBABILITY))
    return {"logLoss": -1.0 / len(rows) * float(np.cumsum(logs)[-1])}
