"""The log-likelihood as R presents it, and the information criteria made from it."""

from collections.abc import Callable, Sequence
from typing import Any

import pandas as pd

from ..base._errors import ArgumentError, warn


class LogLik(float):
    """R's ``logLik``: a log-likelihood, which is a number like any other.

    Parameters
    ----------
    value : float
        The log-likelihood.
    df : int
        The number of estimated parameters.
    nobs : int
        The number of observations, for ``BIC``.
    """

    __module__ = "rcompat"
    df: int
    nobs: int

    def __new__(cls, value: float, df: int = 0, nobs: int = 0) -> "LogLik":
        self = super().__new__(cls, value)
        self.df, self.nobs = df, nobs
        return self

    def __repr__(self) -> str:
        from ..base.text import format_number

        return f"'log Lik.' {format_number(float(self))} (df={self.df})"


def criterion(name: str, models: Sequence[Any], penalty: Callable[[int], float]) -> Any:
    """A number for one model; for several, R's table with rows numbered from 1.

    ``penalty`` gives the cost of a parameter from the number of observations.
    """
    if not all(hasattr(model, "logLik") for model in models):
        raise ArgumentError(f"{name} compares fitted models; give other arguments by name")
    likelihoods = [model.logLik() for model in models]
    values = [-2 * each + penalty(each.nobs) * each.df for each in likelihoods]
    if len(models) == 1:
        return values[0]
    if len({each.nobs for each in likelihoods}) > 1:
        warn("models are not all fitted to the same number of observations")
    columns = {"df": [each.df for each in likelihoods], name: values}
    return pd.DataFrame(columns, pd.RangeIndex(1, len(models) + 1))
