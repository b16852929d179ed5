"""The fitted generalised linear model."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ...base import _maths
from ...base._arguments import flag, match_option, number
from ...base._call import Model
from ...base._errors import ArgumentError
from ...base._storage import result
from ...base._types import Floats
from ...formula import Design, NaAction
from ...linear import AnovaTable, LogLik, Scope, criterion
from ._fields import GlmFields
from ._predict import predict_glm, term_contributions

if TYPE_CHECKING:
    from ._summary import GlmSummary

_RESIDUAL_TYPES = ("deviance", "pearson", "working", "response", "partial")


@result
class Glm(GlmFields, Model):
    """A model from `glm` or `glm_fit`, with the fields and methods of R's class ``glm``."""

    def predict(
        self,
        newdata: Any = None,
        type: str = "link",
        se_fit: bool = False,
        dispersion: float | None = None,
        terms: Any = None,
        na_action: NaAction | None = "na.pass",
    ) -> Any:
        """R's ``predict.glm``: a Series on the scale of the link or of the response.

        ``type="terms"`` gives `GlmTerms`, and ``se_fit=True`` a `GlmPrediction`.
        """
        kind = match_option(type, ("link", "response", "terms"), "type")
        with_errors = flag(se_fit, "se_fit")
        return predict_glm(self, newdata, kind, with_errors, _checked(dispersion), terms, na_action)

    def coef(self, complete: bool = True) -> pd.Series:
        """The coefficients; with ``complete``, NaN for aliased ones."""
        return (
            self.coefficients.copy() if flag(complete, "complete") else self.coefficients.dropna()
        )

    def fitted(self) -> pd.Series:
        """The fitted means, padded under ``na.exclude``."""
        return self._rows.series(self._solution.mu)

    def _residuals_method(self, type: str = "deviance") -> Any:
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
        """R's ``summary.glm``: Wald tests of the coefficients."""
        from ._summary import summarise

        switches = flag(correlation, "correlation"), flag(symbolic_cor, "symbolic_cor")
        return summarise(self, _checked(dispersion), *switches)

    def vcov(self, complete: bool = True, *, dispersion: float | None = None) -> pd.DataFrame:
        """The covariance of the coefficients; with ``complete``, NaN for aliased ones."""
        return self.summary(dispersion).vcov(complete)

    def confint(
        self, parm: Any = None, level: float = 0.95, trace: bool = False, test: str = "LRT"
    ) -> Any:
        """Profile-likelihood intervals for ``parm``: names, or positions from 1."""
        from ._intervals import profile_intervals

        test = match_option(test, ("LRT", "Rao"), "test")
        return profile_intervals(self, parm, level, flag(trace, "trace"), test)

    def confint_default(self, parm: Any = None, level: float = 0.95) -> pd.DataFrame:
        """Wald intervals, from the normal distribution in every family."""
        from ._intervals import wald_intervals

        return wald_intervals(self, parm, level)

    def anova(
        self, *others: Glm, dispersion: float | None = None, test: str | bool | None = None
    ) -> AnovaTable:
        """R's ``anova.glm``: terms added in turn or, with more models, each against the last.

        ``test`` is "Chisq", "LRT", "Rao", "F", "Cp" or False. The default is "F" if the dispersion
        is estimated, else "Chisq".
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
        """R's ``drop1``: the fit without each term of ``scope``, a formula or term labels.

        By default these are the terms that no interaction contains.
        """
        from ._anova import deletion_table

        test = match_option(test, ("none", "Rao", "LRT", "Chisq", "F"), "test")
        return deletion_table(self, scope, number(scale, "scale", minimum=0), test, number(k, "k"))

    def nobs(self) -> int:
        """The number of observations whose weight is not 0."""
        return self._n_weighted

    def logLik(self) -> LogLik:
        """The log-likelihood: NaN in a quasi family. As in R, its ``nobs`` counts every row."""
        degrees = self.rank + math.isnan(self.family.dispersion)
        rows = int(np.count_nonzero(~np.isnan(self._solution.residuals)))
        return LogLik(degrees - self.aic / 2, degrees, rows)

    def AIC(self, *others: Any, k: float = 2) -> Any:
        """Akaike's criterion, with ``k`` for each parameter; a table for several models."""
        penalty = number(k, "k")
        return criterion("AIC", [self, *others], lambda _: penalty)

    def BIC(self, *others: Any) -> Any:
        """Schwarz's criterion; a table for several models."""
        return criterion("BIC", [self, *others], _maths.log)

    def tidy(
        self, conf_int: bool = False, conf_level: float = 0.95, exponentiate: bool = False
    ) -> pd.DataFrame:
        """As broom's ``tidy``: a row for each coefficient, with profile intervals on request."""
        from ._summary import tidy_table

        level = conf_level if flag(conf_int, "conf_int") else None
        return tidy_table(self, level, flag(exponentiate, "exponentiate"))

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

    def _model_matrix_method(self) -> Design:
        return Design(self._columns.T, self._spec, self._rows, self._offset)

    def __str__(self) -> str:
        from ._text import model_text

        return model_text(self)


def _checked(dispersion: float | None) -> float | None:
    return None if dispersion is None else number(dispersion, "dispersion", minimum=0)
