"""The fitted linear model."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any, Literal, overload

import numpy as np
import pandas as pd

from ...base import _maths
from ...base._arguments import flag, match_option, number
from ...base._errors import ArgumentError
from ...base._storage import result
from ...base._sums import r_sum
from ...formula import NaAction
from ...linear import (
    AnovaTable,
    Influence,
    LmTerms,
    LogLik,
    Scope,
    TermOptions,
    TermTable,
    term_contributions,
    terms_to_add,
    terms_to_drop,
    unless_selected,
    without_infinities,
)
from ._anova import comparison_table, misfit, single_terms
from ._fields import LmFields
from ._predict import LmPrediction, Request, predict_lm

if TYPE_CHECKING:
    from ._summary import LmSummary

_RESIDUAL_TYPES = ("working", "response", "deviance", "pearson", "partial")
_IF_RANK_DEFICIENT = ("warnif", "simple", "non-estim", "NA", "NAwarn")


@result
class Lm(LmFields):
    """A model from `lm`, with the fields and methods of R's class ``lm``."""

    _tests = ("none", "Chisq", "F")

    @overload
    def predict(self, newdata: Any = None) -> pd.Series: ...

    @overload
    def predict(
        self,
        newdata: Any = None,
        *,
        interval: Literal["confidence", "prediction"],
        level: float = 0.95,
    ) -> pd.DataFrame: ...

    @overload
    def predict(
        self, newdata: Any = None, *args: Any, **kwargs: Any
    ) -> pd.Series | pd.DataFrame | LmTerms | LmPrediction: ...

    def predict(  # type: ignore[misc]
        self,
        newdata: Any = None,
        se_fit: bool = False,
        scale: float | None = None,
        df: float = math.inf,
        interval: str = "none",
        level: float = 0.95,
        type: str = "response",
        terms: Any = None,
        na_action: NaAction | None = "na.pass",
        pred_var: Any = None,
        weights: Any = None,
        rankdeficient: str = "warnif",
        tol: float = 1e-6,
    ) -> pd.Series | pd.DataFrame | LmTerms | LmPrediction:
        """R's ``predict.lm``.

        Parameters
        ----------
        newdata : DataFrame or dict, optional
            By default, the training rows.
        se_fit : bool
            Whether to give standard errors too.
        scale, df : float, optional
            A known standard deviation of the errors, and its degrees of freedom.
        interval : {"none", "confidence", "prediction"}
            Limits for the mean, or for a future observation.
        level : float
            Their coverage.
        type : {"response", "terms"}
            The prediction, or each term's share of it.
        terms : names or positions from 1, optional
            The terms for ``type="terms"``; by default all.
        na_action : str or function
            For incomplete new rows, which by default get NaN.
        pred_var : float or vector, optional
            The variance of future observations.
        weights : float, vector or str, optional
            Their precisions, or a formula such as ``"~ 1/x"``, if ``pred_var`` is not given.
        rankdeficient : {"warnif", "simple", "non-estim", "NA", "NAwarn"}
            For new rows whose prediction depends on which aliased columns were kept: warn of them,
            warn regardless, only list them in ``attrs["non-estim"]``, or give NaN.
        tol : float
            The tolerance that finds such rows.

        Returns
        -------
        Series, DataFrame, LmTerms or LmPrediction
            With an interval, the columns ``fit``, ``lwr`` and ``upr``. An `LmPrediction` with
            ``se_fit``, or for the intervals of terms.
        """
        request = Request(
            flag(se_fit, "se_fit"),
            None if scale is None else number(scale, "scale", minimum=0),
            number(df, "df", above=0, finite=False),
            match_option(interval, ("none", "confidence", "prediction"), "interval"),
            level,
            match_option(type, ("response", "terms"), "type") == "terms",
            terms,
            pred_var,
            weights,
            match_option(rankdeficient, _IF_RANK_DEFICIENT, "rankdeficient"),
            number(tol, "tol", above=0),
        )
        return predict_lm(self, newdata, na_action, request)

    def fitted(self) -> pd.Series:
        """The fitted values, padded under ``na.exclude``."""
        return self._rows.series(self._fitted)

    def _residuals_method(self, type: str = "working") -> pd.Series | pd.DataFrame:
        kind = match_option(type, _RESIDUAL_TYPES, "type")
        if kind == "partial":
            values = term_contributions(self, self._columns) + self._residuals[:, None]
            return self._rows.table(values, self._spec.terms.labels)
        is_weighted = kind in ("deviance", "pearson")
        return self._rows.series(self._weighted_residuals if is_weighted else self._residuals)

    def deviance(self) -> float:
        """The weighted residual sum of squares."""
        return self._rss

    def nobs(self) -> int:
        """The number of observations whose weight is not 0."""
        return self._n_weighted

    def summary(self, correlation: bool = False, symbolic_cor: bool = False) -> LmSummary:
        """R's ``summary.lm``: t tests of the coefficients, and the fit's R-squared and F test.

        Parameters
        ----------
        correlation, symbolic_cor : bool
            Whether to include the coefficients' correlations, and to print them as symbols.

        Returns
        -------
        LmSummary
            It prints as in R.
        """
        from ._summary import summarise

        return summarise(self, flag(correlation, "correlation"), flag(symbolic_cor, "symbolic_cor"))

    def vcov(self, complete: bool = True) -> pd.DataFrame:
        """The covariance of the coefficients.

        Parameters
        ----------
        complete : bool
            Whether aliased coefficients are included, as NaN.

        Returns
        -------
        DataFrame
            A row and a column for each coefficient.
        """
        return self.summary().vcov(complete)

    def confint(self, parm: Any = None, level: float = 0.95) -> pd.DataFrame:
        """Intervals from the t distribution.

        Parameters
        ----------
        parm : names or positions from 1, optional
            The coefficients; by default all.
        level : float
            The coverage.

        Returns
        -------
        DataFrame
            The lower and upper limits.
        """
        return self._wald_limits(parm, level, self.df_residual)

    @unless_selected
    def anova(self, *others: Lm, scale: float = 0, test: str | None = "F") -> AnovaTable:
        """R's ``anova.lm``: terms added in turn or, with more models, each against the last.

        Parameters
        ----------
        *others : Lm
            Further fits to the same rows.
        scale : float
            For several models, a known error variance; with 0, the largest model's.
        test : {"F", "Chisq", "LRT", "Cp", None}
            For several models, the test.

        Returns
        -------
        AnovaTable
            A row for each term, or for each model.
        """
        if not all(isinstance(other, Lm) for other in others):
            raise ArgumentError("anova compares lm fits; give 'test' and 'scale' by name")
        if test is not None:
            test = match_option(test, ("Rao", "LRT", "Chisq", "F", "Cp"), "test")
        return comparison_table([self, *others], number(scale, "scale", minimum=0), test)

    def drop1(
        self,
        scope: Scope = None,
        scale: float = 0,
        all_cols: bool = True,
        test: str = "none",
        k: float = 2,
    ) -> AnovaTable:
        """R's ``drop1``: the fit without each term in turn.

        Parameters
        ----------
        scope : str or sequence of str, optional
            A formula or the labels of terms; by default, the terms that no interaction contains.
        scale : float
            A known error variance, which makes the criterion Mallows' Cp.
        all_cols : bool
            Whether aliased columns may take the place of the dropped ones.
        test : {"none", "Chisq", "F"}
            The test of each term.
        k : float
            The penalty for each parameter.

        Returns
        -------
        AnovaTable
            A row for the fit, and one for each term.
        """
        options = self._term_options(scale, test, k)
        options = options._replace(tries_aliased=flag(all_cols, "all_cols"))
        return self._term_table(terms_to_drop(self._spec.terms, scope), False, options)

    def add1(
        self, scope: Scope, scale: float = 0, test: str = "none", *, k: float = 2
    ) -> AnovaTable:
        """R's ``add1``: the fit with each further term in turn.

        Parameters
        ----------
        scope : str, model or sequence of str
            A larger formula, of whose terms those are tried that the fit has the margins of; or
            the labels of terms.
        scale, test, k
            As for `drop1`.

        Returns
        -------
        AnovaTable
            A row for the fit, and one for each term.
        """
        options = self._term_options(scale, test, k)
        return self._term_table(terms_to_add(self._spec.terms, scope), True, options)

    def logLik(self, REML: bool = False) -> LogLik:
        """The normal log-likelihood. The error variance counts as a parameter.

        Parameters
        ----------
        REML : bool
            Whether to give the restricted likelihood.

        Returns
        -------
        LogLik
            A number, with ``df`` and ``nobs``.
        """
        log, weights = _maths.log, self._prior
        n = self.df_residual if flag(REML, "REML") else self.nobs()
        spread = log(2 * math.pi) + 1 - log(n) + log(self._rss)
        value = 0.5 * (r_sum(log(weights[weights > 0])) - n * spread)
        if REML:
            value -= r_sum(log(np.abs(self._factor.triangle().diagonal()[: self.rank])))
        return LogLik(value, self.rank + 1, n)

    @np.errstate(invalid="ignore", divide="ignore")
    def rstandard(self, *, sd: float | None = None, type: str = "sd.1") -> pd.Series:
        """Residuals divided by their standard errors.

        Parameters
        ----------
        sd : float, optional
            A known standard deviation of the errors.
        type : {"sd.1", "predictive"}
            "predictive" gives each row's error in a fit without it.

        Returns
        -------
        Series
            NaN for a row whose leverage is 1.
        """
        found = self._influence
        if match_option(type, ("sd.1", "predictive"), "type") == "predictive":
            return self._by_weighted_row(without_infinities(found.residuals / (1 - found.hat)))
        if sd is not None:
            found = found._replace(dispersion=number(sd, "sd", above=0) ** 2)
        return self._by_weighted_row(found.standardised(found.residuals))

    @np.errstate(invalid="ignore", divide="ignore")
    def rstudent(self) -> pd.Series:
        """Residuals divided by their standard errors in a fit without the row."""
        found = self._influence
        values = found.residuals / (found.sigma * np.sqrt(1 - found.hat))
        return self._by_weighted_row(without_infinities(values))

    def glance(self) -> pd.DataFrame:
        """As broom's ``glance``: the whole fit in one row."""
        summary = self.summary()
        has_test = summary.fstatistic is not None
        figures = {
            "r.squared": summary.r_squared,
            "adj.r.squared": summary.adj_r_squared,
            "sigma": summary.sigma,
            "statistic": summary.fstatistic["value"] if has_test else np.nan,  # type: ignore[index]
            "p.value": summary._p_value if has_test else np.nan,
            "df": float(self.rank - self._intercept) if has_test else np.nan,
            "logLik": float(self.logLik()),
            "AIC": self.AIC(),
            "BIC": self.BIC(),
            "deviance": self._rss,
            "df.residual": self.df_residual,
            "nobs": self.nobs(),
        }
        return pd.DataFrame([figures])

    def __str__(self) -> str:
        from ._text import model_text

        return model_text(self)

    def _try_terms(self, labels: list[str], adding: bool, options: TermOptions) -> TermTable:
        return single_terms(self, labels, adding, options)

    def _information_criterion(self, scale: float, k: float) -> tuple[float, float]:
        n = len(self._residuals)
        size = n - self.df_residual  # so, as in R, weightless rows count
        return size, misfit(self._rss, n, scale) + k * size

    def _measure_influence(self) -> Influence:
        residuals = self._weighted_residuals
        return self._influence_of(self._prior, residuals, residuals, self._variance)
