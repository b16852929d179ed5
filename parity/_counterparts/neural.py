"""nnet, multinom and the nnet package's helpers."""

from collections.abc import Mapping
from typing import Any

import numpy as np

import rcompat
from rcompat.learners.neural import information_matrix

from .._compare._probes import (
    PRINT,
    SUMMARY,
    Counterpart,
    Probe,
    fields,
    printed,
    value_probe,
    when,
)
from .._compare._reshaping import as_one_column, reshaped
from .._compare._tolerances import BITS, IDENTICAL, NUMERICAL, PSEUDO_INVERSE, Tolerance

# R's vcov drops singular values below this share of the largest.
_SINGULAR_BELOW = np.sqrt(np.finfo(np.float64).eps)
# Up to this condition number, an inverse is as accurate as anything else that LAPACK computes.
_WELL_CONDITIONED = 1e4
# R's censored Hessian divides twice by each case's likelihood, and overflows below this.
_TOO_SMALL_TO_SQUARE = 1e-150

# R's own route to the information forgets the fit's contrasts, and needs the call, which the
# probes of text blank out. So it is computed once and kept in the fit.
_KEEP_INFORMATION = """
if (is.null(fit$Hessian)) {
  inputs <- model.matrix(fit$terms, model.frame(fit), fit$contrasts)
  fit$Hessian <<- nnet:::multinomHess(fit, inputs)
}
fit$Hessian
"""


_NETWORK = [
    *fields("n nunits nconn conn nsunits entropy softmax censored convergence lev"),
    *fields("decay wts value fitted.values residuals", BITS),
    Probe("coefnames", "fit$coefnames", lambda fit, _: fit.coefnames),
    Probe("coef", "coef(fit)", lambda fit, _: fit.coef(), BITS),
    Probe("fitted", "fitted(fit)", lambda fit, _: fit.fitted(), BITS),
    PRINT,
]


def _predictions(kind: str, tolerance: Tolerance, setup: str = "") -> list[Probe]:
    of_training_rows = Probe(
        f"predict {kind}, training rows",
        f'{setup}\npredict(fit, type = "{kind}")',
        lambda fit, _: fit.predict(type=kind),
        tolerance,
    )
    of_new_rows = Probe(
        f"predict {kind}",
        f'{setup}\npredict(fit, newdata, type = "{kind}")',
        lambda fit, newdata: fit.predict(newdata, type=kind),
        tolerance,
    )
    return [of_training_rows, of_new_rows]


def _multinom_predictions(kind: str, tolerance: Tolerance) -> list[Probe]:
    """R reads out of bounds for the offsets of new rows."""
    of_training_rows, of_new_rows = _predictions(kind, tolerance)
    return [
        of_training_rows,
        *when(
            lambda fit, _: len(fit.coefnames) == len(fit.vcoefnames),
            of_new_rows,
            guard='is.null(attr(fit$terms, "offset"))',
        ),
    ]


def _targets(fit: Any) -> Any:
    return np.round(np.asarray(fit.fitted_values) + np.asarray(fit.residuals))


def _hessian_is_finite_in_r(fit: Any, _: Any) -> bool:
    if not fit.censored:
        return True
    likelihoods = (np.asarray(fit.fitted_values) * (_targets(fit) == 1)).sum(axis=1)
    return not likelihoods.min() < _TOO_SMALL_TO_SQUARE


def _has_empty_class(fit: Any) -> bool:
    if fit.lev is None:
        return False
    return not _targets(fit).any() if len(fit.lev) == 2 else fit.n[2] < len(fit.lev)


def _merges_rows(_: Any, arguments: Mapping[str, Any]) -> bool:
    return bool(arguments.get("summ"))


def _r_has_information(fit: Any, arguments: Mapping[str, Any]) -> bool:
    """R rebuilds the model matrix without merging rows, or dropping those whose weight is NA."""
    drops_rows = arguments.get("weights") is not None and fit.na_action is not None
    return fit.Hessian is not None or not (_merges_rows(fit, arguments) or drops_rows)


def _singular_values(fit: Any) -> Any:
    return np.linalg.svd(information_matrix(fit), compute_uv=False)


def _covariance_tolerance(fit: Any) -> Tolerance:
    values = _singular_values(fit)
    kept = values[values > _SINGULAR_BELOW * values[0]]
    return NUMERICAL if (kept * _WELL_CONDITIONED > values[0]).all() else PSEUDO_INVERSE


def _prints_sound_digits(fit: Any, _: Any) -> bool:
    """Else they may be LAPACK's rounding."""
    values = _singular_values(fit)
    return bool((values * _WELL_CONDITIONED > values[0]).all())


_NNET = [
    *fields("na.action"),
    *_NETWORK,
    *when(_hessian_is_finite_in_r, *fields("Hessian", NUMERICAL, floor=1.0)),
    SUMMARY,
    *_predictions("raw", BITS),
    *when(lambda fit, _: not _has_empty_class(fit), *_predictions("class", IDENTICAL)),
    # After an empty class R mislabels, unless it is told the outputs' names.
    *when(
        lambda fit, _: _has_empty_class(fit) and fit.n[2] > 1,
        *_predictions("class", IDENTICAL, setup="fit$lev <- colnames(fit$fitted.values)"),
        guard="fit$n[3] > 1 && fit$n[3] < length(fit$lev)",
    ),
]
_MULTINOM = [
    *fields("na.action"),
    # Under na.exclude, R would pad the merged rows as if they were the data's.
    *when(
        _merges_rows,
        Probe("rows are merged", "fit$na.action <<- NULL", lambda *_: None),
        guard='isTRUE(.arguments[["summ"]] > 0)',
    ),
    *_NETWORK,
    *fields("rank edf lab vcoefnames"),
    *fields("deviance AIC Hessian", BITS),
    Probe("weights", "as.vector(fit$weights)", lambda fit, _: fit.weights, BITS),
    Probe(
        "logLik, AIC and BIC",
        "c(logLik(fit), AIC(fit, k = 3), BIC(fit))",
        lambda fit, _: [float(fit.logLik()), rcompat.AIC(fit, k=3), fit.BIC()],
        NUMERICAL,
    ),
    *_multinom_predictions("probs", BITS),
    *_multinom_predictions("class", IDENTICAL),
    *when(
        _r_has_information,
        Probe("information", _KEEP_INFORMATION, lambda fit, _: information_matrix(fit), BITS),
        Probe("vcov", "vcov(fit)", lambda fit, _: fit.vcov(), _covariance_tolerance),
        *when(
            _prints_sound_digits,
            printed(
                "summary",
                "print(summary(fit, Wald.ratios = TRUE))",
                lambda fit, _: fit.summary(Wald_ratios=True),
            ),
        ),
    ),
]


def _later(probe: Probe, fit: Any, function: str, _: Any) -> Probe:
    """For several classes, R has the weights in a matrix and the intervals in one array."""
    is_binomial = fit.n[2] == 1
    if function == "confint" and not is_binomial:
        return reshaped(probe, lambda by_class: np.dstack(list(by_class.values())))
    is_column = probe.by_field and not is_binomial
    return reshaped(probe, as_one_column, "weights") if is_column else probe


_PASSED_ON = "R passes it on to nnet through its dots."

NEEDS_MATHS = True
COUNTERPARTS = {
    "nnet": Counterpart(_NNET, formals=("nnet::nnet.default", "nnet::nnet.formula")),
    "multinom": Counterpart(
        _MULTINOM,
        exceptions=dict.fromkeys(
            ["Wts", "decay", "maxit", "trace", "MaxNWts", "abstol", "reltol"], _PASSED_ON
        ),
        later=_later,
    ),
    "class_ind": Counterpart(value_probe()),
    "which_is_max": Counterpart(value_probe()),
}
