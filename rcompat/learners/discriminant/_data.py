"""The training rows and their groups, from a formula or from ``x, grouping``."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, cast

import numpy as np
import pandas as pd

from ...base._arguments import check_finite, formula_method, positions, vector_by_name
from ...base._columns import Factor, as_column, as_factor
from ...base._errors import ArgumentError, DataError
from ...base._table import Matrix, as_table, is_table, numeric_matrix
from ...base._types import Floats
from ...formula import (
    Block,
    DesignSpec,
    NaAction,
    Rows,
    build_frame,
    design_matrix,
    handle_missing,
    na_action_name,
)


@dataclass(frozen=True)
class Training:
    """``spec`` makes the matrix of new rows, if there was a formula."""

    x: Floats
    names: tuple[str, ...] | None
    classes: Factor
    rows: Rows
    spec: DesignSpec | None

    def prior(self, given: Any) -> Floats:
        """The given prior, or else the groups' shares."""
        if given is None:
            return self.classes.counts() / len(self.classes)
        return checked_prior(given, self.classes.levels.labels)


def training_data(
    x: Any, grouping: Any, formula: str | None, data: Any, subset: Any, na_action: NaAction | None
) -> Training:
    if given := formula_method(x, grouping, formula, data):
        frame = build_frame(*given, subset=subset, na_action=na_action)
        design = design_matrix(frame, intercept_column=False)
        matrix, spec = Matrix(design.values, design.names), design.spec
        classes, rows = frame.response_factor(), frame.rows
    else:
        matrix, classes, rows = _selected(_data_matrix(x), grouping, subset, na_action)
        spec = None
    _check_data(matrix, classes)
    return Training(matrix.values, matrix.names, classes, rows, spec)


def checked_prior(prior: Any, labels: Sequence[str]) -> Floats:
    values = vector_by_name(prior, labels, "prior", minimum=0)
    if round(values.sum(), 5) != 1:
        raise ArgumentError(f"invalid 'prior': it sums to {values.sum():g}, not to 1")
    return values


def _data_matrix(x: Any) -> Matrix:
    """R's ``data.matrix``, in which a factor stands as its codes."""
    if not is_table(x):
        if not isinstance(x, Matrix) and np.ndim(x) != 2:
            raise DataError("'x' is not a matrix")
        return numeric_matrix(x)
    table = as_table(x, "x")
    values = np.empty((len(table), len(table.names)))
    for position, column in enumerate(map(table.column, table.names)):
        values[:, position] = column.numeric() if isinstance(column, Factor) else column
    return Matrix(values, table.names, table.index)


def _selected(
    matrix: Matrix, grouping: Any, subset: Any, na_action: NaAction | None
) -> tuple[Matrix, Factor, Rows]:
    """The rows of ``x, grouping`` that are left after ``subset`` and the NA action."""
    if grouping is None:
        raise TypeError("'grouping' is required with 'x'")
    values, classes = matrix.values, as_factor(grouping, "grouping")
    if len(classes) != len(values):
        raise DataError(f"'x' has {len(values)} rows, but 'grouping' has {len(classes)} values")
    index = pd.RangeIndex(len(values)) if matrix.index is None else matrix.index
    selected = None if subset is None else positions(subset, len(values), "subset")
    if selected is not None:
        values, classes = values[selected], classes[selected]
    action = na_action_name(na_action, "na.pass")
    handled, dropped = handle_missing({"grouping": classes, "x": Block(values)}, action, "grouping")
    values, omitted = cast(Block, handled["x"]).values, np.empty(0, np.int64)
    if dropped is not None:
        values, classes, omitted = values[~dropped], classes[~dropped], np.flatnonzero(dropped)
    if len(classes) < len(index) and not _declares_levels(grouping):
        classes = classes.drop_unused()  # R makes the factor only now
    return Matrix(values, matrix.names), classes, Rows(index, selected, omitted)


def _declares_levels(grouping: Any) -> bool:
    column = as_column(grouping, "grouping")
    return isinstance(column, Factor) and column.levels.kind == "factor"


def _check_data(matrix: Matrix, classes: Factor) -> None:
    if not matrix.values.size:
        raise DataError(f"there are no {'variables' if len(classes) else 'rows'} to fit")
    check_finite(matrix.values, "x", matrix.names)
    if classes.codes.min() < 0:
        raise DataError("'grouping' has missing values")
