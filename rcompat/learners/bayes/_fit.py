"""R's ``naiveBayes``: its arguments, and the table of each predictor."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from ...base._arguments import check_size, formula_method, number
from ...base._call import r_function
from ...base._columns import Column, Factor, as_column, as_factor, is_text
from ...base._errors import ArgumentError, DataError, FormulaError, RDefectWarning, warn
from ...base._sums import r_mean, r_ratio, r_sum, r_var
from ...base._table import Table, as_table
from ...base._types import Floats, Ints
from ...formula import Block, NaAction, build_frame
from ._model import Conditional, NaiveBayes, predictor_table

#: A predictor's name, its values, and whether R holds those as integers.
_Predictors = Iterator[tuple[str, Column, bool]]


@r_function("e1071::naiveBayes")
def naiveBayes(
    x: Any = None,
    y: Any = None,
    laplace: float = 0,
    *,
    formula: str | None = None,
    data: Any = None,
    subset: Any = None,
    na_action: NaAction | None = None,
) -> NaiveBayes:
    """The naive Bayes classifier: R's ``e1071::naiveBayes``.

    Within a class, predictors are taken to be independent, and numeric ones to be normal.

    Parameters
    ----------
    x, y
        A table or matrix and each row's class; or a formula and its data.
    laplace
        What to add to the count of each level in each class.
    formula, data
        The formula and its data, by name. It may have no interactions.
    subset
        The rows to use, with a formula.
    na_action
        What to do with incomplete rows, with a formula. By default a missing value is left out of
        its own predictor's table alone.

    Returns
    -------
    NaiveBayes
    """
    laplace = number(laplace, "laplace", minimum=0)
    if given := formula_method(x, y, formula, data):
        classes, predictors = _by_formula(*given, subset, na_action)
    elif subset is not None or na_action is not None:
        raise ArgumentError("'subset' and 'na_action' need a formula; R would ignore them")
    else:
        classes, predictors = _by_columns(predictor_table(x, "x"), y)
    counts = classes.counts()
    if not counts.any():
        raise DataError("there are no rows with a known class")
    by_class = np.argsort(classes.codes, kind="stable")[len(classes) - counts.sum() :]
    members = np.split(by_class, np.cumsum(counts)[:-1])
    conditionals = tuple(
        _of_factor(name, column, classes, laplace)
        if isinstance(column, Factor)
        else Conditional(name, None, np.array([_moments(column, own, whole) for own in members]))
        for name, column, whole in predictors
    )
    if not conditionals:
        raise DataError("there are no predictors")
    levels = replace(classes.levels, ordered=False, kind="factor", from_text=False)
    return NaiveBayes(levels, counts, conditionals, "Y" if given else "y")


def _by_formula(
    formula: str, data: Any, subset: Any, na_action: NaAction | None
) -> tuple[Factor, _Predictors]:
    action = "na.pass" if na_action is None else na_action
    table = None if data is None else as_table(data)
    frame = build_frame(formula, table, subset=subset, na_action=action)
    if any(len(term) > 1 for term in frame.terms.members):
        raise FormulaError("naiveBayes cannot handle interaction terms")

    def predictors() -> _Predictors:
        for (position,) in frame.terms.members:
            name = frame.terms.names[position]
            column = frame.columns.get(name, frame.response)
            if column is None or isinstance(column, Block):
                raise DataError(f"naiveBayes cannot handle the matrix {name}")
            if table is None or name not in table:
                yield name, column, False
            elif not isinstance(column, Factor) and table.times(name) is not None:
                raise DataError(f"'{name}' holds dates or times; convert it to numbers or text")
            else:
                yield name, column, table.is_integer(name)

    response = frame.response
    return response if isinstance(response, Factor) else frame.response_factor(), predictors()


def _by_columns(table: Table, y: Any) -> tuple[Factor, _Predictors]:
    if y is None:
        raise TypeError("'y' is required with 'x'")
    column = as_column(y, "y")
    classes = column if isinstance(column, Factor) else as_factor(y, "y")
    if len(classes) != len(table):
        raise DataError(f"'x' has {len(table)} rows, but 'y' has {len(classes)} values")
    return classes, (
        (name, as_column(table.given(name), name), table.is_integer(name)) for name in table.names
    )


def _moments(column: Floats, rows: Ints, is_whole: bool) -> tuple[float, float]:
    values = column[rows]
    values = values[~np.isnan(values)]
    # R's mean of integers has no second pass.
    mean = r_ratio(r_sum(values), len(values)) if is_whole else r_mean(values)
    return mean, np.sqrt(r_var(values))


def _of_factor(name: str, column: Factor, classes: Factor, laplace: float) -> Conditional:
    shape = len(classes.levels) + 1, len(column.levels) + 1  # NA comes first
    check_size(f"the table of {name}", *shape)
    cells = (classes.codes + 1).astype(np.int64) * shape[1] + column.codes + 1
    counts = np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)[1:, 1:]
    added = laplace * len(column.levels)
    if is_text(column) and laplace:
        added = 0.0
        warn(
            f"as in R, 'laplace' leaves the shares of the text column {name} adding up to more "
            "than 1; make it a factor",
            RDefectWarning,
        )
    with np.errstate(invalid="ignore", divide="ignore"):
        shares = (counts + laplace) / (counts.sum(axis=1, keepdims=True) + added)
    return Conditional(name, column.levels.labels, shares)
