"""Saved ``glm`` and ``negbin`` objects."""

import re
from typing import Any

import numpy as np

from ...base._errors import ReadError
from ...base._types import Floats, Ints
from ...conversion._language import call_of
from ...conversion._r_code import call_object, forwarder, tagged_call
from ...conversion._r_terms import (
    contrasts_object,
    formula_as_given,
    na_action_object,
    row_labels,
    xlevels_object,
)
from ...conversion._slimmed import Dispensable, first_missing
from ...conversion._specs import check_columns
from ...conversion._to_r import labelled, labelled_like, named_list
from ...formula import Block
from ...linear import FormulaSource
from ...linear._saved import (
    frame_object,
    matrix_object,
    missing_from_qr,
    qr_object,
    read_columns,
    read_offset,
    read_pivot,
    read_rows,
    read_selection,
    read_source,
    selection_object,
    source_terms,
    unrotated,
)
from ...robject import (
    NULL,
    Fields,
    RObject,
    call,
    captured,
    doubles,
    environment,
    strings,
    symbol,
)
from ._control import GlmControl, glm_control
from ._family import _FAMILY_VARIANCES, _LINKS, _QUASI_VARIANCES, GlmFamily
from ._model import Glm
from ._negbin import NegBin
from ._scoring import Solution

_BY_ROW = ("fitted.values", "linear.predictors", "residuals", "weights", "prior.weights", "y")
_NEGBIN_FIELDS = (
    "th.warn terms call model na.action x theta SE.theta twologlik contrasts xlevels method "
    "control offset anova"
)


def read_glm(saved: RObject) -> Glm:
    return Glm(**_read_fields(Fields.of(saved, "the glm"), "glm"))


def read_negbin(saved: RObject) -> NegBin:
    model = Fields.of(saved, "the negbin")
    spare = Dispensable(model)
    return NegBin(
        **_read_fields(model, "glm_nb"),
        theta=spare.number("theta"),
        SE_theta=spare.number("SE.theta"),
        twologlik=spare.number("twologlik"),
        th_warn=model.labels("th.warn", 1)[0] if "th.warn" in spare else None,
    )


def _read_fields(model: Fields, function: str) -> dict[str, Any]:
    spare, family = Dispensable(model), _family(model.part("family"))
    rows, count = read_rows(model, _BY_ROW)
    solution, source = _solution(model, count), read_source(model, rows)
    check_columns(source.spec, len(solution.coefficients))
    response = None if source.variables is None else source.variables[0]
    return {
        "call": call_of(model.get("call"), function),
        "family": family,
        "control": spare.read("control", lambda: _control(model.part("control"))),
        "_names": model["coefficients"].names or source.spec.names,
        "_columns": read_columns(
            model, source, rows, solution.weights, solution.pivot, solution.rank
        ),
        "_y": _response(spare, solution, family, count),
        "_prior": spare.numbers("prior.weights", count),
        "_trials": response.values.sum(axis=1) if isinstance(response, Block) else None,
        "_offset": read_offset(model, source, count),
        "_intercept": source.spec.intercept,
        "_solution": solution,
        "_rows": rows,
        "_source": source,
        "_fitted_null_deviance": spare.number("null.deviance"),
        "_saved_aic": spare.number("aic"),
        "_saved_weighted": _weighted_count(model),
        "_selection": read_selection(model),
    }


def _control(saved: Fields) -> GlmControl:
    return glm_control(saved.number("epsilon"), saved.integer("maxit"), saved.flag("trace"))


def _weighted_count(model: Fields) -> int | None:
    if "prior.weights" in Dispensable(model) or "df.residual" not in model:
        return None
    return model.integer("df.residual") + model.integer("rank")


def _response(spare: Dispensable, solution: Solution, family: GlmFamily, count: int | None) -> Any:
    if first_missing(solution.eta, solution.mu) is None:
        means, slopes, _ = family._invert(solution.eta)
        if not np.allclose(means, solution.mu, rtol=1e-8, atol=1e-12, equal_nan=True):
            raise ReadError(f"the glm's fitted values do not follow from the link '{family.link}'")
        if "y" not in spare and "residuals" in spare:
            return solution.mu + solution.residuals * slopes
    return spare.numbers("y", count)


def _family(saved: Fields) -> GlmFamily:
    (name,), theta = saved.labels("family", 1), None
    if shape := re.fullmatch(r"Negative Binomial\(([0-9]+(?:\.[0-9]+)?(?:e[-+][0-9]+)?)\)", name):
        theta = _theta(saved, float(shape[1]))
    else:
        name = saved.choice("family", [*_FAMILY_VARIANCES, "quasi"])
    variance = saved.choice("varfun", list(_QUASI_VARIANCES)) if name == "quasi" else None
    (link,) = saved.labels("link", 1)
    if not link.startswith("mu^"):
        return GlmFamily(name, saved.choice("link", list(_LINKS)), variance, None, theta)
    # The name has the exponent rounded; the link's functions hold all of it.
    exponent = Fields(captured(saved["linkinv"]), "the power link").number("lambda")
    saved.check(0 < exponent < np.inf, "link")
    return GlmFamily(name, link, variance, exponent, theta)


def _theta(family: Fields, rounded: float) -> float:
    """The name has it rounded; the family's functions hold all of it."""
    for name in ("variance", "dev.resids", "aic", "validmu", "simulate"):
        held = Fields(captured(family.get(name)), "the negative binomial family")
        if ".Theta" in held:
            family.check(0 < held.number(".Theta") < np.inf, "family")
            return held.number(".Theta")
    family.check(0 < rounded < np.inf, "family")
    return rounded


def _solution(model: Fields, count: int | None) -> Solution:
    spare, coefficients = Dispensable(model), model.numbers("coefficients", None)
    width, weights = len(coefficients), spare.numbers("weights", count)
    rank = model.integer("rank", high=width)
    if "weights" in spare:
        model.check((weights >= 0).all() and (weights > 0).sum() >= rank, "weights")
    pivot: Ints = np.arange(0, dtype=np.int64)
    if width:
        pivot = spare.read("qr", lambda: read_pivot(model, width))
    return Solution(
        coefficients=coefficients,
        eta=spare.numbers("linear.predictors", count),
        mu=spare.numbers("fitted.values", count),
        residuals=spare.numbers("residuals", count),
        weights=weights,
        working_response=_working_response(model, rank, weights),
        pivot=pivot,
        rank=rank,
        deviance=spare.number("deviance"),
        iterations=spare.integer("iter"),
        converged=spare.flag("converged"),
        boundary=spare.flag("boundary"),
    )


def _working_response(model: Fields, rank: int, weights: Floats) -> Any:
    if (missing := first_missing(weights, missing_from_qr(model))) is not None:
        return missing
    used, target, spare = weights > 0, np.zeros(len(weights)), Dispensable(model)
    if model["coefficients"].length:
        if "effects" not in spare:
            return spare.missing("effects")
        effects = model.numbers("effects", int(used.sum()), 1)
        target[used] = unrotated(model, effects, rank, weights[used])[:, 0]
    return target


def write_glm(fit: Glm) -> RObject:
    """A fit by `glm_fit` is, as in R, a list without a class."""
    if fit._source is None:
        return named_list(_fit_fields(fit))
    return named_list(_fit_fields(fit) | _formula_fields(fit, fit._source, "glm"), "glm", "lm")


def write_negbin(fit: NegBin) -> RObject:
    assert fit._source is not None
    fields = _formula_fields(fit, fit._source, "glm.nb")
    fields |= {"th.warn": fit.th_warn, "theta": fit.theta, "SE.theta": fit.SE_theta}
    fields |= {"twologlik": fit.twologlik, "contrasts": contrasts_object(fit._spec)}
    fields["offset"] = None if fit._offset is None else fields["offset"]
    own = {name: fields[name] for name in _NEGBIN_FIELDS.split()}
    return named_list(_fit_fields(fit) | own, "negbin", "glm", "lm")


def _fit_fields(fit: Glm) -> dict[str, Any]:
    rows, solution = row_labels(fit._rows), fit._solution
    return {
        "coefficients": labelled_like(fit.coefficients),
        "residuals": labelled(solution.residuals, rows),
        "fitted.values": labelled(solution.mu, rows),
        "effects": labelled_like(fit.effects),
        "R": labelled_like(fit.R),
        "rank": fit.rank,
        "qr": qr_object(fit, fit.qr, rows, "qr rank qraux pivot tol"),
        "family": _family_object(fit.family),
        "linear.predictors": labelled(solution.eta, rows),
        "deviance": fit.deviance,
        "aic": fit.aic,
        "null.deviance": fit.null_deviance,
        "iter": fit.iter,
        "weights": labelled(solution.weights, rows),
        "prior.weights": labelled(fit._prior, rows),
        "df.residual": fit.df_residual,
        "df.null": fit.df_null,
        "y": None if fit.y is None else labelled(fit._y, rows),
        "converged": fit.converged,
        "boundary": fit.boundary,
    }


def _formula_fields(fit: Glm, source: FormulaSource, function: str) -> dict[str, Any]:
    spec, terms = source.spec, source_terms(source)
    return {
        "model": frame_object(source, terms, fit._rows),
        "na.action": na_action_object(fit._rows),
        "x": matrix_object(fit, spec, row_labels(fit._rows)) if source.shows_x else None,
        "call": call_object(fit.call, function),
        "formula": formula_as_given(call_object(fit.call, function), spec.frame),
        "terms": terms,
        "data": environment(),  # as after R's fit without a data frame
        "offset": labelled(fit._offset, None),
        "control": vars(fit.control) | {"maxit": float(fit.control.maxit)},
        "method": fit.method,
        "contrasts": contrasts_object(spec) or NULL,
        "xlevels": xlevels_object(spec.frame),
        "anova": selection_object(fit),
    }


def _family_object(family: GlmFamily) -> RObject:
    """Each function asks the session's own ``stats`` for the real one, and calls it."""
    link, variables = strings(family.link), {}
    if family._exponent is not None:
        link = tagged_call("stats::power", [(None, symbol("lambda"))])
        variables["lambda"] = doubles([family._exponent])
    variance = [("variance", strings(family.varfun))] if family.varfun else []
    maker = f"stats::{family.family}"
    if family._theta is not None:
        maker, variables[".Theta"] = "MASS::negative.binomial", doubles([family._theta])
        variance = [("theta", doubles([family._theta]))]
    original = tagged_call(maker, [("link", link), *variance])
    fields: dict[str, object] = {"family": family.family, "link": family.link}
    for name in ("linkfun", "linkinv", "variance", "dev.resids", "aic", "mu.eta"):
        fields[name] = forwarder(original, name, variables)
    # R evaluates this among glm.fit's variables. It does not depend on the link.
    usual = tagged_call(maker, [*variance])
    fields["initialize"] = call("eval", call("$", usual, symbol("initialize")))
    simulates = family.family in ("binomial", "poisson", "Gamma", "inverse.gaussian")
    simulates |= family._theta is not None
    for name in ("validmu", "valideta", *["simulate"] * simulates):
        fields[name] = forwarder(original, name, variables)
    dispersion = family.dispersion if family._theta is None else None
    return named_list(fields | {"varfun": family.varfun, "dispersion": dispersion}, "family")
