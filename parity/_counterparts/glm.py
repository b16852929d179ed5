"""``glm``, ``glm.fit`` and the families.

R's own builds agree on a fit only as far as the data determines it, so the tolerance and the choice
of probes depend on the fit: see `tolerance_for`, `is_exact` and `prints_rounding_error`.
"""

import re
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from rcompat import Glm, GlmControl, GlmFamily, GlmLink
from rcompat.learners.glm._family import as_family

from .._compare._probes import PRINT, Counterpart, Probe, fields, printed
from .._compare._tolerances import (
    NEARLY_COLLINEAR,
    NUMERICAL,
    QUASI_SEPARATED,
    SEPARATED,
    Tolerance,
)
from .._r._nodes import Node, code, r_call, r_list, r_matrix, to_r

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
#: A number such as 1.5625, whose last bit decides whether it prints as 1.562 or as 1.563.
_TIE = re.compile(r"\d\.\d{3,7}50+e")

# Before 4.3, R's summary began with quantiles of the residuals.
_SUMMARY = printed(
    "summary",
    r"""text <- paste0(capture.output(print(summary(fit))), "\n", collapse = "")
    cat(sub("(?s)Deviance Residuals: \n.*?\n\n", "", text, perl = TRUE))""",
    lambda fit, _: fit.summary(),
)


@to_r.register
def _control(control: GlmControl) -> Node:
    return r_list(vars(control))


@to_r.register
def _link(link: GlmLink) -> Node:
    if link._exponent is None:
        return r_call("stats::make.link", link.name)
    return r_call("stats::power", link._exponent)


@to_r.register
def _family(family: GlmFamily) -> Node:
    # The text is made of names from rcompat's own tables, and a number.
    return code(f"stats::{family._r_text()}")


def tolerance_for(fit: Glm) -> Tolerance:
    """The looser tolerances are for coefficients that head for infinity or are barely defined."""
    solution = fit._solution
    weighted = fit._prior > 0
    room = fit.family.variance(solution.mu[weighted])
    at_limit = (room < _NEAR_LIMIT) & (fit.family.variance(fit._y[weighted]) == 0)
    if not at_limit.any():
        return NEARLY_COLLINEAR if _condition(fit) > _ILL_CONDITIONED else NUMERICAL
    return QUASI_SEPARATED if fit.converged and not is_exact(fit) else SEPARATED


def _condition(fit: Glm) -> float:
    if fit.rank == 0:
        return 1.0
    factor = fit._decomposition.triangle()[: fit.rank, : fit.rank]
    return float(np.linalg.cond(factor / np.hypot.reduce(factor, axis=0, initial=0.0)))


def is_exact(fit: Glm) -> bool:
    """Whether the fit goes through the data, so that its deviance is mostly rounding error."""
    y, mu = fit._y[fit._prior > 0], fit._solution.mu[fit._prior > 0]
    return bool(np.abs(y - mu).max(initial=0) <= _EXACT_FIT * (np.abs(y).max(initial=0) or 1))


def prints_rounding_error(fit: Glm) -> bool:
    """Whether R's text would show digits that depend on its BLAS, such as 1e-17 for 0."""
    effects = np.abs(fit._solution.coefficients) * np.abs(fit._columns).max(axis=1)
    has_zero = (effects <= _NEGLIGIBLE * _link_scale(fit)).any()
    shown = (*fit._solution.coefficients, fit.deviance, fit.null_deviance)
    has_tie = any(_TIE.match(f"{abs(value):.11e}") for value in shown)
    return bool(has_zero) or has_tie or is_exact(fit) or tolerance_for(fit) is not NUMERICAL


def _tail_tolerance(fit: Glm) -> Tolerance:
    """For what divides by ``1 - mu``, which is left with few digits when ``mu`` is nearly 1."""
    tolerance = tolerance_for(fit)
    is_coarse = np.abs(1 - fit._solution.mu).min() * tolerance.limit < 100 * np.spacing(1.0)
    return SEPARATED if tolerance is QUASI_SEPARATED and is_coarse else tolerance


def _link_scale(fit: Glm) -> float:
    """The size of the working response, against which differences on the link scale count."""
    used = fit._solution.weights > 0
    weights, response = fit._solution.weights[used], fit._solution.working_response[used]
    size = float(np.average(np.abs(response), weights=weights)) if used.any() else 0.0
    return max(size, 1.0) if fit.family.link in _UNITLESS_LINKS else size


def _fit_probes(fit: Glm, _: Mapping[str, Any]) -> Iterator[Probe]:
    tolerance, scale = tolerance_for(fit), _link_scale(fit)
    yield from fields("iter converged boundary rank df.residual df.null")
    if fit._names:
        yield from fields("qr$pivot")
    yield from fields("y prior.weights family$family family$link")
    yield from fields("coefficients", tolerance, scale / (np.abs(fit._columns).max(initial=0) or 1))
    yield from fields("linear.predictors", tolerance, scale)
    yield from fields("residuals", _tail_tolerance(fit), scale)
    yield from fields("fitted.values", tolerance, np.abs(fit._y).max())
    yield from fields("weights", tolerance)
    if is_exact(fit):
        yield from fields("deviance null.deviance", tolerance, np.sum(fit._prior * (1 + fit._y**2)))
    else:
        yield from fields("deviance null.deviance aic", tolerance)


def _glm_probes(fit: Glm, arguments: Mapping[str, Any]) -> Iterator[Probe]:
    yield from _fit_probes(fit, arguments)
    tolerance = tolerance_for(fit)
    yield from fields("offset", NUMERICAL)
    yield Probe("na.action", "as.vector(fit$na.action)", lambda fit, _: fit.na_action)
    # New rows have no offset if it was a vector; R then uses the training rows' regardless.
    rows = "newdata" if isinstance(arguments.get("offset"), str | None) else ""
    yield _prediction("link", rows, tolerance, _link_scale(fit))
    yield _prediction("response", rows, tolerance, np.abs(fit._y).max())
    if fit.family.family == "binomial":
        yield _labels(rows)
    if not is_exact(fit):
        yield Probe(
            "standard errors",
            "unname(coef(summary(fit))[, 2])",
            lambda fit, _: fit.summary().coefficients["Std. Error"],
            _tail_tolerance(fit),
        )
    if not prints_rounding_error(fit):
        yield from (PRINT, _SUMMARY)


def _prediction(kind: str, rows: str, tolerance: Tolerance, floor: float) -> Probe:
    return Probe(
        f"predict, {kind}",
        f'predict(fit, {rows}, type = "{kind}")',
        lambda fit, newdata: fit.predict(newdata if rows else None, kind),
        tolerance,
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


def _link_probes(link: GlmLink | GlmFamily, _: Mapping[str, Any]) -> Iterator[Probe]:
    """Each value on its own, since one tail would otherwise hide behind the other."""
    for name, points in {
        "linkfun": (1e-12, 0.01, 0.3, 0.5, 0.9, 1 - 1e-9),
        "linkinv": (-800, -31, -29, -9, -1.5, 0, 1e-3, 0.7, 9, 31, 800),
        "mu_eta": (-800, -31, -29, -9, -1.5, 0, 1e-3, 0.7, 3, 31, 800),
        "valideta": (-1, 0, 1),
    }.items():
        yield _at_points(name, points)


def _family_probes(family: GlmFamily, arguments: Mapping[str, Any]) -> Iterator[Probe]:
    yield from (*fields("family link varfun"), PRINT, *_link_probes(family, arguments))
    yield _at_points("variance", (0.2, 3))
    yield _at_points("validmu", (-1, 0, 0.5, 1, 2))
    yield Probe(
        "dev.resids",
        "fit$dev.resids(c(0, 0.25, 1), c(0.1, 0.5, 0.7), c(1, 2, 3))",
        lambda fit, _: fit.dev_resids([0, 0.25, 1], [0.1, 0.5, 0.7], [1, 2, 3]),
        NUMERICAL,
    )


def _at_points(name: str, points: tuple[float, ...]) -> Probe:
    function, values = name.replace("_", "."), ", ".join(float(x).hex() for x in points)
    return Probe(
        function,
        f"suppressWarnings(lapply(c({values}), fit${function}))",
        lambda fit, _: [getattr(fit, name)(x) for x in points],
        NUMERICAL,
    )


def _response(y: Any) -> Node:
    return r_matrix(y) if np.ndim(y) == 2 else to_r(y)


_CONTROL_ARGUMENT = "R takes the arguments of glm.control through `...`."
_FAMILIES = "binomial gaussian Gamma inverse_gaussian poisson quasi quasibinomial quasipoisson"

COUNTERPARTS = {
    "glm": Counterpart(
        _glm_probes,
        {"family": as_family},
        exceptions=dict.fromkeys(("epsilon", "maxit", "trace"), _CONTROL_ARGUMENT),
    ),
    "glm_fit": Counterpart(_fit_probes, {"family": as_family, "x": r_matrix, "y": _response}),
    "glm_control": Counterpart(lambda *_: fields("epsilon maxit trace")),
    "make_link": Counterpart(_link_probes),
    "power": Counterpart(_link_probes),
} | dict.fromkeys(_FAMILIES.split(), Counterpart(_family_probes))
