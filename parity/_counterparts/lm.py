"""``lm``. As for glm, R's own builds agree only as far as the data determines the fit."""

import re
from typing import Any

import numpy as np

from rcompat import Lm, model_matrix

from .._compare._probes import PRINT, SUMMARY, Counterpart, Probe, fields, when
from .._compare._reshaping import with_terms_as_matrix
from .._compare._tolerances import NEARLY_COLLINEAR, NUMERICAL, Tolerance
from .glm import offsets_new_rows

#: Above this condition number, rounding error in R's own solution passes 1e-10.
_ILL_CONDITIONED = 1e5
#: Residuals below this share of the response have lost too many digits to the subtraction.
_EXACT_FIT = 1e-5
#: A coefficient or residual below this share of the response is rounding error.
_NEGLIGIBLE = 1e-9
#: A number such as 1.5625, whose last bit decides whether it prints as 1.562 or as 1.563.
_TIE = re.compile(r"\d\.\d{2,7}50+e")
#: With more degrees of freedom, the summary shows the residuals' quantiles.
_FEW_RESIDUALS = 5


def _root_weights(fit: Lm) -> Any:
    return np.ones(len(fit.residuals)) if fit.weights is None else np.sqrt(fit.weights.to_numpy())


def tolerance_for(fit: Lm) -> Tolerance:
    kept = model_matrix(fit).to_numpy()[:, fit.coefficients.notna()] * _root_weights(fit)[:, None]
    condition = np.linalg.cond(kept / np.hypot.reduce(kept, axis=0)) if fit.rank else 1.0
    return NEARLY_COLLINEAR if condition > _ILL_CONDITIONED else NUMERICAL


def _response_scale(fit: Lm) -> float:
    return float(np.abs(fit.fitted_values.to_numpy() + fit.residuals.to_numpy()).max())


def coefficient_scale(fit: Lm) -> float:
    return _response_scale(fit) / (np.abs(model_matrix(fit).to_numpy()).max(initial=0) or 1)


def is_exact(fit: Lm) -> bool:
    """Whether the fit goes through the data, so that its residuals are mostly rounding error."""
    residuals = fit.residuals.to_numpy()[_root_weights(fit) > 0]
    return bool(np.abs(residuals).max() <= _EXACT_FIT * _response_scale(fit))


def _has_tie(values: Any) -> bool:
    return any(_TIE.match(f"{abs(value):.11e}") for value in values)


def prints_rounding_error(fit: Lm) -> bool:
    """Whether R's text would show digits that depend on its BLAS, such as 1e-17 for 0."""
    coefficients = fit.coefficients.to_numpy()
    effects = np.abs(coefficients) * np.abs(model_matrix(fit).to_numpy()).max(axis=0)
    has_zero = (effects <= _NEGLIGIBLE * _response_scale(fit)).any()
    return bool(has_zero) or _has_tie(coefficients) or tolerance_for(fit) is not NUMERICAL


def _summary_is_determined(fit: Lm, _: Any) -> bool:
    if prints_rounding_error(fit) or (is_exact(fit) and fit.df_residual):
        return False
    residuals = fit.residuals.to_numpy() * _root_weights(fit)
    if fit.df_residual > _FEW_RESIDUALS:
        return not _has_tie(np.quantile(residuals, [0, 0.25, 0.5, 0.75, 1]))
    is_noise = np.abs(residuals[_root_weights(fit) > 0]) <= _NEGLIGIBLE * _response_scale(fit)
    return not fit.df_residual or not (is_noise.any() or _has_tie(residuals))


def _prediction(rows: str) -> Probe:
    return Probe(
        "predict",
        f"c(predict(fit, {rows}))",
        lambda fit, newdata: fit.predict(newdata if rows else None),
        tolerance_for,
        _response_scale,
    )


def _of_summary(name: str, r: str, python: Any) -> Probe:
    code = f"with(summary(fit), {r})"
    return Probe(name, code, lambda fit, _: python(fit.summary()), tolerance_for)


_LM = [
    *fields("rank df.residual assign"),
    *when(lambda fit, _: fit.qr is not None, *fields("qr$pivot")),
    *fields("coefficients", tolerance_for, coefficient_scale),
    *fields("residuals fitted.values", tolerance_for, _response_scale),
    *fields("weights offset", NUMERICAL),
    Probe("na.action", "as.vector(fit$na.action)", lambda fit, _: fit.na_action),
    *when(
        lambda fit, _: fit.qr is not None or not fit.rank,
        *when(offsets_new_rows, _prediction("newdata")),
    ),
    *when(
        lambda fit, arguments: not offsets_new_rows(fit, arguments),
        _prediction(""),
        guard="!is.null(fit$offset)",
    ),
    *when(lambda fit, _: not prints_rounding_error(fit), PRINT),
    *when(
        lambda fit, arguments: arguments.get("qr", True),
        *when(
            lambda fit, _: not is_exact(fit),
            _of_summary(
                "standard errors",
                "unname(coefficients[, 2])",
                lambda summary: summary.coefficients["Std. Error"],
            ),
            _of_summary("sigma", "sigma", lambda summary: summary.sigma),
            _of_summary(
                "unexplained",
                "1 - c(r.squared, adj.r.squared)",
                lambda summary: 1 - np.array([summary.r_squared, summary.adj_r_squared]),
            ),
        ),
        *when(_summary_is_determined, SUMMARY),
    ),
]


def _later(probe: Probe, _: Any, function: str, __: Any) -> Probe:
    return with_terms_as_matrix(probe) if function == "predict" else probe


COUNTERPARTS = {
    "lm": Counterpart(
        _LM, exceptions={"tol": "R passes it through `...` to lm.fit."}, later=_later
    ),
}
