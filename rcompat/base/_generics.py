"""R's generic functions. Each calls the model's method of the same name."""

from collections.abc import Callable
from typing import Any


def _method(model: Any, name: str) -> Callable[..., Any]:
    # Where R has a field of a generic's name (`residuals`), the field keeps the name. The generic
    # then calls `_<name>_method` or, if there is none, gives the field.
    for candidate in (f"_{name}_method", name):
        if callable(getattr(type(model), candidate, None)):
            return getattr(model, candidate)
    if hasattr(type(model), "_storage_tag") and hasattr(model, name):
        return lambda: getattr(model, name)
    raise TypeError(f"{name}() does not apply to {type(model).__name__}")


def predict(object: Any, *args: Any, **kwargs: Any) -> Any:
    """R's ``predict``: predictions for new data, or for the training rows."""
    return _method(object, "predict")(*args, **kwargs)


def summary(object: Any, *args: Any, **kwargs: Any) -> Any:
    """R's ``summary``: an object whose ``str`` is R's text."""
    return _method(object, "summary")(*args, **kwargs)


def coef(object: Any, *args: Any, **kwargs: Any) -> Any:
    """R's ``coef``: the coefficients."""
    return _method(object, "coef")(*args, **kwargs)


def fitted(object: Any, *args: Any, **kwargs: Any) -> Any:
    """R's ``fitted``: the fitted values."""
    return _method(object, "fitted")(*args, **kwargs)


def residuals(object: Any, *args: Any, **kwargs: Any) -> Any:
    """R's ``residuals``: the residuals."""
    return _method(object, "residuals")(*args, **kwargs)


def plot(object: Any, *args: Any, **kwargs: Any) -> Any:
    """R's ``plot``: draws with Matplotlib; takes ``ax=`` and returns it."""
    return _method(object, "plot")(*args, **kwargs)


def prune(object: Any, *args: Any, **kwargs: Any) -> Any:
    """R's ``prune``: a smaller tree or trees."""
    return _method(object, "prune")(*args, **kwargs)


def vcov(object: Any, *args: Any, **kwargs: Any) -> Any:
    """R's ``vcov``: the covariance matrix of the coefficients."""
    return _method(object, "vcov")(*args, **kwargs)


def confint(object: Any, *args: Any, **kwargs: Any) -> Any:
    """R's ``confint``: confidence intervals (by profiling, for glm)."""
    return _method(object, "confint")(*args, **kwargs)


def confint_default(object: Any, *args: Any, **kwargs: Any) -> Any:
    """R's ``confint.default``: Wald confidence intervals."""
    return _method(object, "confint_default")(*args, **kwargs)


def anova(object: Any, *args: Any, **kwargs: Any) -> Any:
    """R's ``anova``: an analysis of deviance."""
    return _method(object, "anova")(*args, **kwargs)


def drop1(object: Any, *args: Any, **kwargs: Any) -> Any:
    """R's ``drop1``: the effect of dropping each term."""
    return _method(object, "drop1")(*args, **kwargs)


def AIC(object: Any, *args: Any, **kwargs: Any) -> Any:
    """R's ``AIC``: Akaike's information criterion."""
    return _method(object, "AIC")(*args, **kwargs)


def BIC(object: Any, *args: Any, **kwargs: Any) -> Any:
    """R's ``BIC``: Schwarz's information criterion."""
    return _method(object, "BIC")(*args, **kwargs)


def logLik(object: Any, *args: Any, **kwargs: Any) -> Any:
    """R's ``logLik``: the log-likelihood."""
    return _method(object, "logLik")(*args, **kwargs)


def deviance(object: Any, *args: Any, **kwargs: Any) -> Any:
    """R's ``deviance``: the deviance."""
    return _method(object, "deviance")(*args, **kwargs)


def nobs(object: Any, *args: Any, **kwargs: Any) -> Any:
    """R's ``nobs``: the number of observations used."""
    return _method(object, "nobs")(*args, **kwargs)


def tidy(object: Any, *args: Any, **kwargs: Any) -> Any:
    """broom's ``tidy``: a DataFrame with a row for each coefficient."""
    return _method(object, "tidy")(*args, **kwargs)


def glance(object: Any, *args: Any, **kwargs: Any) -> Any:
    """broom's ``glance``: a DataFrame of one row that sums up the fit."""
    return _method(object, "glance")(*args, **kwargs)
