"""``lm``: its arguments, and the least-squares fit."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ...base._arguments import check_finite, check_size, flag, number
from ...base._call import r_function
from ...base._errors import DataError, FitError, warn
from ...base._types import Floats, Ints
from ...formula import Design, NaAction, build_frame, design_matrix
from ...linear import Solver, condensed, decompose_condensed, formula_source, linear_predictor
from ._model import Lm
from ._response import numeric_parts

_USUAL_TOLERANCE = 1e-7
#: Residuals below this share of the response may be the solution's own rounding error.
_NEARLY_EXACT = 1e-9


@r_function("stats::lm")
def lm(
    formula: str,
    data: Any = None,
    subset: Any = None,
    weights: Any = None,
    na_action: NaAction | None = None,
    method: str = "qr",
    model: bool = True,
    x: bool = False,
    y: bool = False,
    qr: bool = True,
    singular_ok: bool = True,
    contrasts: Mapping[str, Any] | None = None,
    offset: Any = None,
    *,
    tol: float = _USUAL_TOLERANCE,
) -> Lm:
    """R's ``stats::lm``: a linear model, fitted by weighted least squares.

    Parameters
    ----------
    formula : str
        The response is a numeric or boolean column.
    data : DataFrame or dict
        The formula's variables.
    subset : vector or str, optional
        The rows to use: booleans, positions from 1, or an R expression.
    weights : vector or str, optional
        Each row's precision, or an R expression for it.
    na_action : str or function, optional
        What to do with incomplete rows; by default they are dropped.
    method : str
        Must be "qr".
    model, x, y, qr : bool
        Whether the fit has the model frame, the model matrix, the response and the decomposition
        as fields.
    singular_ok : bool
        With False, aliased columns are an error.
    contrasts : dict, optional
        For a factor, a contrast's name, function or matrix.
    offset : vector or str, optional
        A known part of the prediction. Only an expression applies to new data.
    tol : float
        A column is aliased if those before it leave less than this share of its length.

    Returns
    -------
    Lm
        The fitted model.
    """
    if method == "model.frame":
        raise NotImplementedError("'method' must be 'qr'; model_frame gives the model frame")
    if method != "qr":
        warn(f"method = '{method}' is not supported. Using 'qr'")
    tol = number(tol, "tol", minimum=0)
    frame = build_frame(
        formula,
        data,
        subset=subset,
        weights=weights,
        offset=offset,
        na_action=na_action,
        drop_unused_levels=True,
    )
    response, precisions, target = numeric_parts(frame)
    design = design_matrix(frame, contrasts=contrasts, order="F")
    columns = design.values.T
    check_size("the cross products of the model matrix", len(columns), min(columns.shape))
    estimates, pivot, rank, residuals = _least_squares(design, precisions, target, tol)
    if rank < len(pivot) and not flag(singular_ok, "singular_ok"):
        raise FitError(f"singular fit encountered: '{design.names[pivot[rank]]}' is aliased")
    estimates[pivot[rank:]] = np.nan
    return Lm(
        _names=design.names,
        _columns=columns,
        _y=response,
        _weights=frame.weights,
        _offset=frame.offset,
        _coefficients=estimates,
        _order=pivot,
        _rank=rank,
        _residuals=residuals,
        _rows=frame.rows,
        _source=formula_source(frame, design, offset, model, x, y),
        _tolerance=tol,
        _shows_qr=flag(qr, "qr"),
    )


def _least_squares(
    design: Design, weights: Floats, target: Floats, tolerance: float
) -> tuple[Floats, Ints, int, Floats]:
    """The coefficients (0 where aliased), the pivot, the rank and the residuals."""
    columns = design.values.T
    p = len(columns)

    def solve(values: Floats) -> tuple[Floats, Ints, int]:
        solver = Solver(columns, design.names, tolerance)
        if tolerance <= _USUAL_TOLERANCE:
            if (solution := solver.by_normal_equations(weights, values)) is not None:
                return solution, solver.pivot, p
        rows = condensed(columns, weights, values)
        if not np.isfinite(rows).all():
            check_finite(design.values, "x", design.names)
            raise DataError("the data is too large: its sums of squares overflow")
        qr = decompose_condensed(rows, tolerance, solver.pivot, p)
        return qr.solution(), qr.pivot, qr.rank

    estimates, pivot, rank = solve(target)
    residuals = linear_predictor(columns, -estimates, target)
    if rank == np.count_nonzero(weights):
        residuals[weights > 0] = 0.0
    elif np.abs(residuals).max() < _NEARLY_EXACT * np.abs(target).max():
        estimates += solve(residuals)[0]
        residuals = linear_predictor(columns, -estimates, target)
    return estimates, pivot, rank, residuals
