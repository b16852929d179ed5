"""The draws behind caret's partitions, folds and bootstrap samples. Rows count from 0."""

import numpy as np

from ...base._collation import sorted_labels
from ...base._columns import Column, Factor, Levels, as_factor
from ...base._errors import DataError, RDefectWarning, warn
from ...base._sample import sample_positions
from ...base._sequences import seq
from ...base._types import Floats, Ints
from ...formula._factor_functions import cut
from ...formula._numeric_functions import quantile

_MOST_CUTS = 5


def numbered(prefix: str, count: int) -> list[str]:
    """Names such as Fold01 to Fold10, padded to one width."""
    return [f"{prefix}{number:0{len(str(count))}d}" for number in range(1, count + 1)]


def rows_by_class(classes: Factor) -> list[Ints]:
    """The rows of each class that occurs, in the order of the levels; missing ones come last."""
    codes = np.where(classes.codes < 0, len(classes.levels), classes.codes)
    groups = np.split(np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes))[:-1])
    return [rows for rows in groups if len(rows)]


def strata_for_partition(y: Column, groups: int = 5) -> list[Ints]:
    """The rows that `partition_rows` draws from together, with caret's warnings."""
    if len(y) < 2:
        raise DataError("'y' must have at least 2 data points")
    if not isinstance(y, Factor):
        return rows_by_class(_between_quantiles(y, max(groups, 2)))
    y = as_factor(y, "y")
    labels, counts = np.array(y.levels.labels, dtype=object), y.counts()
    if empty := ", ".join(labels[counts == 0]):
        warn(f"Some classes have no records ( {empty} ) and these will be ignored")
        y = _by_sorted_labels(y)
    if single := ", ".join(labels[counts == 1]):
        warn(
            f"Some classes have a single record ( {single} ) "
            "and these will be selected for the sample"
        )
    return rows_by_class(y)


def partition_rows(strata: list[Ints], share: float) -> Ints:
    """One training set. A stratum of one row is taken without a draw."""
    drawn = [
        rows[sample_positions(len(rows), int(np.ceil(len(rows) * share)))]
        if len(rows) > 1
        else rows
        for rows in strata
    ]
    return np.sort(np.concatenate(drawn))


def fold_classes(y: Column, k: int) -> Factor:
    """The classes that ``k`` folds share out."""
    if isinstance(y, Factor):
        return y
    return _between_quantiles(y, min(max(len(y) // k, 2), _MOST_CUTS))


def fold_numbers(y: Column, k: int) -> Ints:
    """Each row's fold, from 1. A missing class has 0."""
    y = fold_classes(y, k)
    if k >= len(y):
        return np.arange(1, len(y) + 1)
    # The classes draw in the order of their labels as text, even those that are intervals.
    y = _by_sorted_labels(y)
    if not len(y.levels):
        raise DataError("'y' has only missing values")
    if (y.codes < 0).any():
        warn(
            "the rows where 'y' is missing form a fold of their own, as in R; "
            "drop them first to avoid that",
            RDefectWarning,
        )
    folds = np.zeros(len(y), np.int64)
    for rows in rows_by_class(y)[: len(y.levels)]:
        rounds, spare = divmod(len(rows), k)
        dealt = np.concatenate([np.tile(np.arange(k), rounds), sample_positions(k, spare)]) + 1
        folds[rows] = dealt[sample_positions(len(rows))] if rounds else dealt
    return folds


def bootstrap_rows(n: int) -> Ints:
    """One sample with replacement, in ascending order."""
    return np.sort(sample_positions(n, n, replace=True))


def _by_sorted_labels(classes: Factor) -> Factor:
    return classes.recode(Levels(tuple(sorted_labels(classes.drop_unused().levels.labels))))


def _between_quantiles(y: Floats, count: int) -> Factor:
    if not np.isfinite(y).all():
        raise DataError(f"'y' has {'missing' if np.isnan(y).any() else 'infinite'} values")
    breaks = np.unique(quantile(y, np.asarray(seq(0, 1, length_out=count), np.float64)))
    if len(breaks) > 1:
        return as_factor(cut(y, breaks, include_lowest=True), "y")
    # R reads a single break as a number of intervals, of which the constant fills one.
    if breaks[0] < 2:
        raise DataError("'y' is constant, so it cannot be cut into groups")
    return Factor(np.zeros(len(y), np.int32), Levels(("all",)))
