"""``glm`` and ``glm_fit``: arguments and their checks."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ...base._arguments import check_size, flag, numeric_vector
from ...base._call import r_function
from ...base._columns import Factor, as_column, index_of
from ...base._errors import DataError, warn
from ...base._table import numeric_matrix
from ...base._types import Floats
from ...formula import NaAction, Rows, all_rows, build_frame, design_matrix
from ...linear import formula_source
from ._control import GlmControl, as_control, chosen_control
from ._family import FamilyLike, as_family, gaussian
from ._model import Glm
from ._response import prepare_response, prior_weights, response_of
from ._scoring import Problem


@r_function("stats::glm")
def glm(
    formula: str,
    family: FamilyLike = gaussian,
    data: Any = None,
    weights: Any = None,
    subset: Any = None,
    na_action: NaAction | None = None,
    start: Any = None,
    etastart: Any = None,
    mustart: Any = None,
    offset: Any = None,
    control: GlmControl | Mapping[str, Any] | None = None,
    model: bool = True,
    method: str = "glm.fit",
    x: bool = False,
    y: bool = True,
    singular_ok: bool = True,
    contrasts: Mapping[str, Any] | None = None,
    *,
    epsilon: float | None = None,
    maxit: int | None = None,
    trace: bool | None = None,
) -> Glm:
    """R's ``stats::glm``: a generalised linear model, fitted by Fisher scoring.

    Parameters
    ----------
    formula : str
        A binomial response is a proportion, ``cbind(hits, misses)``, or a factor, text or boolean
        column whose first level means failure.
    family : str, function or GlmFamily
        ``"binomial"``, ``binomial`` or ``binomial(link="probit")``, for example.
    data : DataFrame or dict
        The formula's variables.
    weights : vector or str, optional
        Prior weights, or an R expression for them.
    subset : vector or str, optional
        The rows to use: booleans, positions from 1, or an R expression.
    na_action : str or function, optional
        What to do with incomplete rows; by default they are dropped.
    start : vector, optional
        Starting values of the coefficients.
    etastart, mustart : vector or str, optional
        Starting values of the linear predictor, or of the means.
    offset : vector or str, optional
        A known part of the linear predictor. Only an expression applies to new data.
    control : GlmControl or dict, optional
        See `glm_control`.
    model, x, y : bool
        Whether the fit has the model frame, the model matrix and the response as fields.
    method : str
        Must be "glm.fit".
    singular_ok : bool
        With False, aliased columns are an error.
    contrasts : dict, optional
        For a factor, a contrast's name, function or matrix.
    epsilon, maxit, trace : optional
        Passed to `glm_control`, in place of ``control``.

    Returns
    -------
    Glm
        The fitted model.
    """
    chosen_family = as_family(family)
    check_method(method)
    settings = chosen_control(control, epsilon=epsilon, maxit=maxit, trace=trace)
    frame = build_frame(
        formula,
        data,
        subset=subset,
        weights=weights,
        offset=offset,
        na_action=na_action,
        drop_unused_levels=True,
        extras={"etastart": etastart, "mustart": mustart},
    )
    check_rows(len(frame))
    design = design_matrix(frame, contrasts=contrasts, order="F")
    n = len(frame)
    problem = Problem(
        design.values.T,
        design.names,
        response_of(chosen_family, frame),
        _offset(frame.offset, n),
        chosen_family,
        settings,
    )
    starts = start, frame.extras.get("etastart"), frame.extras.get("mustart")
    fit = _fit(problem, starts, frame.rows, frame.terms.intercept, frame.offset, singular_ok)
    if frame.offset is not None and frame.terms.intercept:
        fit._fitted_null_deviance = _deviance_of_intercept(problem, fit._solution.mu)
    fit._source = formula_source(frame, design, offset, model, x, y)
    return fit


@r_function("stats::glm.fit")
def glm_fit(
    x: Any,
    y: Any,
    weights: Any = None,
    start: Any = None,
    etastart: Any = None,
    mustart: Any = None,
    offset: Any = None,
    family: FamilyLike = gaussian,
    control: GlmControl | Mapping[str, Any] | None = None,
    intercept: bool = True,
    singular_ok: bool = True,
) -> Glm:
    """R's ``stats::glm.fit``: `glm` for a numeric model matrix.

    Parameters
    ----------
    x : matrix or DataFrame of shape (n, p)
        The model matrix. No column is added to it.
    y : vector, or matrix of shape (n, 2)
        The response.
    weights, etastart, mustart, offset : vector of length n, optional
        As for `glm`.
    start : vector, optional
        Starting values of the coefficients.
    family : str, function or GlmFamily
        ``"binomial"``, ``binomial`` or ``binomial(link="probit")``, for example.
    control : GlmControl or dict, optional
        See `glm_control`.
    intercept : bool
        Whether the null model has an intercept.
    singular_ok : bool
        With False, aliased columns are an error.

    Returns
    -------
    Glm
        The fitted model, which has no terms.
    """
    chosen_family, matrix = as_family(family), numeric_matrix(x)
    n, p = matrix.values.shape
    check_rows(n)
    is_matrix = np.ndim(y) == 2 and np.shape(y)[1] > 1
    response: Floats | Factor = numeric_matrix(y, "y").values if is_matrix else as_column(y, "y")
    if len(response) != n:
        raise DataError(f"'y' has {len(response)} values, but 'x' has {n} rows")
    problem = Problem(
        np.ascontiguousarray(matrix.values.T),
        matrix.names or tuple(f"x{column + 1}" for column in range(p)),
        prepare_response(chosen_family, response, prior_weights(weights, n)),
        _offset(offset, n),
        chosen_family,
        as_control(control),
    )
    indexes = (index for index in (matrix.index, index_of(y)) if index is not None)
    rows = all_rows(next(indexes, pd.RangeIndex(n)))
    starts = start, etastart, mustart
    return _fit(problem, starts, rows, flag(intercept, "intercept"), offset, singular_ok)


def check_method(method: Any) -> None:
    if method not in ("glm.fit", "glm_fit", glm_fit):
        raise NotImplementedError("'method' must be 'glm.fit'; model_frame gives the model frame")


def check_rows(n: int) -> None:
    if n == 0:
        raise DataError("there are no complete rows to fit")


def _offset(offset: Any, n: int) -> Floats:
    return np.zeros(n) if offset is None else numeric_vector(offset, "offset", length=n)


def checked_starts(problem: Problem, starts: tuple[Any, ...]) -> list[Floats | None]:
    """``start``, ``etastart`` and ``mustart``, for a problem that is not too large."""
    p, n = problem.columns.shape
    check_size("the cross products of the model matrix", p, min(p, n))
    return [
        None if value is None else numeric_vector(value, name, length=length)
        for value, name, length in zip(starts, ("start", "etastart", "mustart"), (p, n, n))
    ]


def _fit(
    problem: Problem,
    starts: tuple[Any, Any, Any],
    rows: Rows,
    intercept: bool,
    given_offset: Any,
    singular_ok: bool,
) -> Glm:
    checked, response = checked_starts(problem, starts), problem.response
    return Glm(
        problem.family,
        problem.control,
        tuple(problem.names),
        problem.columns,
        response.y,
        response.prior,
        response.trials,
        None if given_offset is None else problem.offset,
        intercept,
        replace(problem, allows_aliasing=flag(singular_ok, "singular_ok")).solve(*checked),
        rows,
    )


def _deviance_of_intercept(problem: Problem, means: Floats) -> float:
    """Beside an offset, the intercept has no closed form, so the null model is fitted too."""
    solution = problem.with_columns(np.arange(1)).solve(mustart=means)
    if not solution.converged:
        warn("fitting to calculate the null deviance did not converge -- increase 'maxit'?")
    return solution.deviance
