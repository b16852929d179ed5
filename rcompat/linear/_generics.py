"""R's generics for linear models. Each calls the model's method of the same name."""

from typing import Any

import pandas as pd

from ..base._call import Model, r_function
from ..base._generics import _method
from ..base._types import Floats
from ._single_terms import Scope


@r_function("stats::add1")
def add1(object: Model, scope: Scope, *args: Any, **kwargs: Any) -> pd.DataFrame:
    """R's ``add1``: the fit with each further term in turn.

    Parameters
    ----------
    object : Lm, Glm or Multinom
        A fitted model.
    scope : str, model or sequence of str
        A larger formula, in which ``.`` stands for the fit's terms, or the labels of terms.
    *args, **kwargs
        Those of the model's own method, such as ``test`` and ``k``.

    Returns
    -------
    DataFrame
        A row for the fit, and one for each term.
    """
    return _method(object, "add1")(scope, *args, **kwargs)


@r_function("stats::extractAIC")
def extractAIC(fit: Model, scale: float = 0, k: float = 2) -> Floats:
    """R's ``extractAIC``: the criterion that `step` minimises.

    Parameters
    ----------
    fit : Lm, Glm or Multinom
        A fitted model.
    scale : float
        For an lm, a known error variance, which makes the criterion Mallows' Cp.
    k : float
        The penalty for each parameter.

    Returns
    -------
    ndarray
        The number of parameters, and the criterion. An lm's differs from `AIC` by a constant.
    """
    return _method(fit, "extractAIC")(scale, k)


@r_function("stats::hatvalues")
def hatvalues(model: Model) -> pd.Series:
    """R's ``hatvalues``: each row's leverage.

    Parameters
    ----------
    model : Lm or Glm
        A fitted model.

    Returns
    -------
    Series
        For the rows that have weight.
    """
    return _method(model, "hatvalues")()


@r_function("stats::rstandard")
def rstandard(model: Model, **kwargs: Any) -> pd.Series:
    """R's ``rstandard``: residuals divided by their standard errors.

    Parameters
    ----------
    model : Lm or Glm
        A fitted model.
    **kwargs
        Those of the model's own method, such as ``type``.

    Returns
    -------
    Series
        For the rows that have weight; NaN where the leverage is 1.
    """
    return _method(model, "rstandard")(**kwargs)


@r_function("stats::rstudent")
def rstudent(model: Model) -> pd.Series:
    """R's ``rstudent``: each residual on the scale of a fit without its row.

    Parameters
    ----------
    model : Lm or Glm
        A fitted model.

    Returns
    -------
    Series
        For the rows that have weight; NaN where the leverage is 1.
    """
    return _method(model, "rstudent")()


@r_function("stats::cooks.distance")
def cooks_distance(model: Model) -> pd.Series:
    """R's ``cooks.distance``: how far the coefficients move without each row.

    Parameters
    ----------
    model : Lm or Glm
        A fitted model.

    Returns
    -------
    Series
        For the rows that have weight; NaN where the leverage is 1.
    """
    return _method(model, "cooks_distance")()
