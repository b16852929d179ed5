"""caret's models of nearest neighbours. They find neighbours as ``class::knn`` does."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple, overload

import numpy as np
import pandas as pd

from ...base._arguments import check_finite, flag, formula_method, match_option, whole_number
from ...base._call import Model, check_keywords, r_function, strict_keywords
from ...base._columns import Factor, as_column
from ...base._errors import ArgumentError, DataError
from ...base._random import stream
from ...base._storage import result
from ...base._table import Matrix
from ...base._threads import in_parts
from ...base._types import Floats
from ...base.text import print_vector
from ...formula import DesignSpec, NaAction, Rows, all_rows, build_frame, design_matrix
from ._inputs import class_labels, points, query_points, training_points
from ._knn import count_votes, neighbour_count, search_nanoseconds, too_many_ties
from .kernels._neighbours import draw_leaders, mean_of_neighbours, new_search


class Learnt(NamedTuple):
    """caret's ``learn``: the response and the predictors."""

    y: pd.Series
    X: Floats | pd.DataFrame


@dataclass(eq=False, repr=False)
class _NeighbourModel(Model):
    """What both models keep: their training rows, and how new ones are coded."""

    k: int
    theDots: dict[str, Any]
    _points: Floats
    _names: tuple[str, ...] | None
    _response: Any
    _rows: Rows
    _design: DesignSpec | None

    @property
    def learn(self) -> Learnt:
        y, index = self._response, self._rows.index
        series = y.series(index) if isinstance(y, Factor) else pd.Series(y, index, copy=True)
        return Learnt(
            series, Matrix(self._points, self._names, index).labelled(self._points.copy())
        )

    @property
    def terms(self) -> str | None:
        """The formula, with any dot written out."""
        return None if self._design is None else self._design.terms.formula

    @property
    def xlevels(self) -> dict[str, list[str]] | None:
        return None if self._design is None else self._design.frame.xlevels

    @property
    def na_action(self) -> pd.Series | None:
        return self._rows.na_action

    def _queries(self, newdata: Any, na_action: str) -> Matrix:
        known = Matrix(self._points, self._names, self._rows.index)
        if newdata is None:
            return known
        if self._design is None:
            return query_points(newdata, known, "x", "newdata")
        design = self._design.matrix_for(newdata, na_action)
        return points(Matrix(design.values, design.names, design.rows.index), "newdata")


@result
class Knn3(_NeighbourModel):
    """caret's class ``knn3``: ``k``, the training data as ``learn``, and ``theDots``."""

    @overload
    def predict(self, newdata: Any = None, type: Literal["prob"] = "prob") -> pd.DataFrame: ...
    @overload
    def predict(self, newdata: Any = None, *, type: Literal["class"]) -> pd.Series: ...
    @overload
    def predict(self, newdata: Any = None, type: str = "prob") -> pd.DataFrame | pd.Series: ...
    @strict_keywords
    def predict(self, newdata: Any = None, type: str = "prob") -> pd.DataFrame | pd.Series:
        """R's ``predict.knn3``. As in R, either type draws for tied votes.

        Parameters
        ----------
        newdata
            Complete rows; by default those of the fit.
        type
            "prob" for the classes' shares of the vote, or "class".

        Returns
        -------
        pandas.DataFrame or pandas.Series
            A column for each level up to the last that has rows, or the classes.
        """
        type = match_option(type, ("prob", "class"), "type")
        queries = self._queries(newdata, "na.pass")
        shares, winners = self._elect(queries)
        if type == "prob":
            labels = self._response.levels.labels
            return pd.DataFrame(shares, queries.index, labels[: shares.shape[1]])
        return winners.series(queries.index)

    def _column(self, newdata: Any, as_classes: bool) -> Factor:
        return self._elect(self._queries(newdata, "na.pass"))[1]

    def _shares_by_class(self, newdata: Any) -> tuple[Floats, Sequence[str]]:
        shares = self._elect(self._queries(newdata, "na.pass"))[0]
        return shares, self._response.levels.labels[: shares.shape[1]]

    def _elect(self, queries: Matrix) -> tuple[Floats, Factor]:
        classes, levels = self._response, self._response.levels
        k, quorum = neighbour_count(self.k, len(self._points)), self.theDots.get("l", 0)
        shares = np.empty((len(queries.values), classes.codes.max() + 1))
        use_all = self.theDots.get("use_all", True)
        # R holds class's election, with its draws, then discards the winners and draws anew.
        count_votes(Matrix(self._points), queries, classes, k, quorum, use_all, shares)
        winners: Any = draw_leaders(stream(), shares)
        if quorum:
            winners[shares.max(axis=1) * k < quorum] = -1
        return shares, Factor(winners, replace(levels, ordered=False) if levels.ordered else levels)

    def __str__(self) -> str:
        counts = print_vector(self._response.counts(), self._response.levels.labels)
        return f"{self.k}-nearest neighbor model\nTraining set outcome distribution:\n\n{counts}"


@result
class Knnreg(_NeighbourModel):
    """caret's class ``knnreg``: ``k``, and the training data as ``learn``."""

    @strict_keywords
    def predict(self, newdata: Any = None) -> pd.Series:
        """R's ``predict.knnreg``: the mean response of the ``k`` nearest rows and their ties.

        Parameters
        ----------
        newdata
            The rows to predict; by default those of the fit. After a formula, incomplete rows
            are dropped, as in R.

        Returns
        -------
        pandas.Series
        """
        queries = self._queries(newdata, "na.omit")
        return pd.Series(self._means(queries), queries.index)

    def _column(self, newdata: Any, as_classes: bool) -> Floats:
        return self._means(self._queries(newdata, "na.omit"))

    def _means(self, queries: Matrix) -> Floats:
        k, means = neighbour_count(self.k, len(self._points)), np.empty(len(queries.values))
        rows = np.arange(len(self._points), dtype=np.int32)

        def average(part: slice) -> bool:
            search = new_search(self._points, rows, queries.values[part], k)
            return mean_of_neighbours(search, self._response, means[part])

        if not all(in_parts(average, len(means), search_nanoseconds(self._points, queries.values))):
            raise too_many_ties()
        return means

    def __str__(self) -> str:
        return f"{self.k}-nearest neighbor regression model"


@r_function("caret::knn3")
def knn3(
    x: Any = None,
    y: Any = None,
    k: int = 5,
    *,
    formula: str | None = None,
    data: Any = None,
    subset: Any = None,
    na_action: NaAction | None = None,
    **dots: Any,
) -> Knn3:
    """caret's ``knn3``: nearest neighbours as a model, with every class's share of the vote.

    Parameters
    ----------
    x, y
        A numeric matrix and its classes, or a formula and its data. Columns are not scaled.
    k
        The number of neighbours.
    formula, data, subset, na_action
        The formula method, as in R.
    **dots
        ``l`` and ``use_all``, as for `knn`.

    Returns
    -------
    Knn3
    """
    checks = {"l": whole_number, "use_all": flag, "prob": flag}
    check_keywords("knn3", dots, frozenset(checks))
    dots = {name: checks[name](value, name) for name, value in dots.items()}  # type: ignore[operator]
    matrix, response, rows, design = _training_data(x, y, formula, data, subset, na_action)
    if not isinstance(response, Factor):
        raise DataError("the response must be a factor; knnreg takes numbers")
    classes = class_labels(response, "y", matrix, "x")
    k = whole_number(k, "k", minimum=1)
    return Knn3(k, dots, matrix.values.copy(), matrix.names, classes, rows, design)


@r_function("caret::knnreg")
def knnreg(
    x: Any = None,
    y: Any = None,
    k: int = 5,
    *,
    formula: str | None = None,
    data: Any = None,
    subset: Any = None,
    na_action: NaAction | None = None,
) -> Knnreg:
    """caret's ``knnreg``: regression by the mean of the nearest neighbours.

    Parameters
    ----------
    x, y
        A numeric matrix and its response, or a formula and its data. Columns are not scaled.
    k
        The number of neighbours.
    formula, data, subset, na_action
        The formula method, as in R.

    Returns
    -------
    Knnreg
    """
    matrix, response, rows, design = _training_data(x, y, formula, data, subset, na_action)
    if not isinstance(response, np.ndarray):
        raise DataError("the response must be a numeric vector; knn3 takes classes")
    if len(response) != len(matrix.values):
        raise DataError(f"'x' has {len(matrix.values)} rows, but 'y' has {len(response)} values")
    check_finite(response, "y")
    k, response = whole_number(k, "k", minimum=1), np.array(response, np.float64)
    return Knnreg(k, {}, matrix.values.copy(), matrix.names, response, rows, design)


def _training_data(
    x: Any, y: Any, formula: Any, data: Any, subset: Any, na_action: NaAction | None
) -> tuple[Matrix, Any, Rows, DesignSpec | None]:
    if method := formula_method(x, y, formula, data):
        frame = build_frame(*method, subset=subset, na_action=na_action)
        design = design_matrix(frame, intercept_column=False)
        matrix = training_points(Matrix(design.values, design.names), "data")
        return matrix, frame.response, frame.rows, design.spec
    if subset is not None or na_action is not None:
        raise ArgumentError("'subset' and 'na_action' need a formula")
    if y is None:
        raise ArgumentError("'y' is required with a matrix")
    matrix = training_points(x, "x")
    index = pd.RangeIndex(len(matrix.values)) if matrix.index is None else matrix.index
    return matrix, as_column(y, "y"), all_rows(index), None
