"""R's generic functions. Each calls the model's method of the same name, and has its type."""

from collections.abc import Callable
from typing import Any, overload

import pandas as pd

from . import _methods as has
from ._methods import Arguments, Result
from ._observing import observed_method


def _method(model: Any, name: str) -> Callable[..., Any]:
    return observed_method(model, name, _own_method(model, name))


def _own_method(model: Any, name: str) -> Callable[..., Any]:
    # Where R has a field of a generic's name (`residuals`), the field keeps the name. The generic
    # then calls `_<name>_method` or, if there is none, gives the field.
    for candidate in (f"_{name}_method", name):
        if callable(getattr(type(model), candidate, None)):
            return getattr(model, candidate)
    if hasattr(type(model), "_storage_tag") and hasattr(model, name):

        def field() -> Any:
            return getattr(model, name)

        field.__qualname__ = name  # for the message about a surplus argument
        return field
    raise TypeError(f"{name}() does not apply to {type(model).__name__}")


@overload
def predict(
    object: has.Predicts[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs
) -> Result: ...
@overload
def predict(object: object, *args: Any, **kwargs: Any) -> Any: ...
def predict(object: Any, *args: Any, **kwargs: Any) -> Any:
    """R's ``predict``.

    Parameters
    ----------
    object
        A fitted model.
    *args, **kwargs
        ``newdata``, by default the training rows, and the arguments of the model's own ``predict``,
        such as ``type``.

    Returns
    -------
    The predictions, under the index of ``newdata``.
    """
    return _method(object, "predict")(*args, **kwargs)


@overload
def summary(
    object: has.Summarises[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs
) -> Result: ...
@overload
def summary(object: object, *args: Any, **kwargs: Any) -> Any: ...
def summary(object: Any, *args: Any, **kwargs: Any) -> Any:
    """R's ``summary``.

    Parameters
    ----------
    object
        A fitted model.
    *args, **kwargs
        Those of the model's own method.

    Returns
    -------
    An object with R's fields, whose ``str`` is R's text.
    """
    return _method(object, "summary")(*args, **kwargs)


@overload
def coef(object: has.GivesCoef[Result], *args: Any, **kwargs: Any) -> Result: ...
@overload
def coef(object: has.HoldsCoef[Result]) -> Result: ...
def coef(object: Any, *args: Any, **kwargs: Any) -> Any:
    """R's ``coef``.

    Parameters
    ----------
    object
        A fitted model.
    *args, **kwargs
        Those of the model's own method.

    Returns
    -------
    The coefficients, under R's names.
    """
    return _method(object, "coef")(*args, **kwargs)


@overload
def fitted(object: has.ComputesFitted[Result], *args: Any, **kwargs: Any) -> Result: ...
@overload
def fitted(object: has.GivesFitted[Result], *args: Any, **kwargs: Any) -> Result: ...
@overload
def fitted(object: has.HoldsFitted[Result]) -> Result: ...
def fitted(object: Any, *args: Any, **kwargs: Any) -> Any:
    """R's ``fitted``.

    Parameters
    ----------
    object
        A fitted model.

    Returns
    -------
    The fitted values of the training rows.
    """
    return _method(object, "fitted")(*args, **kwargs)


@overload
def residuals(object: has.ComputesResiduals[Result], *args: Any, **kwargs: Any) -> Result: ...
@overload
def residuals(object: has.GivesResiduals[Result], *args: Any, **kwargs: Any) -> Result: ...
@overload
def residuals(object: has.HoldsResiduals[Result]) -> Result: ...
def residuals(object: Any, *args: Any, **kwargs: Any) -> Any:
    """R's ``residuals``.

    Parameters
    ----------
    object
        A fitted model.
    *args, **kwargs
        Those of the model's own method, such as ``type``.

    Returns
    -------
    The residuals of the training rows. For a glm they differ from the field ``residuals``, as in R.
    """
    return _method(object, "residuals")(*args, **kwargs)


def plot(object: has.Plots[Result] | has.PlotsTable[Result], *args: Any, **kwargs: Any) -> Result:
    """R's ``plot``, drawn with Matplotlib.

    Parameters
    ----------
    object
        A fitted model.
    *args, **kwargs
        Those of the model's own method: R's graphical arguments, and ``ax`` to draw on.

    Returns
    -------
    The axes that were drawn on.
    """
    return _method(object, "plot")(*args, **kwargs)


def prune(object: has.Prunes[Result], *args: Any, **kwargs: Any) -> Result:
    """R's ``prune``.

    Parameters
    ----------
    object
        A fitted model.
    *args, **kwargs
        ``cp``, the complexity at which to cut.

    Returns
    -------
    A model of the same class, with smaller trees.
    """
    return _method(object, "prune")(*args, **kwargs)


def vcov(object: has.GivesVcov[Result], *args: Any, **kwargs: Any) -> Result:
    """R's ``vcov``.

    Parameters
    ----------
    object
        A fitted model.
    *args, **kwargs
        Those of the model's own method.

    Returns
    -------
    The covariance matrix of the coefficients.
    """
    return _method(object, "vcov")(*args, **kwargs)


def confint(object: has.GivesConfint[Result], *args: Any, **kwargs: Any) -> Result:
    """R's ``confint``, which for a glm profiles the likelihood.

    Parameters
    ----------
    object
        A fitted model.
    *args, **kwargs
        ``parm``, the coefficients, and ``level``.

    Returns
    -------
    The lower and upper limit of each coefficient.
    """
    return _method(object, "confint")(*args, **kwargs)


def confint_default(object: has.GivesWaldLimits[Result], *args: Any, **kwargs: Any) -> Result:
    """R's ``confint.default``: Wald's intervals.

    Parameters
    ----------
    object
        A fitted model.
    *args, **kwargs
        ``parm``, the coefficients, and ``level``.

    Returns
    -------
    The lower and upper limit of each coefficient.
    """
    return _method(object, "confint_default")(*args, **kwargs)


def anova(object: has.GivesAnova[Result], *args: Any, **kwargs: Any) -> Result:
    """R's ``anova``.

    Parameters
    ----------
    object
        A fitted model.
    *args, **kwargs
        Further models to compare it with, and ``test``.

    Returns
    -------
    The table, which prints as R's does.
    """
    return _method(object, "anova")(*args, **kwargs)


def drop1(object: has.DropsTerms[Result], *args: Any, **kwargs: Any) -> Result:
    """R's ``drop1``.

    Parameters
    ----------
    object
        A fitted model.
    *args, **kwargs
        ``scope``, the terms to try, and the other arguments of the model's own method.

    Returns
    -------
    A table of the fit without each term in turn.
    """
    return _method(object, "drop1")(*args, **kwargs)


@overload
def AIC(object: object, *, k: float = 2) -> float: ...
@overload
def AIC(object: object, other: object, /, *others: object, k: float = 2) -> pd.DataFrame: ...
def AIC(object: Any, *args: Any, **kwargs: Any) -> Any:
    """R's ``AIC``: Akaike's information criterion.

    Parameters
    ----------
    object
        A fitted model.
    *args, **kwargs
        Further models, and ``k``, the penalty for each parameter.

    Returns
    -------
    A number, or a table with a row for each of several models.
    """
    return _method(object, "AIC")(*args, **kwargs)


@overload
def BIC(object: object) -> float: ...
@overload
def BIC(object: object, other: object, /, *others: object) -> pd.DataFrame: ...
def BIC(object: Any, *args: Any, **kwargs: Any) -> Any:
    """R's ``BIC``: Schwarz's information criterion.

    Parameters
    ----------
    object
        A fitted model.
    *args, **kwargs
        Further models.

    Returns
    -------
    A number, or a table with a row for each of several models.
    """
    return _method(object, "BIC")(*args, **kwargs)


def logLik(object: has.GivesLogLik[Result], *args: Any, **kwargs: Any) -> Result:
    """R's ``logLik``.

    Parameters
    ----------
    object
        A fitted model.

    Returns
    -------
    The log-likelihood, with its degrees of freedom.
    """
    return _method(object, "logLik")(*args, **kwargs)


def deviance(object: object, *args: Any, **kwargs: Any) -> float:
    """R's ``deviance``.

    Parameters
    ----------
    object
        A fitted model.

    Returns
    -------
    The residual deviance.
    """
    return _method(object, "deviance")(*args, **kwargs)


def nobs(object: has.GivesNobs[Result], *args: Any, **kwargs: Any) -> Result:
    """R's ``nobs``.

    Parameters
    ----------
    object
        A fitted model.

    Returns
    -------
    The number of observations that were used.
    """
    return _method(object, "nobs")(*args, **kwargs)


def tidy(object: has.Tidies[Result], *args: Any, **kwargs: Any) -> Result:
    """broom's ``tidy``.

    Parameters
    ----------
    object
        A fitted model.
    *args, **kwargs
        Those of the model's own method, such as ``conf_int`` and ``exponentiate``.

    Returns
    -------
    A DataFrame with a row for each coefficient.
    """
    return _method(object, "tidy")(*args, **kwargs)


def glance(object: has.Glances[Result], *args: Any, **kwargs: Any) -> Result:
    """broom's ``glance``.

    Parameters
    ----------
    object
        A fitted model.

    Returns
    -------
    A DataFrame of one row that sums up the fit.
    """
    return _method(object, "glance")(*args, **kwargs)
