"""R's ``lda``: its arguments and checks."""

from typing import Any, cast

import numpy as np
import pandas as pd

from ...base._arguments import check_finite, flag, formula_method, match_option, number, positions
from ...base._call import r_function
from ...base._columns import Factor, as_column, as_factor
from ...base._errors import ArgumentError, DataError, warn
from ...base._table import Matrix, as_table, is_table, numeric_matrix
from ...formula import (
    Block,
    NaAction,
    Rows,
    build_frame,
    design_matrix,
    handle_missing,
    na_action_name,
)
from ._estimate import discriminants, within_groups
from ._model import LDAModel, LDAPrediction, checked_prior, most_probable
from ._posterior import leave_one_out, normalised


@r_function("MASS::lda")
def lda(
    x: Any = None,
    grouping: Any = None,
    prior: Any = None,
    tol: float = 1e-4,
    method: str = "moment",
    CV: bool = False,
    nu: float = 5,
    *,
    formula: str | None = None,
    data: Any = None,
    subset: Any = None,
    na_action: NaAction | None = None,
) -> Any:
    """Linear discriminant analysis: R's ``MASS::lda``.

    Call it as ``lda(formula, data)`` or ``lda(x, grouping)``. ``prior`` follows the order of the
    levels, or is a dict, and defaults to the groups' shares. ``method`` is "moment", "mle" or "t",
    the last with ``nu`` degrees of freedom. Gives an `LDAModel` or, with ``CV=True``, an
    `LDAPrediction` of each row from all the others.
    """
    method = match_option(method, ("moment", "mle", "mve", "t"), "method")
    tol, CV = number(tol, "tol", minimum=0), flag(CV, "CV")
    if CV and method in ("mve", "t"):
        raise ArgumentError(f"cannot use leave-one-out CV with method '{method}'")
    if method == "mve":
        raise NotImplementedError("lda's method 'mve' is not built; 't' is also robust")
    if method == "t":
        nu = number(nu, "nu", above=2)

    if given := formula_method(x, grouping, formula, data):
        frame = build_frame(*given, subset=subset, na_action=na_action)
        design = design_matrix(frame, intercept_column=False)
        matrix, spec = Matrix(design.values, design.names), design.spec
        classes, rows = frame.response_factor(), frame.rows
    else:
        matrix, classes, rows = _selected(_data_matrix(x), grouping, subset, na_action)
        spec = None
    _check_data(matrix, classes)

    groups, counts = classes, classes.counts()
    prior = counts / len(classes) if prior is None else checked_prior(prior, classes.levels.labels)
    if not counts.all():
        empty = [label for label, count in zip(classes.levels.labels, counts) if not count]
        warn(f"groups {' '.join(empty)} are empty" if empty[1:] else f"group {empty[0]} is empty")
        groups, prior, counts = classes.drop_unused(), prior[counts > 0], counts[counts > 0]

    values, names = matrix.values, matrix.names
    within = within_groups(values, groups.codes, counts, names, method, nu, tol)
    if CV:
        freedom = len(groups) - (len(counts) if method == "moment" else 0)
        scores, centres = values @ within.sphering, within.means @ within.sphering
        with np.errstate(all="ignore"):
            densities = leave_one_out(scores, centres, prior, groups.codes, counts, freedom)
            posterior = normalised(densities)
        chosen = most_probable(densities, groups.levels, classes.levels)
        return LDAPrediction(chosen, groups.levels.labels, posterior, None, rows.index)

    scaling, ratios = discriminants(within, prior, len(groups), method, tol)
    return LDAModel(
        svd=ratios,
        N=len(groups),
        _levels=classes.levels,
        _groups=groups.levels,
        _names=names,
        _prior=prior,
        _counts=counts,
        _means=within.means,
        _scaling=scaling,
        _spec=spec,
        _rows=rows,
        _x=values,
        _grouping=groups.codes,
    )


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
