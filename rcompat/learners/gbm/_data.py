"""Predictors as the trees see them, and the checks of the training data."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ...base._blocks import uncopied
from ...base._columns import Column, Factor, Levels, as_factor, is_na
from ...base._errors import DataError, FormulaError, RDefectWarning, warn
from ...base._storage import record
from ...base._sums import r_sum
from ...base._table import as_table, is_table, numeric_matrix
from ...base._types import Floats, Ints
from ...formula import Block, FrameSpec, Terms, Value, WideColumns, wide_columns

_MOST_LEVELS = 1024
_DECILES = np.arange(11) / 10


@record("gbm_data")
class Training:
    """The rows of a fit. ``columns`` has a row for each variable."""

    columns: Floats
    y: Floats
    offset: Floats
    weights: Floats
    classes: Levels | None = None

    def classes_first(self) -> Ints:
        """gbm's order of rows for the multinomial loss: the first of each class, then the rest."""
        firsts = np.unique(self.y, return_index=True)[1]
        return np.concatenate([firsts, np.delete(np.arange(len(self.y)), firsts)])

    def in_order(self, rows: Ints) -> "Training":
        columns = self.columns.take(rows, axis=1)
        return Training(columns, self.y[rows], self.offset[rows], self.weights[rows], self.classes)


@record("gbm_coding")
class Coding:
    """How variables become numbers: a factor is its code, from 0, among the levels in training.

    ``values`` holds each variable's levels, or else its deciles. ``spec`` evaluates a formula's
    variables; without one, columns are taken by position.
    """

    names: tuple[str, ...]
    values: tuple[Levels | Floats, ...]
    spec: FrameSpec | None = None

    @cached_property
    def _wide(self) -> WideColumns | None:
        if self.spec is None or any(isinstance(kind, Levels) for kind in self.values):
            return None
        return wide_columns(self.spec, self.spec.terms.names)

    @cached_property
    def level_counts(self) -> Ints:
        """R's ``var.type``: 0 for what is split by a threshold, ordered factors too."""
        return np.array(
            [
                len(kind) if isinstance(kind, Levels) and not kind.ordered else 0
                for kind in self.values
            ]
        )

    def columns_for(self, newdata: Any) -> tuple[Floats, pd.Index | None]:
        """The coded columns of new rows, and their index."""
        if self._wide and (numbers := self._wide.of(newdata)) is not None:
            return np.ascontiguousarray(numbers.T), newdata.index
        if self.spec is not None:
            frame = self.spec.frame_for(uncopied(newdata), check_removed=False)
            return self.encode(list(frame.columns.values())), frame.rows.index
        variables, names, index = variables_of(newdata, "newdata")
        if len(variables) != len(self.names):
            raise DataError(f"'newdata' has {len(variables)} columns, not {len(self.names)}")
        if names != self.names and is_table(newdata) and _any_moved(names, self.names):
            warn(
                "as in R, the columns of 'newdata' are taken by position, although their names "
                f"are in another order than in training: {', '.join(self.names)}",
                RDefectWarning,
            )
        return self.encode(variables), index

    def encode(self, variables: Sequence[Value]) -> Floats:
        columns = np.empty((len(variables), len(variables[0])))
        for row, variable, name, kind in zip(columns, variables, self.names, self.values):
            row[:] = _coded(_vector(variable, name), name, kind)
        return columns


def _any_moved(given: Sequence[str], trained: Sequence[str]) -> bool:
    known = set(trained)
    return any(name != expected and name in known for name, expected in zip(given, trained))


def _vector(variable: Value, name: str) -> Column:
    if isinstance(variable, Block):
        raise DataError(f"variable {name} has several columns; gbm needs one for each variable")
    return variable


def _coded(variable: Column, name: str, kind: Levels | Floats) -> Floats | float:
    if isinstance(kind, Levels):
        if isinstance(variable, Factor):
            return variable.recode(kind).numeric() - 1  # an unseen level counts as missing
    elif not isinstance(variable, Factor):
        return variable
    elif variable.levels.kind == "logical":
        return variable.numeric()
    if is_na(variable).all():
        return np.nan
    fitted = "a factor" if isinstance(kind, Levels) else "numeric"
    raise DataError(f"variable {name} must be {fitted}, as it was in training")


def variables_of(x: Any, name: str) -> tuple[list[Value], tuple[str, ...], pd.Index | None]:
    """The columns of a table or matrix, their names and the index."""
    if is_table(x):
        table = as_table(x, name)
        return [table.column(column) for column in table.names], table.names, table.index
    matrix = numeric_matrix(x, name)
    names = tuple(f"X{number}" for number in range(1, matrix.values.shape[1] + 1))
    return list(matrix.values.T), matrix.names or names, matrix.index


def predictor_spec(whole: FrameSpec) -> tuple[FrameSpec, tuple[str, ...]]:
    """A spec that evaluates the terms' variables without checks, and their labels."""
    terms = whole.terms
    used = list(dict.fromkeys(variable for term in terms.members for variable in term))
    if not used:
        raise FormulaError("the formula has no predictors")
    if 0 in used:
        raise FormulaError("the response is also a predictor")
    codes = tuple(terms.variables[variable] for variable in used)
    unchecked = Terms(" - ".join(["~ 1", *codes]), codes, False, True, members=())
    labels = tuple(terms.variable_labels[variable] for variable in used)
    return FrameSpec(unchecked, {}, constants=whole.constants), labels


def learn_coding(
    variables: Sequence[Value], names: Sequence[str], spec: FrameSpec | None
) -> Coding:
    if not variables or not len(variables[0]):
        raise DataError(f"there are no {'rows' if variables else 'variables'} to fit")
    values = tuple(
        _levels_or_deciles(_vector(variable, name), f"variable {number}: {name}")
        for number, (variable, name) in enumerate(zip(variables, names), start=1)
    )
    return Coding(tuple(names), values, spec)


def _levels_or_deciles(variable: Column, subject: str) -> Levels | Floats:
    known = variable[~is_na(variable)]
    if not len(known):
        raise DataError(f"{subject} has only missing values")
    if not isinstance(known, Factor):
        deciles = _deciles(known)
        if deciles[0] == deciles[-1]:
            warn(f"{subject} has no variation")
        return deciles
    if known.levels.kind == "logical":
        raise DataError(f"{subject} is not of type numeric, ordered, or factor")
    if len(known.levels) > _MOST_LEVELS and not known.levels.ordered:
        raise DataError(f"{subject} has {len(known.levels)} levels; the limit is {_MOST_LEVELS}")
    levels = known.drop_unused().levels
    if len(levels) == 1:
        warn(f"{subject} has no variation")
    return levels


def _deciles(values: Floats) -> Floats:
    """R's ``quantile``, whose interpolation rounds otherwise than NumPy's."""
    places = 1 + (len(values) - 1) * _DECILES
    floors, ceilings = np.floor(places).astype(np.int64), np.ceil(places).astype(np.int64)
    ordered, shares = np.sort(values), places - floors
    below, above = ordered[floors - 1], ordered[ceilings - 1]
    with np.errstate(invalid="ignore"):
        return np.where(below == above, below, (1 - shares) * below + shares * above)


def checked_response(y: Value | None, loss: str) -> tuple[Floats, Levels | None]:
    """The response as numbers. For the multinomial loss those are codes, from 0, of the classes."""
    if y is None or isinstance(y, Block):
        raise DataError("the response must be one vector")
    if is_na(y).any():
        raise DataError("missing values are not allowed in the response")
    if loss == "multinomial":
        classes = (y if isinstance(y, Factor) else as_factor(y, "y")).drop_unused()
        if len(classes.levels) < 2:
            raise DataError("multinomial requires a response with two or more classes")
        return classes.codes.astype(np.float64), classes.levels
    if loss != "gaussian" and (isinstance(y, Factor) or not ((y == 0) | (y == 1)).all()):
        raise DataError(f"{loss} requires the response to be numeric in {{0,1}}")
    values = y.numeric() if isinstance(y, Factor) else y
    if not np.isfinite(values).all():
        raise DataError("the response has infinite values")
    return values, None


def scaled_weights(weights: Floats | None, n: int) -> Floats:
    """Weights with a mean of 1."""
    if weights is None:
        return np.ones(n)
    if not np.isfinite(weights).all() or weights.min() < 0 or not weights.any():
        raise DataError("weights must be finite, not negative and not all zero")
    return weights * len(weights) / r_sum(weights)


def checked_offset(offset: Floats | None, n: int) -> Floats:
    if offset is not None and not np.isfinite(offset).all():
        raise DataError("the offset has missing or infinite values")
    return np.zeros(n) if offset is None else offset
