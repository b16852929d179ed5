"""The fitted generalised linear model."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any, Literal, overload

import numpy as np
import pandas as pd

from ...base._arguments import flag, match_option, number
from ...base._errors import ArgumentError
from ...base._storage import result
from ...base._types import Floats
from ...formula import NaAction
from ...linear import (
    AnovaTable,
    Influence,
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
from ._fields import GlmFields
from ._predict import GlmPrediction, GlmTerms, predict_glm, predicted_means

if TYPE_CHECKING:
    from ._summary import GlmSummary

_RESIDUAL_TYPES = ("deviance", "pearson", "working", "response", "partial")


@result
class Glm(GlmFields):
    """A model from `glm` or `glm_fit`, with the fields and methods of R's class ``glm``."""

    _tests = ("none", "Rao", "LRT", "Chisq", "F")
    _is_generalised = True

    @overload
    def predict(
        self,
        newdata: Any = None,
        type: Literal["link", "response"] = "link",
        se_fit: Literal[False] = False,
        dispersion: float | None = None,
        terms: Any = None,
        na_action: NaAction | None = "na.pass",
    ) -> pd.Series: ...

    @overload
    def predict(
        self,
        newdata: Any = None,
        type: str = "link",
        se_fit: bool = False,
        dispersion: float | None = None,
        terms: Any = None,
        na_action: NaAction | None = "na.pass",
    ) -> pd.Series | GlmTerms | GlmPrediction: ...

    def predict(
        self,
        newdata: Any = None,
        type: str = "link",
        se_fit: bool = False,
        dispersion: float | None = None,
        terms: Any = None,
        na_action: NaAction | None = "na.pass",
    ) -> pd.Series | GlmTerms | GlmPrediction:
        """R's ``predict.glm``.

        Parameters
        ----------
        newdata : DataFrame or dict, optional
            By default, the training rows.
        type : {"link", "response", "terms"}
            The scale, or each term's share of the linear predictor.
        se_fit : bool
            Whether to give standard errors too.
        dispersion : float, optional
            Used in place of the family's own, or of the estimate.
        terms : names or positions from 1, optional
            The terms for ``type="terms"``; by default all.
        na_action : str or function
            For incomplete new rows, which by default get NaN.

        Returns
        -------
        Series, GlmTerms or GlmPrediction
            `GlmTerms` for ``type="terms"``, and a `GlmPrediction` with ``se_fit``.
        """
        kind = match_option(type, ("link", "response", "terms"), "type")
        with_errors = flag(se_fit, "se_fit")
        return predict_glm(self, newdata, kind, with_errors, _checked(dispersion), terms, na_action)

    def _column(self, newdata: Any, as_classes: bool) -> Floats:
        return predicted_means(self, newdata)

    def fitted(self) -> pd.Series:
        """The fitted means, padded under ``na.exclude``."""
        return self._rows.series(self._solution.mu)

    def _residuals_method(self, type: str = "deviance") -> pd.Series | pd.DataFrame:
        kind = match_option(type, _RESIDUAL_TYPES, "type")
        if kind == "partial":
            contributions = term_contributions(self, self._columns)
            values = contributions + self._solution.residuals[:, None]
            return self._rows.table(values, self._spec.terms.labels)
        return self._rows.series(self._residual_values(kind))

    def _residual_values(self, kind: str) -> Floats:
        y, mu, prior = self._y, self._solution.mu, self._prior
        if kind == "working":
            return self._solution.residuals
        if kind == "response":
            return y - mu
        if kind == "pearson":
            with np.errstate(invalid="ignore", divide="ignore"):
                return (y - mu) * np.sqrt(prior) / np.sqrt(self.family.variance(mu))
        if self.df_residual <= 0:
            return np.zeros(len(y))
        sizes = np.sqrt(np.maximum(self.family.dev_resids(y, mu, prior), 0.0))
        return np.where(y > mu, sizes, -sizes)

    def summary(
        self, dispersion: float | None = None, correlation: bool = False, symbolic_cor: bool = False
    ) -> GlmSummary:
        """R's ``summary.glm``: Wald tests of the coefficients.

        Parameters
        ----------
        dispersion : float, optional
            Used in place of the family's own, or of the estimate.
        correlation, symbolic_cor : bool
            Whether to include the coefficients' correlations, and to print them as symbols.

        Returns
        -------
        GlmSummary
            It prints as in R.
        """
        from ._summary import summarise

        switches = flag(correlation, "correlation"), flag(symbolic_cor, "symbolic_cor")
        return summarise(self, _checked(dispersion), *switches)

    def vcov(self, complete: bool = True, *, dispersion: float | None = None) -> pd.DataFrame:
        """The covariance of the coefficients.

        Parameters
        ----------
        complete : bool
            Whether aliased coefficients are included, as NaN.
        dispersion : float, optional
            Used in place of the family's own, or of the estimate.

        Returns
        -------
        DataFrame
            A row and a column for each coefficient.
        """
        return self.summary(dispersion).vcov(complete)

    def confint(
        self, parm: Any = None, level: float = 0.95, trace: bool = False, test: str = "LRT"
    ) -> pd.DataFrame | pd.Series:
        """Profile-likelihood intervals.

        Parameters
        ----------
        parm : names or positions from 1, optional
            The coefficients; by default all.
        level : float
            The coverage.
        trace : bool
            Whether to report progress.
        test : {"LRT", "Rao"}
            The statistic that is profiled.

        Returns
        -------
        DataFrame or Series
            The lower and upper limits; a Series for a single coefficient.
        """
        from ._intervals import profile_intervals

        test = match_option(test, ("LRT", "Rao"), "test")
        return profile_intervals(self, parm, level, flag(trace, "trace"), test)

    @unless_selected
    def anova(
        self, *others: Glm, dispersion: float | None = None, test: str | bool | None = None
    ) -> AnovaTable:
        """R's ``anova.glm``: terms added in turn or, with more models, each against the last.

        Parameters
        ----------
        *others : Glm
            Further fits to the same rows.
        dispersion : float, optional
            Used in place of the family's own, or of the estimate.
        test : {"Chisq", "LRT", "Rao", "F", "Cp", False}, optional
            By default "F" if the dispersion is estimated, else "Chisq".

        Returns
        -------
        AnovaTable
            A row for each term, or for each model.
        """
        from ._anova import comparison_table

        if not all(isinstance(other, Glm) for other in others):
            raise ArgumentError("anova compares glm fits; give 'test' and 'dispersion' by name")
        if test is not None and test is not False:
            test = match_option(test, ("Rao", "LRT", "Chisq", "F", "Cp"), "test")
        return comparison_table([self, *others], _checked(dispersion), test)

    def drop1(
        self,
        scope: Scope = None,
        scale: float = 0,
        test: str = "none",
        k: float = 2,
    ) -> AnovaTable:
        """R's ``drop1``: the fit without each term in turn.

        Parameters
        ----------
        scope : str or sequence of str, optional
            A formula or the labels of terms; by default, the terms that no interaction contains.
        scale : float
            A known dispersion; with 0, the fit's.
        test : {"none", "LRT", "Chisq", "Rao", "F"}
            The test of each term.
        k : float
            The penalty for each parameter.

        Returns
        -------
        AnovaTable
            A row for the fit, and one for each term.
        """
        options = self._term_options(scale, test, k)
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
        scale : float
            A known dispersion; with 0, the fit's.
        test : {"none", "LRT", "Chisq", "Rao", "F"}
            The test of each term.
        k : float
            The penalty for each parameter.

        Returns
        -------
        AnovaTable
            A row for the fit, and one for each term.
        """
        options = self._term_options(scale, test, k)
        return self._term_table(terms_to_add(self._spec.terms, scope), True, options)

    def _try_terms(self, labels: list[str], adding: bool, options: TermOptions) -> TermTable:
        from ._terms import additions, deletions

        return (additions if adding else deletions)(self, labels, options)

    def _information_criterion(self, scale: float, k: float) -> tuple[float, float]:
        size = len(self._y) - self.df_residual  # so, as in R, weightless rows count
        return size, self.aic + (k - 2) * size

    def rstandard(self, *, type: str = "deviance") -> pd.Series:
        """Residuals divided by their standard errors.

        Parameters
        ----------
        type : {"deviance", "pearson"}
            The kind of residual.

        Returns
        -------
        Series
            NaN for a row whose leverage is 1.
        """
        kind, found = match_option(type, ("deviance", "pearson"), "type"), self._scaled_influence
        residuals = found.residuals if kind == "deviance" else found.pearson
        return self._by_weighted_row(found.standardised(residuals))

    @np.errstate(invalid="ignore", divide="ignore")
    def rstudent(self) -> pd.Series:
        """Likelihood residuals: the signed root of the fall in deviance without each row."""
        found = self._influence
        squares = found.residuals**2 + found.hat * found.pearson**2 / (1 - found.hat)
        values = without_infinities(np.sign(found.residuals) * np.sqrt(squares))
        is_scaled = math.isnan(self.family.dispersion)
        return self._by_weighted_row(values / found.sigma if is_scaled else values)

    @property
    def _scaled_influence(self) -> Influence:
        from ._summary import dispersion_of

        return self._influence._replace(dispersion=dispersion_of(self))

    def _measure_influence(self) -> Influence:
        residuals = self._residual_values("deviance"), self._residual_values("pearson")
        return self._influence_of(self._prior, *residuals, math.nan)

    def nobs(self) -> int:
        """The number of observations whose weight is not 0."""
        return self._n_weighted

    def logLik(self) -> LogLik:
        """The log-likelihood: NaN in a quasi family. As in R, its ``nobs`` counts every row."""
        degrees = self.rank + self.family._counts_dispersion
        rows = int(np.count_nonzero(~np.isnan(self._solution.residuals)))
        return LogLik(degrees - self.aic / 2, degrees, rows)

    def glance(self) -> pd.DataFrame:
        """As broom's ``glance``: the whole fit in one row."""
        figures = {
            "null.deviance": self.null_deviance,
            "df.null": self.df_null,
            "logLik": float(self.logLik()),
            "AIC": self.AIC(),
            "BIC": self.BIC(),
            "deviance": self.deviance,
            "df.residual": self.df_residual,
            "nobs": self.nobs(),
        }
        return pd.DataFrame([figures])

    def __str__(self) -> str:
        from ._text import model_text

        return model_text(self)


def _checked(dispersion: float | None) -> float | None:
    return None if dispersion is None else number(dispersion, "dispersion", minimum=0)
