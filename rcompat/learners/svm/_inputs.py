"""From users' data to the solver's points. Both R packages code and scale columns alike."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from ...base._arguments import check_finite, flag, formula_method, number, positions
from ...base._column_order import warn_of_moved_columns
from ...base._columns import Column, Factor, Levels, as_column, as_factor, holds_integers, is_na
from ...base._errors import ArgumentError, DataError, RDefectWarning, warn
from ...base._named import labelled_values
from ...base._storage import record, result
from ...base._sums import standardise
from ...base._table import Matrix, Table, as_table, is_table, numeric_matrix
from ...base._types import Bools, Floats
from ...formula import (
    Block,
    DesignSpec,
    NaAction,
    Rows,
    Value,
    build_frame,
    design_matrix,
    handle_missing,
    na_action_name,
    variable_in,
)
from .kernels._similarity import Points, is_sparse


def list_text(holder: Any) -> str:
    """The display of an object that stands for a plain R list."""
    parts = (f"{name}:\n{value}" for name, value in vars(holder).items() if value is not None)
    return "\n\n".join(parts)


@result
class SvmScaling:
    """R's ``scaled:center`` and ``scaled:scale``: what was subtracted, then divided by."""

    scaled_center: Any
    scaled_scale: Any

    def __repr__(self) -> str:
        return list_text(self)


@record("svm_columns")
class Columns:
    """How data become a model's columns. ``centres`` and ``spreads`` cover the ``scaled`` ones."""

    design: DesignSpec | None
    names: tuple[str, ...] | None
    scaled: Bools
    centres: Floats
    spreads: Floats

    def scaling(self) -> SvmScaling | None:
        if not self.scaled.any():
            return None
        if self.names is None:
            return SvmScaling(self.centres.copy(), self.spreads.copy())
        names = pd.Index(self.names)[self.scaled]
        return SvmScaling(*(pd.Series(v, names, copy=True) for v in (self.centres, self.spreads)))

    def labelled(self, x: Points, index: pd.Index) -> Any:
        return Matrix(x, self.names, index).labelled(x.copy())

    def apply(self, x: Points) -> Points:
        if not self.scaled.any():
            return x
        # Scaling fills in the zeros in any case.
        x = x.toarray() if is_sparse(x) else x
        centres, spreads = self.centres, self.spreads
        if len(centres) < len(self.scaled):
            centres, spreads = np.zeros(len(self.scaled)), np.ones(len(self.scaled))
            centres[self.scaled], spreads[self.scaled] = self.centres, self.spreads
        x = x - centres
        x /= spreads
        return x

    def points(self, newdata: Any, action: str, all_columns: bool) -> tuple[Points, Rows]:
        """New rows, scaled. With ``all_columns``, an NA counts even where the model never looks."""
        if self.design is None:
            inputs = _from_matrix(newdata, None, None, action, "newdata")
            if self not in inputs.memo:
                inputs.memo[self] = self._checked(inputs.x)
            warn_of_moved_columns(inputs.names, self.names)
            return inputs.memo[self], inputs.rows
        wide = self.design.wide_matrix_for(newdata)
        if wide is not None and not (all_columns and newdata.isna().to_numpy().any()):
            return self._checked(wide.values), wide.rows
        if not is_table(newdata):
            newdata = dict(zip(self.names or (), self._fitting(numeric_matrix(newdata).values).T))
        table, key = as_table(newdata, "newdata"), (self, action, all_columns)
        if key not in table.memo:
            rows = _complete_rows(table, self.design, action) if all_columns else None
            if rows is None:
                design = self.design.matrix_for(table, action)
                rows = design.rows
            else:
                design = self.design.matrix_for(table.take(rows.kept), "na.fail")
            table.memo[key] = self._checked(design.values), rows
        return table.memo[key]

    def _fitting(self, x: Points) -> Points:
        if x.shape[1] != len(self.scaled):
            raise DataError(f"'newdata' has {x.shape[1]} columns, but the model {len(self.scaled)}")
        return x

    def _checked(self, x: Points) -> Points:
        _check_points(self._fitting(x), "newdata", self.names)
        return self.apply(x)


@dataclass(frozen=True, eq=False)
class Inputs:
    """The training rows, not yet scaled. Fits on the same model frame share ``memo``."""

    x: Points
    response: Column | None
    rows: Rows
    names: tuple[str, ...] | None
    design: DesignSpec | None = None
    whole_response: bool = False
    memo: dict[Any, Any] = field(default_factory=dict)

    def classes(self) -> Factor:
        """The response as plain classes, which may be given as whole numbers."""
        response = self._needed_response()
        if isinstance(response, np.ndarray):
            if (response != np.trunc(response)).any():
                raise DataError(
                    "for classification, the response must be a factor or whole numbers"
                )
            response = response.astype(np.int64) if self.whole_response else response
        coded = as_factor(response, "y")
        if not coded.levels.ordered:
            return coded
        return Factor(coded.codes, replace(coded.levels, ordered=False))

    def numbers(self) -> Floats:
        response = self._needed_response()
        if isinstance(response, Factor):
            raise DataError("regression needs a numeric response; to classify, choose a 'type'")
        return response

    def has_factor_response(self) -> bool:
        return isinstance(self.response, Factor) and self.response.levels.kind != "logical"

    def _needed_response(self) -> Column:
        if self.response is None:
            raise DataError("this type of machine needs a response")
        if isinstance(self.response, np.ndarray):
            check_finite(self.response, "y")
        elif is_na(self.response).any():
            raise DataError("'y' has missing values")
        return self.response


def read_inputs(
    x: Any, y: Any, formula: Any, data: Any, subset: Any, na_action: NaAction | None
) -> Inputs:
    by_formula = formula_method(x, y, formula, data)
    if by_formula is None:
        inputs = _from_matrix(x, y, subset, na_action_name(na_action), "x")
    else:
        inputs = _from_formula(*by_formula, subset, na_action)
    if 0 in inputs.x.shape:
        raise DataError(f"the data has no {'complete rows' if inputs.x.shape[1] else 'predictors'}")
    return inputs


def scaled_points(inputs: Inputs, scale: Any, name: str) -> tuple[Points, Columns]:
    """Standardise the columns that ``scale`` asks for, or none if one of them is constant."""
    wanted = _columns_to_scale(inputs, scale, name)
    key = ("svm", inputs.design, wanted.tobytes())
    if key not in inputs.memo:
        inputs.memo[key] = _scaled(inputs, wanted)
    x, columns, constant = inputs.memo[key]
    if constant:
        warn(f"Variable(s) {' and '.join(map(repr, constant))} constant. Cannot scale data.")
    return x, columns


def scaled_response(y: Floats, columns: Columns) -> tuple[Floats, SvmScaling | None]:
    """A regression's response is standardised only if some predictor is."""
    if not columns.scaled.any():
        return y, None
    values, centres, spreads = standardise(y[:, None])
    if not 0 < spreads[0] < np.inf:
        raise DataError("the response is constant, or too large, and cannot be scaled")
    return values[:, 0], SvmScaling(float(centres[0]), float(spreads[0]))


def unscaled(values: Floats, scaling: SvmScaling | None) -> Floats:
    return values if scaling is None else values * scaling.scaled_scale + scaling.scaled_center


def named_weights(class_weights: Any, levels: Levels) -> tuple[list[int], list[float]]:
    """The codes of the levels that ``class_weights`` names, and their weights, in its order."""
    labelled = labelled_values(class_weights, levels.labels)
    if labelled is None and isinstance(class_weights, pd.Series):  # it may name only 0, 1, ...
        labelled = labelled_values(class_weights.to_dict(), levels.labels)
    if labelled is None:
        raise ArgumentError("'class_weights' must be a dict from levels to weights")
    by_label = dict(zip(*labelled))
    if len(by_label) < len(labelled[0]):
        raise ArgumentError("'class_weights' names a level twice")
    for name in by_label:
        if name not in levels.labels:
            raise ArgumentError(f"'class_weights' names {name!r}, which is not a level")
    # R's solver cannot finish with a weight of zero.
    weights = [number(weight, "class_weights", above=0) for weight in by_label.values()]
    return list(map(levels.labels.index, by_label)), weights


def _from_formula(formula: str, data: Any, subset: Any, na_action: NaAction | None) -> Inputs:
    frame = build_frame(formula, data, subset=subset, na_action=na_action, needs_response=False)
    if isinstance(frame.response, Block):
        raise DataError("the response must be a vector or a factor")
    design = design_matrix(frame, intercept=False)
    whole = frame.response_is_integer
    return Inputs(
        design.values, frame.response, frame.rows, design.names, design.spec, whole, frame.memo
    )


def _from_matrix(x: Any, y: Any, subset: Any, action: str, name: str) -> Inputs:
    if not isinstance(x, Table) or subset is not None:
        return _read_matrix(x, y, subset, action, name)
    key = ("svm inputs", id(y), action)
    if key not in x.memo:
        x.memo[key] = _read_matrix(x, y, None, action, name), y  # which keeps its id taken
    return x.memo[key][0]


def _read_matrix(x: Any, y: Any, subset: Any, action: str, name: str) -> Inputs:
    matrix = Matrix(_canonical(x, name)) if is_sparse(x) else numeric_matrix(x, name)
    values, count = matrix.values, matrix.values.shape[0]
    variables: dict[str, Any] = {} if y is None else {"y": as_column(y, "y")}
    if y is not None and len(variables["y"]) != count:
        raise DataError(f"'x' has {count} rows, but 'y' has {len(variables['y'])} values")
    selected = None if subset is None else positions(subset, count, "subset")
    if selected is not None:
        values, variables = values[selected], {key: v[selected] for key, v in variables.items()}
    if is_sparse(values):
        dropped = handle_missing(variables, "na.fail", None)[1]
    elif not any(np.count_nonzero(is_na(each)) for each in (values, *variables.values())):
        dropped = None
    else:
        filled, dropped = handle_missing(variables | {name: Block(values)}, action, None)
        variables = dict(filled)
        values = variables.pop(name).values
    if dropped is not None:
        values, variables = values[~dropped], {key: v[~dropped] for key, v in variables.items()}
    index = pd.RangeIndex(count) if matrix.index is None else matrix.index
    rows = _rows(index, selected, dropped, action)
    return Inputs(values, variables.get("y"), rows, matrix.names, None, holds_integers(y))


def _rows(index: pd.Index, selected: Any, dropped: Bools | None, action: str) -> Rows:
    omitted = np.empty(0, np.int64) if dropped is None else np.flatnonzero(dropped)
    return Rows(index, selected, omitted, pads=action == "na.exclude")


def _canonical(x: Any, name: str) -> Points:
    """A CSR copy whose structure has been checked, since the kernels trust it."""
    from scipy.sparse import csr_matrix

    if x.ndim != 2 or x.dtype.kind not in "biuf" or x.shape[1] >= 2**31:
        raise DataError(f"a sparse '{name}' must be a matrix of numbers with under 2^31 columns")
    rows = csr_matrix(x, dtype=np.float64, copy=True)
    rows.check_format()
    rows.sum_duplicates()
    return rows


def _complete_rows(table: Table, design: DesignSpec, action: str) -> Rows | None:
    """The rows that the NA action keeps of a whole table; None if it drops none."""
    used = set(design.terms.names[design.terms.has_response :])
    variables: dict[str, Value] = {
        name: variable_in(table, name)
        if name in used
        else np.where(table.missing(position), np.nan, 0.0)
        for position, name in enumerate(table.names)
    }
    dropped = handle_missing(variables, action, None)[1]
    return None if dropped is None else _rows(table.index, None, dropped, action)


def _check_points(x: Points, name: str, columns: tuple[str, ...] | None) -> None:
    check_finite(x.data if is_sparse(x) else x, name, columns)


def _columns_to_scale(inputs: Inputs, scale: Any, name: str) -> Bools:
    width, design = inputs.x.shape[1], inputs.design
    flags = [flag(item, name) for item in (scale if np.iterable(scale) else [scale])]
    if is_sparse(inputs.x) or not any(flags):
        return np.zeros(width, bool)
    if design is None:
        if len(flags) not in (1, width):
            raise ArgumentError(f"'{name}' must have length 1 or {width}, not {len(flags)}")
        return np.full(width, flags)
    labels, factors = design.terms.labels, design.contrasts or {}
    if len(flags) == width != len(labels) and not all(flags):
        warn(
            f"as in R, with a formula '{name}' is read by term and not by column; "
            f"give it one value for each of the {len(labels)} terms",
            RDefectWarning,
        )
    flags += [True] * len(labels)
    # Only a main effect is known for a factor, and not one whose name needs backticks.
    by_term = [wanted and term not in factors for term, wanted in zip(labels, flags)]
    return np.array(by_term)[design.assign - 1]


def _scaled(inputs: Inputs, wanted: Bools) -> tuple[Points, Columns, list[Any]]:
    x, names = inputs.x, inputs.names
    _check_points(x, "x" if inputs.design is None else "data", names)
    plain = Columns(inputs.design, names, np.zeros_like(wanted), np.empty(0), np.empty(0))
    if not wanted.any():
        return x, plain, []
    if len(x) < 2:
        raise DataError("a single row cannot be scaled")
    suspects = np.flatnonzero(wanted & (x[0] == x[-1]))
    constant = suspects[(x[:, suspects] == x[0, suspects]).all(axis=0)].tolist()
    if constant:
        return x, plain, [names[column] if names else column + 1 for column in constant]
    values, centres, spreads = standardise(x if wanted.all() else x.compress(wanted, axis=1))
    if not ((spreads > 0) & (spreads < np.inf)).all():
        raise DataError("a column's values are too large or too small to be scaled")
    columns = Columns(inputs.design, names, wanted, centres, spreads)
    return values if wanted.all() else columns.apply(x), columns, []
