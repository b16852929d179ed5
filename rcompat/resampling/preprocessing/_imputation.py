"""Missing values from the nearest complete rows."""

from collections.abc import Callable

import numpy as np

from ...base._errors import DataError, ReadError
from ...base._sums import r_mean
from ...base._types import Floats
from ...formula._numeric_functions import median
from .kernels._neighbours import nearest_rows

Summary = Callable[[Floats], float]
SUMMARIES: dict[str, Summary] = {"mean": r_mean, "median": median}


def from_neighbours(
    values: Floats, donors: Floats, k: int, summary: Summary | str | None
) -> Floats:
    """Distances are over the columns that a row has, so rows that lack the same share a tree."""
    missing, filled = np.isnan(values), values.copy()
    if not len(incomplete := np.flatnonzero(missing.any(axis=1))):
        return filled
    if summary is None:
        raise ReadError("the 'knnSummary' of this preProcess is a function written in R")
    if missing.all(axis=1).any():
        raise DataError("cannot impute when all predictors are missing in the new data point")
    if k > len(donors):
        raise DataError(f"imputing needs {k} complete training rows, but there are {len(donors)}")
    if not np.isfinite(donors).all() or np.isinf(values[incomplete]).any():
        raise DataError("cannot impute beside infinite values")
    summarise = SUMMARIES[summary] if isinstance(summary, str) else summary
    patterns, which = np.unique(missing[incomplete], axis=0, return_inverse=True)
    for number, lacking in enumerate(patterns):
        rows = incomplete[which.ravel() == number]
        neighbours = nearest_rows(donors[:, ~lacking], values[np.ix_(rows, ~lacking)], k)
        for column in np.flatnonzero(lacking):
            filled[rows, column] = [summarise(near) for near in donors[neighbours, column]]
    return filled
