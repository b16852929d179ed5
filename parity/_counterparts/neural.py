"""nnet, multinom and the nnet package's helpers."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from rcompat.learners.neural._multinom_model import SINGULAR_BELOW

from .._compare._probes import PRINT, SUMMARY, Counterpart, Probe, fields, printed, value_probe
from .._compare._tolerances import BITS, IDENTICAL, NUMERICAL, PSEUDO_INVERSE, Tolerance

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


def _network_probes() -> list[Probe]:
    return [
        *fields("n nunits nconn conn nsunits entropy softmax censored convergence lev"),
        *fields("decay wts value fitted.values residuals", BITS),
        Probe("coefnames", "fit$coefnames", lambda fit, _: fit.coefnames),
        Probe("coef", "coef(fit)", lambda fit, _: fit.coef(), BITS),
        Probe("fitted", "fitted(fit)", lambda fit, _: fit.fitted(), BITS),
        PRINT,
    ]


def _predictions(kind: str, tolerance: Tolerance, new: bool = True, setup: str = "") -> list[Probe]:
    probes = [
        Probe(
            f"predict {kind}, training rows",
            f'{setup}\npredict(fit, type = "{kind}")',
            lambda fit, _: fit.predict(type=kind),
            tolerance,
        ),
        Probe(
            f"predict {kind}",
            f'{setup}\npredict(fit, newdata, type = "{kind}")',
            lambda fit, newdata: fit.predict(newdata, type=kind),
            tolerance,
        ),
    ]
    return probes[: 1 + new]


def _nnet_probes(fit: Any, _arguments: Mapping[str, Any]) -> Iterator[Probe]:
    yield from [*fields("na.action"), *_network_probes()]
    if not (fit.censored and _least_censored_likelihood(fit) < _TOO_SMALL_TO_SQUARE):
        yield from fields("Hessian", NUMERICAL, floor=1.0)
    yield SUMMARY
    yield from _predictions("raw", BITS)
    if fit._level_codes is None:
        yield from _predictions("class", IDENTICAL)
    elif fit.n[2] > 1:  # after an empty class R mislabels, unless it is told the outputs' names
        yield from _predictions("class", IDENTICAL, setup="fit$lev <- colnames(fit$fitted.values)")


def _least_censored_likelihood(fit: Any) -> float:
    possible = np.round(fit._fitted + fit._residuals) == 1
    return (fit._fitted * possible).sum(axis=1).min()


def _multinom_probes(fit: Any, arguments: Mapping[str, Any]) -> Iterator[Probe]:
    yield from fields("na.action")
    if fit._merged:  # under na.exclude, R would pad the merged rows as if they were the data's
        yield Probe("rows are merged", "fit$na.action <<- NULL", lambda *_: None)
    yield from _network_probes()
    yield from fields("rank edf lab vcoefnames")
    yield from fields("deviance AIC Hessian", BITS)
    yield Probe("weights", "as.vector(fit$weights)", lambda fit, _: fit.weights, BITS)
    yield Probe(
        "logLik, AIC and BIC",
        "c(logLik(fit), AIC(fit, k = 3), BIC(fit))",
        lambda fit, _: [float(fit.logLik()), fit._AIC_method(k=3), fit.BIC()],
        NUMERICAL,
    )
    # R reads out of bounds for the offsets of new rows.
    has_offset = len(fit.coefnames) > len(fit.vcoefnames)
    yield from _predictions("probs", BITS, new=not has_offset)
    yield from _predictions("class", IDENTICAL, new=not has_offset)
    # R rebuilds the model matrix without merging rows, or dropping those whose weight is NA.
    other_rows = fit._merged or (arguments.get("weights") is not None and fit.na_action is not None)
    if fit.Hessian is not None or not other_rows:
        yield Probe("information", _KEEP_INFORMATION, lambda fit, _: fit._information(), BITS)
        yield from _covariance_probes(fit._information())


def _covariance_probes(information: Any) -> Iterator[Probe]:
    values = np.linalg.svd(information, compute_uv=False)
    kept = values[values > SINGULAR_BELOW * values[0]]
    stable = bool((kept * _WELL_CONDITIONED > values[0]).all())
    tolerance = NUMERICAL if stable else PSEUDO_INVERSE
    yield Probe("vcov", "vcov(fit)", lambda fit, _: fit.vcov(), tolerance)
    if stable and len(kept) == len(values):  # else the printed digits may be LAPACK's rounding
        yield printed(
            "summary",
            "print(summary(fit, Wald.ratios = TRUE))",
            lambda fit, _: fit.summary(Wald_ratios=True),
        )


_PASSED_ON = "R passes it on to nnet through its dots."

COUNTERPARTS = {
    "nnet": Counterpart(_nnet_probes, formals=("nnet::nnet.default", "nnet::nnet.formula")),
    "multinom": Counterpart(
        _multinom_probes,
        exceptions=dict.fromkeys(
            ["Wts", "decay", "maxit", "trace", "MaxNWts", "abstol", "reltol"], _PASSED_ON
        ),
    ),
    "class_ind": Counterpart(value_probe()),
    "which_is_max": Counterpart(value_probe()),
}
