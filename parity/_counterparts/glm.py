"""``glm``, ``glm.fit`` and the families.

R's own builds agree on a fit only as far as the data determines it, so the tolerance and the choice
of probes depend on the fit: see `tolerance_for`, `is_exact` and `prints_rounding_error`.
"""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from rcompat import Glm, GlmControl, GlmFamily, GlmLink, NegBin, declarations
from rcompat.base import r_text
from rcompat.learners.glm import last_step
from rcompat.robject import RObject

from .._compare._probes import (
    PRINT,
    Counterpart,
    FloorRule,
    Probe,
    fields,
    once_per_fit,
    printed,
    when,
)
from .._compare._request import per_row
from .._compare._reshaping import with_terms_as_matrix
from .._compare._tolerances import (
    NEARLY_COLLINEAR,
    NUMERICAL,
    QUASI_SEPARATED,
    ROOT_OF_ROUNDING,
    SEPARATED,
    Tolerance,
)
from .._r._conversion import code, r_list, r_matrix, to_r

#: A probability or rate this near to its limit is on its way there.
_NEAR_LIMIT = 1e-6
#: Above this condition number, rounding error in R's own solution passes 1e-10.
_ILL_CONDITIONED = 1e5
#: These links turn a relative rounding error in the mean into an absolute one, even near 0.
_UNITLESS_LINKS = ("log", "logit", "probit", "cauchit", "cloglog")
#: Residuals below this share of the response have lost too many digits to the subtraction.
_EXACT_FIT = 1e-5
#: A coefficient that moves the linear predictor by less than this share is rounding error.
_NEGLIGIBLE = 1e-9
#: With a larger standard error, the rounding of the score passes 1e-10 of theta.
_LOOSE_THETA = 300.0
#: A number such as 1.5625, whose last bit decides whether it prints as 1.562 or as 1.563.
_TIE = re.compile(r"\d\.\d{3,7}50+e")
_RESIDUALS = ("residuals", "rstandard", "rstudent")

# Before 4.3, R's summary began with quantiles of the residuals.
_SUMMARY = printed(
    "summary",
    r"""text <- paste0(capture.output(print(summary(fit))), "\n", collapse = "")
    cat(sub("(?s)Deviance Residuals: \n.*?\n\n", "", text, perl = TRUE))""",
    lambda fit, _: fit.summary(),
)


@to_r.register
def _control(control: GlmControl) -> RObject:
    return r_list(vars(control))


@to_r.register
def _family_or_link(value: GlmFamily | GlmLink) -> RObject:
    # The text is made of names from rcompat's own tables, and a number.
    text = str(r_text(value))
    return code(f"{'MASS' if text.startswith('negative') else 'stats'}::{text}")


def _family(family: Any) -> Any:
    """``glm.fit`` takes neither a family's name nor its constructor."""
    declared = declarations.function_of(family)
    return declared.function() if declared and declared.name in _FAMILIES.split() else family


@once_per_fit
def tolerance_for(fit: Glm) -> Tolerance:
    """The looser tolerances are for coefficients that head for infinity or are barely defined."""
    y, mu = _weighted_rows(fit)
    at_limit = (fit.family.variance(mu) < _NEAR_LIMIT) & (fit.family.variance(y) == 0)
    if not at_limit.any():
        return NEARLY_COLLINEAR if _condition(fit) > _ILL_CONDITIONED else NUMERICAL
    return QUASI_SEPARATED if fit.converged and not is_exact(fit) else SEPARATED


def _weighted_rows(fit: Glm) -> tuple[Any, Any]:
    """The response and the fitted mean."""
    weighted = fit.prior_weights.to_numpy() > 0
    return last_step(fit).y[weighted], fit.fitted_values.to_numpy()[weighted]


def _condition(fit: Glm) -> float:
    if fit.rank == 0 or fit.R is None:
        return 1.0
    factor = fit.R.to_numpy()[: fit.rank, : fit.rank]
    return float(np.linalg.cond(factor / np.hypot.reduce(factor, axis=0, initial=0.0)))


@once_per_fit
def is_exact(fit: Glm) -> bool:
    """Whether the fit goes through the data, so that its deviance is mostly rounding error."""
    y, mu = _weighted_rows(fit)
    return bool(np.abs(y - mu).max(initial=0) <= _EXACT_FIT * (np.abs(y).max(initial=0) or 1))


@once_per_fit
def prints_rounding_error(fit: Glm) -> bool:
    """Whether R's text would show digits that depend on its BLAS, such as 1e-17 for 0."""
    coefficients = fit.coefficients.to_numpy()
    effects = np.abs(coefficients) * np.abs(last_step(fit).columns).max(axis=1)
    has_zero = (effects <= _NEGLIGIBLE * _link_scale(fit)).any()
    shown = (*coefficients, fit.deviance, fit.null_deviance)
    has_tie = any(_TIE.match(f"{abs(value):.11e}") for value in shown)
    return bool(has_zero) or has_tie or is_exact(fit) or tolerance_for(fit) is not NUMERICAL


@once_per_fit
def _tail_tolerance(fit: Glm) -> Tolerance:
    """For what divides by ``1 - mu``, which is left with few digits when ``mu`` is nearly 1."""
    tolerance = tolerance_for(fit)
    is_coarse = np.abs(1 - fit.fitted_values.to_numpy()).min() * tolerance.limit < 100 * np.spacing(
        1.0
    )
    return SEPARATED if tolerance is QUASI_SEPARATED and is_coarse else tolerance


@once_per_fit
def _link_scale(fit: Glm) -> float:
    """The size of the working response, against which differences on the link scale count."""
    used = fit.weights.to_numpy() > 0
    weights, response = fit.weights.to_numpy()[used], last_step(fit).working_response[used]
    size = float(np.average(np.abs(response), weights=weights)) if used.any() else 0.0
    return max(size, 1.0) if fit.family.link in _UNITLESS_LINKS else size


def _coefficient_scale(fit: Glm) -> float:
    return _link_scale(fit) / (np.abs(last_step(fit).columns).max(initial=0) or 1)


def _response_scale(fit: Glm) -> float:
    return np.abs(last_step(fit).y).max()


def _deviance_scale(fit: Glm) -> float:
    return np.sum(fit.prior_weights * (1 + last_step(fit).y ** 2)) if is_exact(fit) else 0.0


def _later(probe: Probe, fit: Glm, function: str, arguments: Mapping[str, Any]) -> Probe:
    if function == "predict":
        return with_terms_as_matrix(probe)
    has_deviances = function in ("summary", "deviance", *_RESIDUALS)
    if has_deviances and tolerance_for(fit) is NUMERICAL:
        return _for_exact_rows(probe, fit, function, arguments.get("type", "deviance"))
    return probe


def _for_exact_rows(probe: Probe, fit: Glm, function: str, kind: str) -> Probe:
    """The deviance of a row that the fit goes through, as in a saturated model, is rounding."""
    y, mu = _weighted_rows(fit)
    limits = {"deviance": (NUMERICAL, _deviance_scale(fit))}
    if is_exact(fit):
        limits["residuals"] = NUMERICAL, _response_scale(fit)
        limits["deviance.resid"] = limits["residuals"]
    has_logarithm = fit.family.family not in ("gaussian", "inverse.gaussian")
    if has_logarithm and (np.abs(y - mu) <= _EXACT_FIT * np.abs(y)).any():
        counts = 1.0 if fit.family.family == "Gamma" else 1 + y.max()
        limits["deviance.resid"] = ROOT_OF_ROUNDING, np.sqrt(fit.prior_weights.max() * counts)
    if probe.by_field:
        return replace(probe, field_limits=limits)
    is_deviance = function in _RESIDUALS and "deviance".startswith(kind)
    if own := limits.get("deviance.resid" if is_deviance else function):
        return replace(probe, tolerance=own[0], floor=own[1])
    return probe


def offsets_new_rows(_: object, arguments: Mapping[str, Any]) -> bool:
    """New rows have no offset if it was a vector; R then uses the training rows' regardless."""
    return isinstance(arguments.get("offset"), str | None)


def _predictions(rows: str) -> list[Probe]:
    return [
        _prediction("link", rows, _link_scale),
        _prediction("response", rows, _response_scale),
        *when(lambda fit, _: fit.family.family == "binomial", _labels(rows)),
    ]


def _prediction(kind: str, rows: str, floor: FloorRule) -> Probe:
    return Probe(
        f"predict, {kind}",
        f'predict(fit, {rows}, type = "{kind}")',
        lambda fit, newdata: fit.predict(newdata if rows else None, kind),
        tolerance_for,
        floor,
    )


def _labels(rows: str) -> Probe:
    # Groups with as many successes as failures are at one half but for rounding error.
    return Probe(
        "labels",
        f'predict(fit, {rows}, type = "response") > 0.5 + 1e-7',
        lambda fit, newdata: _above(fit.predict(newdata if rows else None, "response"), 0.5 + 1e-7),
    )


def _above(chances: Any, cut: float) -> Any:
    return np.where(np.isnan(chances), np.nan, chances > cut)


def _at_points(name: str, points: tuple[float, ...]) -> Probe:
    function, values = name.replace("_", "."), ", ".join(float(x).hex() for x in points)
    return Probe(
        function,
        f"suppressWarnings(lapply(c({values}), fit${function}))",
        lambda fit, _: [getattr(fit, name)(x) for x in points],
        NUMERICAL,
    )


def _theta_is_determined(fit: NegBin, _: Any) -> bool:
    """Counts that vary no more than Poisson's send theta to infinity, by rounding error."""
    return bool(fit.SE_theta < _LOOSE_THETA)


def _response(y: Any) -> RObject:
    return r_matrix(y) if np.ndim(y) == 2 else per_row(y)


_FIT = [
    *fields("iter converged boundary rank df.residual df.null"),
    *when(lambda fit, _: len(fit.coefficients), *fields("qr$pivot")),
    *fields("y prior.weights family$family family$link"),
    *fields("coefficients", tolerance_for, _coefficient_scale),
    *fields("linear.predictors", tolerance_for, _link_scale),
    *fields("residuals", _tail_tolerance, _link_scale),
    *fields("fitted.values", tolerance_for, _response_scale),
    *fields("weights", tolerance_for),
    *fields("deviance null.deviance", tolerance_for, _deviance_scale),
    *when(lambda fit, _: not is_exact(fit), *fields("aic", tolerance_for)),
]
_GLM = [
    *_FIT,
    *fields("offset", NUMERICAL),
    Probe("na.action", "as.vector(fit$na.action)", lambda fit, _: fit.na_action),
    *when(offsets_new_rows, *_predictions("newdata")),
    *when(
        lambda fit, arguments: not offsets_new_rows(fit, arguments),
        *_predictions(""),
        guard="!is.null(fit$offset)",
    ),
    *when(
        lambda fit, _: not is_exact(fit),
        Probe(
            "standard errors",
            "unname(coef(summary(fit))[, 2])",
            lambda fit, _: fit.summary().coefficients["Std. Error"],
            _tail_tolerance,
        ),
    ),
    *when(lambda fit, _: not prints_rounding_error(fit), PRINT, _SUMMARY),
]
# Each value on its own, since one tail would otherwise hide behind the other.
_LINK = [
    _at_points("linkfun", (1e-12, 0.01, 0.3, 0.5, 0.9, 1 - 1e-9)),
    _at_points("linkinv", (-800, -31, -29, -9, -1.5, 0, 1e-3, 0.7, 9, 31, 800)),
    _at_points("mu_eta", (-800, -31, -29, -9, -1.5, 0, 1e-3, 0.7, 3, 31, 800)),
    _at_points("valideta", (-1, 0, 1)),
]
_FAMILY = [
    *fields("family link varfun"),
    PRINT,
    *_LINK,
    _at_points("variance", (0.2, 3)),
    _at_points("validmu", (-1, 0, 0.5, 1, 2)),
    Probe(
        "dev.resids",
        "fit$dev.resids(c(0, 0.25, 1), c(0.1, 0.5, 0.7), c(1, 2, 3))",
        lambda fit, _: fit.dev_resids([0, 0.25, 1], [0.1, 0.5, 0.7], [1, 2, 3]),
        NUMERICAL,
    ),
]

_NEGBIN = [
    *when(
        _theta_is_determined,
        *_GLM,
        *fields("theta SE.theta twologlik", tolerance_for),
        *fields("th.warn"),
    ),
    *when(
        lambda fit, arguments: not _theta_is_determined(fit, arguments),
        *fields("rank df.residual y prior.weights"),
        *fields("coefficients", SEPARATED, _coefficient_scale),
        *fields("twologlik fitted.values", SEPARATED),
        Probe("predict", "predict(fit, newdata)", lambda fit, new: fit.predict(new), SEPARATED),
    ),
]
_THETA = [
    Probe("theta", "as.vector(fit)", lambda fit, _: float(fit), NUMERICAL),
    Probe("SE", 'attr(fit, "SE")', lambda fit, _: fit.SE, NUMERICAL),
    Probe("warn", 'attr(fit, "warn")', lambda fit, _: fit.warn),
]

_CONTROL_ARGUMENT = "R takes the arguments of glm.control through `...`."
_FAMILIES = "binomial gaussian Gamma inverse_gaussian poisson quasi quasibinomial quasipoisson"

NEEDS_MATHS = True
COUNTERPARTS = {
    "glm": Counterpart(
        _GLM,
        {"family": _family},
        exceptions=dict.fromkeys(("epsilon", "maxit", "trace"), _CONTROL_ARGUMENT),
        later=_later,
    ),
    "glm_nb": Counterpart(
        _NEGBIN,
        exceptions=dict.fromkeys(("epsilon", "maxit", "trace"), _CONTROL_ARGUMENT),
        later=_later,
    ),
    "negative_binomial": Counterpart(_FAMILY),
    "theta_ml": Counterpart(_THETA, dict.fromkeys(("y", "mu"), per_row)),
    "glm_fit": Counterpart(_FIT, {"family": _family, "x": r_matrix, "y": _response}),
    "glm_control": Counterpart(fields("epsilon maxit trace")),
    "make_link": Counterpart(_LINK),
    "power": Counterpart(_LINK),
} | dict.fromkeys(_FAMILIES.split(), Counterpart(_FAMILY))
