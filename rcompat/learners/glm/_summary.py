"""Wald inference: the summary of a fit, and what is read from it."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ...base._call import Call
from ...base._errors import warn
from ...base._storage import result
from ...base._sums import r_sum
from ...base.text import as_nan
from ...linear import CoefficientSummary, Parts, wald_tests
from ._family import GlmFamily

if TYPE_CHECKING:
    from ._model import Glm


@result
class GlmSummary(CoefficientSummary):
    """R's ``summary.glm``. ``coefficients`` has no rows for aliased terms."""

    call: Call | None
    family: GlmFamily
    deviance: float
    aic: float
    contrasts: Any
    df_residual: int
    null_deviance: float
    df_null: int
    iter: int
    na_action: Any
    deviance_resid: pd.Series
    coefficients: pd.DataFrame
    aliased: pd.Series
    dispersion: float
    df: np.ndarray
    cov_unscaled: pd.DataFrame
    cov_scaled: pd.DataFrame
    correlation: pd.DataFrame | None
    symbolic_cor: bool | None
    _dropped_rows: str = ""

    def _covariance(self) -> pd.DataFrame:
        return self.cov_scaled

    def _parts(self) -> Parts:
        from ._text import summary_parts

        return summary_parts(self)


def dispersion_of(fit: Glm) -> float:
    """The family's own dispersion, or else Pearson's estimate."""
    if not math.isnan(fit._known_dispersion):
        return fit._known_dispersion
    if fit.df_residual <= 0:
        return float(as_nan(math.nan))
    weights, residuals = fit._solution.weights, fit._solution.residuals
    used = weights > 0
    if not used.all():
        warn("observations with zero weight not used for calculating dispersion")
    return r_sum(weights[used] * residuals[used] ** 2) / fit.df_residual


def summarise(
    fit: Glm, dispersion: float | None, correlation: bool, symbolic_cor: bool
) -> GlmSummary:
    is_estimated = dispersion is None and math.isnan(fit._known_dispersion)
    dispersion = dispersion_of(fit) if dispersion is None else dispersion
    aliased = fit.coefficients.isna()
    estimates = fit.coefficients[~aliased.to_numpy()]
    inverse = fit._inverse_factor
    unscaled = pd.DataFrame(inverse @ inverse.T, estimates.index, estimates.index)
    spreads = np.sqrt(np.diag(unscaled))
    degrees = fit.df_residual if is_estimated or fit.rank == 0 else None
    correlated = correlation and fit.rank > 0
    return GlmSummary(
        call=fit.call,
        family=fit.family,
        deviance=fit.deviance,
        aic=fit.aic,
        contrasts=fit.contrasts,
        df_residual=fit.df_residual,
        null_deviance=fit.null_deviance,
        df_null=fit.df_null,
        iter=fit.iter,
        na_action=fit.na_action,
        deviance_resid=fit._residuals_method("deviance"),
        coefficients=wald_tests(estimates, math.sqrt(dispersion) * spreads, degrees),
        aliased=aliased,
        dispersion=dispersion,
        df=np.array([fit.rank, fit.df_residual, len(aliased)]),
        cov_unscaled=unscaled,
        cov_scaled=dispersion * unscaled,
        correlation=unscaled / np.outer(spreads, spreads) if correlated else None,
        symbolic_cor=symbolic_cor if correlated else None,
        _dropped_rows=fit._rows.naprint(),
    )
