"""The fitted naive Bayes classifier, and predictions from it."""

from __future__ import annotations

from functools import cached_property
from typing import Any, Literal, overload

import numpy as np
import pandas as pd

from ...base import _maths
from ...base._arguments import check_size, match_option, number
from ...base._call import Model, call_text
from ...base._columns import Column, Factor, Levels, as_column, is_na
from ...base._errors import DataError, RDefectWarning, warn
from ...base._storage import record, result
from ...base._table import Table, as_table, is_table
from ...base._types import Floats, Ints
from ...base.text import as_nan, print_matrix, print_table
from .kernels._scores import log_scores, posteriors

_CELLS_AT_ONCE = 1 << 17


def predictor_table(x: Any, name: str) -> Table:
    """R's ``as.data.frame``, by which a vector is one column under its argument's name."""
    if is_table(x):
        return as_table(x, name)
    if x is None or np.isscalar(x) or hasattr(x, "toarray"):
        raise DataError(f"'{name}' must be a data frame or a dense matrix")
    if isinstance(x, list | tuple) and len(x) and np.ndim(x[0]):
        x = np.array(x, dtype=object)
    return as_table(x if getattr(x, "ndim", 1) == 2 else {name: x}, name)


@record("bayes_conditional")
class Conditional:
    """A row for each class: the shares of a factor's ``labels``, or else a mean and an sd."""

    name: str
    labels: tuple[str, ...] | None
    table: Floats


@result
class NaiveBayes(Model):
    """R's class ``naiveBayes``."""

    _levels: Levels
    _counts: Ints | Floats
    _conditionals: tuple[Conditional, ...]
    _title: str  # what heads the classes in print

    @cached_property
    def apriori(self) -> pd.Series:
        """The number of rows in each class."""
        return pd.Series(self._counts, list(self._levels.labels), copy=True)

    @cached_property
    def tables(self) -> dict[str, pd.DataFrame]:
        """For each predictor, a row for each class: its levels' shares, or its mean and its sd."""
        classes = list(self._levels.labels)
        return {
            it.name: pd.DataFrame(it.table, classes, it.labels and list(it.labels), copy=True)
            for it in self._conditionals
        }

    @property
    def levels(self) -> np.ndarray:
        """The classes."""
        return np.array(self._levels.labels, dtype=object)

    @property
    def isnumeric(self) -> pd.Series:
        """Whether each predictor was a number."""
        return pd.Series({it.name: it.labels is None for it in self._conditionals})

    def __str__(self) -> str:
        shares = self._counts / self._counts.sum()
        return "\n".join(
            [
                "\nNaive Bayes Classifier for Discrete Predictors\n",
                f"Call:\n{call_text(self.call)}\n",
                "A-priori probabilities:\n"
                + print_table(shares, self._levels.labels, titles=[self._title]),
                "Conditional probabilities:",
                *map(self._table_text, self._conditionals),
            ]
        )

    def _table_text(self, it: Conditional) -> str:
        classes, titles = self._levels.labels, [self._title, it.name]
        if it.labels is not None:
            return print_table(it.table, classes, it.labels, titles=titles)
        # An empty class has NA, and one whose values are all missing the mean 0 / 0.
        table = it.table.copy()
        table[self._counts > 0, 0] = as_nan(table[self._counts > 0, 0])
        return print_matrix(table, classes, titles=titles)

    # fmt: off
    @overload
    def predict(self, newdata: Any, type: Literal["class"] = ..., threshold: float = ...,
                eps: float = ...) -> pd.Series: ...
    @overload
    def predict(self, newdata: Any, type: str, threshold: float = ...,
                eps: float = ...) -> pd.DataFrame: ...
    # fmt: on
    def predict(
        self, newdata: Any, type: str = "class", threshold: float = 0.001, eps: float = 0
    ) -> pd.Series | pd.DataFrame:
        """R's ``predict.naiveBayes``. Of classes that tie, the first wins.

        Parameters
        ----------
        newdata
            The rows to predict. Columns go by name. A missing value, an unknown level and an
            absent column are left out of the product; the last two draw a warning.
        type
            "class", or "raw" for the posterior probabilities.
        threshold, eps
            A probability, density or standard deviation up to ``eps`` is taken as ``threshold``.

        Returns
        -------
        Series or DataFrame
            The classes, or a column of probabilities for each.
        """
        type = match_option(type, ("class", "raw"), "type")
        threshold, eps = number(threshold, "threshold", minimum=0), number(eps, "eps")
        table = predictor_table(newdata, "newdata")
        if len(self._levels) < 2:
            raise DataError("a model of one class cannot predict")
        scores = self._scores(table, threshold, eps)
        undefined = np.isnan(scores)
        if undefined.all(axis=1).any() and type == "class":
            raise DataError("a predictor has fewer than two values in every class")
        if undefined.any():
            names = ", ".join(np.array(self._levels.labels)[undefined.any(axis=0)])
            warn(
                f"as in R, a class that has too few values of a predictor ({names}) is not "
                "predicted, and makes the probabilities NA; drop the class or the predictor",
                RDefectWarning,
            )
        if type == "raw":
            return pd.DataFrame(posteriors(scores), table.index, list(self._levels.labels))
        is_best = scores == np.fmax.reduce(scores, axis=1, keepdims=True)
        return self._levels.series(is_best.argmax(axis=1), table.index)

    def _scores(self, table: Table, threshold: float, eps: float) -> Floats:
        check_size("the scores", len(table), len(self._levels))
        columns = _usable_columns(self._conditionals, table)
        parts = [_for_scoring(it, column, threshold, eps) for it, column in columns]
        starts = np.cumsum([0, *(part.shape[1] for part in parts)], dtype=np.int64)[:-1]
        is_factor = np.array([isinstance(column, Factor) for _, column in columns], np.bool_)
        starts[is_factor] = ~starts[is_factor]
        tables = np.ascontiguousarray(np.hstack([np.empty((len(self._levels), 0)), *parts]))
        counts, scores = self._counts.astype(np.float64), np.empty((len(table), len(self._levels)))
        step = max(_CELLS_AT_ONCE // max(len(columns), 1), 256)
        for first in range(0, len(table), step):
            block = slice(first, first + step)
            rows = np.empty((len(scores[block]), len(columns)))
            for place, (_, column) in enumerate(columns):
                own = column[block]
                rows[:, place] = own.numeric() - 1 if isinstance(own, Factor) else own
            scores[block] = log_scores(rows, starts, tables, counts, threshold, eps)
        return scores


def _usable_columns(
    conditionals: tuple[Conditional, ...], table: Table
) -> list[tuple[Conditional, Column]]:
    """The predictors that new rows have, with factors under the levels of the fit."""
    if absent := [it.name for it in conditionals if it.name not in table]:
        warn(
            f"as in R, the predictions leave out what 'newdata' has no column for: "
            f"{', '.join(absent[:10])}. A formula's expressions are not worked out for new rows",
            RDefectWarning,
        )
    found = ((it, _conformed(it, table)) for it in conditionals if it.name in table)
    return [(it, column) for it, column in found if column is not None]


def _conformed(it: Conditional, table: Table) -> Column | None:
    column = as_column(table.given(it.name), it.name)
    if isinstance(column, Factor) and it.labels is not None:
        known = column.recode(Levels(it.labels))
        if (known.codes < 0).sum() > (column.codes < 0).sum():
            warn(f"as in R, levels of {it.name} that the fit lacks count as NA", RDefectWarning)
        return known
    if not isinstance(column, Factor) and it.labels is None:
        return column
    if is_na(column).all():
        return None
    mismatch = f"Type mismatch between training and new data for variable '{it.name}'"
    if isinstance(column, Factor):
        warn(f"{mismatch}. As in R it is left out; give it as numbers", RDefectWarning)
        return None
    if it.table.shape[1] < 2:
        raise DataError(f"{mismatch}; give it as a factor")
    warn(
        f"{mismatch}. As in R, two of its shares are taken for a mean and a standard deviation; "
        "give it as a factor",
        RDefectWarning,
    )
    return column


def _for_scoring(it: Conditional, column: Column, threshold: float, eps: float) -> Floats:
    raised = np.where(it.table <= eps, threshold, it.table)
    if isinstance(column, Factor):
        return _maths.log(raised)
    return np.column_stack([it.table[:, 0], raised[:, 1]])
