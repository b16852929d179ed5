"""The summary of a linear model."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ...base._call import Call
from ...base._errors import warn
from ...base._storage import result
from ...base._sums import r_sum
from ...base._types import Ints
from ...base.text import as_nan
from ...formula import Rows, Terms
from ...linear import CoefficientSummary, Parts, upper_tail, wald_tests

if TYPE_CHECKING:
    from ._model import Lm

#: A residual variance below this share of the fitted values' mean square is rounding error.
_PERFECT = 1e-30


@result
class LmSummary(CoefficientSummary):
    """R's ``summary.lm``. ``residuals`` are weighted; aliased terms have no ``coefficients``."""

    call: Call | None
    terms: Terms
    weights: pd.Series | None
    residuals: pd.Series
    coefficients: pd.DataFrame
    aliased: pd.Series
    sigma: float
    df: Ints
    r_squared: float
    adj_r_squared: float
    fstatistic: pd.Series | None
    cov_unscaled: pd.DataFrame
    correlation: pd.DataFrame | None
    symbolic_cor: bool | None
    na_action: pd.Series | None
    _rows: Rows

    @property
    def _p_value(self) -> float:
        assert self.fstatistic is not None
        ratio, explained, left = self.fstatistic
        return float(upper_tail(np.array(ratio * explained), np.array(explained), left))

    def _covariance(self) -> pd.DataFrame:
        return self.sigma**2 * self.cov_unscaled

    def _parts(self) -> Parts:
        from ._text import summary_parts

        return summary_parts(self)


@np.errstate(invalid="ignore", divide="ignore")
def summarise(fit: Lm, correlation: bool, symbolic_cor: bool) -> LmSummary:
    variance, left = np.float64(fit._variance), fit.df_residual
    explained, terms = fit._fitted, fit.rank - fit._intercept
    if fit._offset is not None:
        explained = explained - fit._offset
    if fit.rank and variance < _PERFECT * np.square(explained).mean():
        warn("essentially perfect fit: summary may be unreliable")
    r_squared, adjusted, test = 0.0, 0.0, None
    if terms > 0:
        centre = r_sum(fit._prior * explained) / r_sum(fit._prior) if fit._intercept else 0.0
        squares = np.float64(fit._weighted_squares(explained - centre))
        r_squared = squares / (squares + fit._rss)
        adjusted = 1 - (1 - r_squared) * ((fit.nobs() - fit._intercept) / np.float64(left))
        figures = as_nan(np.array([squares / terms / variance, terms, left]))
        test = pd.Series(figures, ["value", "numdf", "dendf"])
    aliased = fit.coefficients.isna()
    estimates = fit.coefficients[~aliased.to_numpy()]
    unscaled = fit._inverse_factor @ fit._inverse_factor.T
    spreads, names = np.sqrt(unscaled.diagonal()), estimates.index
    correlations = as_nan(unscaled * variance / np.outer(spreads, spreads * variance))
    return LmSummary(
        call=fit.call,
        terms=fit._spec.terms,
        weights=fit.weights,
        residuals=fit._by_row(fit._weighted_residuals),
        coefficients=wald_tests(estimates, math.sqrt(variance) * spreads, left),
        aliased=aliased,
        sigma=float(as_nan(math.sqrt(variance))),
        df=np.array([fit.rank, left if fit.rank else len(explained), len(aliased)]),
        r_squared=float(as_nan(r_squared)),
        adj_r_squared=float(as_nan(adjusted)),
        fstatistic=test,
        cov_unscaled=pd.DataFrame(unscaled, names, names),
        correlation=pd.DataFrame(correlations, names, names) if correlation else None,
        symbolic_cor=symbolic_cor if correlation else None,
        na_action=fit.na_action,
        _rows=fit._rows,
    )
