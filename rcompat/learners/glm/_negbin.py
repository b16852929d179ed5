"""The fitted negative binomial model and its summary."""

from __future__ import annotations

import math
from dataclasses import field
from typing import Any

import numpy as np
import pandas as pd

from ...base import _maths
from ...base._errors import ArgumentError, warn
from ...base._storage import result
from ...base.text import as_nan, format_number, r_round, signif
from ...linear import (
    AnovaTable,
    LogLik,
    Parts,
    TermOptions,
    TermTable,
    anova_table,
    check_same_rows,
    falls,
    unless_selected,
)
from ._family import power
from ._model import Glm
from ._summary import GlmSummary


@result
class NegBinSummary(GlmSummary):
    """MASS's ``summary.negbin``: a `GlmSummary` with the estimate of theta."""

    theta: float = field(kw_only=True)
    SE_theta: float = field(kw_only=True)
    twologlik: float = field(kw_only=True)
    th_warn: str | None = None

    def _parts(self) -> Parts:
        size = _maths.log10(self.SE_theta)
        decimals = min(max(2 - math.floor(size), 0), 20) if math.isfinite(size) else 0
        theta, error, likelihood = (
            format_number(as_nan(r_round(value, digits)), nsmall=decimals)
            for value, digits in (
                (self.theta, decimals),
                (self.SE_theta, decimals),
                (self.twologlik, 3),
            )
        )
        fault = f"Warning while fitting theta: {self.th_warn} \n" if self.th_warn else ""
        return [
            *super()._parts(),
            f"\n\n              Theta:  {theta} \n          Std. Err.:  {error} \n{fault}"
            f"\n 2 x log-likelihood:  {likelihood} ",
        ]


@result
class NegBin(Glm):
    """A model from `glm_nb`, with the fields and methods of MASS's class ``negbin``.

    ``th_warn`` says why the estimate of ``theta`` is in doubt, if it is.
    """

    theta: float = field(kw_only=True)
    SE_theta: float = field(kw_only=True)
    twologlik: float = field(kw_only=True)
    th_warn: str | None = field(default=None, kw_only=True)

    @property
    def aic(self) -> float:  # type: ignore[override]
        """Theta counts as a parameter."""
        return -self.twologlik + 2 * self.rank + 2

    def summary(
        self, dispersion: float | None = 1, correlation: bool = False, symbolic_cor: bool = False
    ) -> NegBinSummary:
        """MASS's ``summary.negbin``: z tests of the coefficients, and the estimate of theta.

        Parameters
        ----------
        dispersion : float
            A factor for the variance.
        correlation, symbolic_cor : bool
            Whether to include the coefficients' correlations, and to print them as symbols.

        Returns
        -------
        NegBinSummary
            It prints as in R.
        """
        own = {name: getattr(self, name) for name in ("theta", "SE_theta", "twologlik", "th_warn")}
        return NegBinSummary(**vars(super().summary(dispersion, correlation, symbolic_cor)), **own)

    def vcov(self, complete: bool = False, *, dispersion: float | None = None) -> pd.DataFrame:
        """The covariance of the coefficients, for a known theta.

        Parameters
        ----------
        complete : bool
            Whether aliased coefficients are included, as NaN. MASS leaves them out.
        dispersion : float, optional
            A factor for the variance.

        Returns
        -------
        DataFrame
            A row and a column for each coefficient.
        """
        return super().vcov(complete, dispersion=dispersion)

    @unless_selected
    def anova(  # type: ignore[override]
        self, *others: NegBin, dispersion: float | None = None, test: str | bool = "Chisq"
    ) -> AnovaTable:
        """MASS's ``anova.negbin``: likelihood ratio tests between models, each with its own theta.

        Parameters
        ----------
        *others : NegBin
            Further fits to the same rows. Without any, terms are added in turn at a fixed theta.
        dispersion, test
            For a single model, as for a `Glm`.

        Returns
        -------
        AnovaTable
            A row for each term, or for each model, the smallest first.
        """
        if not others:
            warn("tests made without re-estimating 'theta'")
            return Glm.anova(self, dispersion=dispersion, test=test)
        if not all(isinstance(other, NegBin) for other in others):
            raise ArgumentError("anova of a glm_nb fit compares it only with other glm_nb fits")
        if test != "Chisq":
            warn("only Chi-squared LR tests are implemented")
        return _likelihood_ratios(sorted([self, *others], key=lambda fit: -fit.df_residual))

    def logLik(self) -> LogLik:
        """The log-likelihood. Theta counts as a parameter."""
        return LogLik(self.twologlik / 2, self.rank + 1, len(self._solution.residuals))

    def tidy(
        self, conf_int: bool = False, conf_level: float = 0.95, exponentiate: bool = False
    ) -> pd.DataFrame:
        """As broom's ``tidy``.

        Parameters
        ----------
        conf_int, conf_level, exponentiate
            As for a `Glm`.

        Returns
        -------
        DataFrame
            A row for each coefficient that is not aliased.
        """
        table = super().tidy(conf_int, conf_level, exponentiate)
        return table[table["estimate"].notna()].reset_index(drop=True)

    @property
    def _restart(self) -> dict[str, Any]:
        link = self.family.link if self.family._exponent is None else power(self.family._exponent)
        return {"init_theta": float(signif(self.theta, 10)), "link": link}

    @property
    def _known_dispersion(self) -> float:
        return 1.0

    def _information_criterion(self, scale: float, k: float) -> tuple[float, float]:
        size = len(self._y) - self.df_residual  # here MASS does not count theta
        return size, k * size - self.twologlik

    def _try_terms(self, labels: list[str], adding: bool, options: TermOptions) -> TermTable:
        attempt = self._try_by_refitting if options.by_mass else super()._try_terms
        return attempt(labels, adding, options)


def _likelihood_ratios(fits: list[NegBin]) -> AnovaTable:
    from scipy.special import chdtr

    check_same_rows(len(fit._y) for fit in fits)
    sides = [str(fit.formula).partition(" ~ ") for fit in fits]
    left = np.array([fit.df_residual for fit in fits])
    likelihoods = np.array([fit.twologlik for fit in fits])
    degrees, ratios = falls(left), falls(-likelihoods)
    # With no degree of freedom, the statistic's distribution is a point at 0.
    below = np.where(degrees == 0, ratios > 0, chdtr(degrees, np.maximum(ratios, 0)))
    columns: dict[str, Any] = {
        "Model": [right for _, _, right in sides],
        "theta": [fit.theta for fit in fits],
        "Resid. df": left,
        "   2 x log-lik.": likelihoods,
        "Test": ["", *(f"{row} vs {row + 1}" for row in range(1, len(fits)))],
        "   df": degrees,
        "LR stat.": ratios,
        "Pr(Chi)": 1 - below,
    }
    responses = dict.fromkeys(f"Response: {response}" for response, _, _ in sides)
    heading = ["Likelihood ratio tests of Negative Binomial Models\n", *responses]
    return anova_table(columns, None, heading, "Anova")
