"""Saved ``glm`` objects."""

from dataclasses import replace
from typing import Any

import numpy as np

from ...base._columns import LOGICAL, Column, Factor, as_column
from ...base._errors import FormulaError, RDefectWarning, ReadError, warn
from ...base._types import Floats, Ints
from ...conversion._frames import row_names
from ...conversion._language import argument_of, call_of, code_of
from ...conversion._r_code import call_object, forwarder, tagged_call
from ...conversion._r_terms import (
    contrasts_object,
    formula_as_given,
    model_frame_object,
    na_action_object,
    row_labels,
    terms_object,
    xlevels_object,
)
from ...conversion._slimmed import Dispensable, first_missing
from ...conversion._specs import check_columns, design_of
from ...conversion._to_r import labelled, labelled_like, named_list
from ...conversion._values import fitted_rows
from ...formula import Block, DesignSpec, Frame, Rows, Value, canonical_text
from ...robject import (
    NULL,
    Fields,
    RObject,
    call,
    captured,
    doubles,
    environment,
    integers,
    strings,
    symbol,
    with_attributes,
)
from ._control import GlmControl, glm_control
from ._family import _FAMILY_VARIANCES, _LINKS, _QUASI_VARIANCES, GlmFamily
from ._fields import FormulaSource
from ._model import Glm
from ._scoring import Solution

_BY_ROW = ("fitted.values", "linear.predictors", "residuals", "weights", "prior.weights", "y")


def read_glm(saved: RObject) -> Glm:
    model = Fields.of(saved, "the glm")
    spare, family = Dispensable(model), _family(model.part("family"))
    names, count = spare.rows(*_BY_ROW)
    if count is None and "model" in spare:
        names, count = row_names(model["model"])
    elif count is None:
        count = spare.rows("x", "offset")[1]
    solution, rows = _solution(model, count), fitted_rows(model, names, count)
    source = _source(model, rows)
    check_columns(source.spec, len(solution.coefficients))
    response = None if source.variables is None else source.variables[0]
    has_offset = "offset" in spare or source.spec.terms.offsets or _has_offset_argument(model)
    return Glm(
        call=call_of(model.get("call"), "glm"),
        family=family,
        control=spare.read("control", lambda: _control(model.part("control"))),
        _names=model["coefficients"].names or source.spec.names,
        _columns=_columns(model, source, solution, rows),
        _y=_response(spare, solution, family, count),
        _prior=spare.numbers("prior.weights", count),
        _trials=response.values.sum(axis=1) if isinstance(response, Block) else None,
        _offset=spare.numbers("offset", count) if has_offset else None,
        _intercept=source.spec.intercept,
        _solution=solution,
        _rows=rows,
        _source=source,
        _fitted_null_deviance=spare.number("null.deviance"),
        _saved_aic=spare.number("aic"),
        _saved_weighted=_weighted_count(model),
    )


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
    name = saved.choice("family", [*_FAMILY_VARIANCES, "quasi"])
    variance = saved.choice("varfun", list(_QUASI_VARIANCES)) if name == "quasi" else None
    (link,) = saved.labels("link", 1)
    if not link.startswith("mu^"):
        return GlmFamily(name, saved.choice("link", list(_LINKS)), variance)
    # The name has the exponent rounded; the link's functions hold all of it.
    exponent = Fields(captured(saved["linkinv"]), "the power link").number("lambda")
    saved.check(0 < exponent < np.inf, "link")
    return GlmFamily(name, link, variance, exponent)


def _solution(model: Fields, count: int | None) -> Solution:
    spare, coefficients = Dispensable(model), model.numbers("coefficients", None)
    width, weights = len(coefficients), spare.numbers("weights", count)
    rank = model.integer("rank", high=width)
    if "weights" in spare:
        model.check((weights >= 0).all() and (weights > 0).sum() >= rank, "weights")
    pivot: Ints = np.arange(0, dtype=np.int64)
    if width:
        pivot = spare.read("qr", lambda: _pivot(model, width))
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


def _pivot(model: Fields, width: int) -> Ints:
    pivot = model.part("qr").integers("pivot", width, low=1, high=width) - 1
    model.check(len(set(pivot.tolist())) == width, "qr")
    return pivot


def _missing_from_last_step(model: Fields) -> Any:
    """The first that is gone of the parts which hold the last least-squares problem."""
    spare, qr = Dispensable(model), Dispensable(model.part("qr"))
    if "weights" not in spare:
        return spare.missing("weights")
    gone = [name for name in ("qr", "qraux") if name not in qr and model["coefficients"].length]
    return spare.missing(f"qr${gone[0]}") if gone else None


def _working_response(model: Fields, rank: int, weights: Floats) -> Any:
    if (missing := _missing_from_last_step(model)) is not None:
        return missing
    used, target, spare = weights > 0, np.zeros(len(weights)), Dispensable(model)
    if model["coefficients"].length:
        if "effects" not in spare:
            return spare.missing("effects")
        effects = model.numbers("effects", int(used.sum()), 1)
        target[used] = _unrotated(model, effects, rank, weights[used])[:, 0]
    return target


def _has_offset_argument(model: Fields) -> bool:
    classes = model["terms"].attribute("dataClasses")
    return "(offset)" in (classes.names or ())


def _unrotated(model: Fields, rotated: Floats, rank: int, weights: Floats) -> Floats:
    """Undo the saved QR decomposition's reflections, the last first, and then the weights."""
    qr, width = model.part("qr"), model["coefficients"].length
    packed, leading = qr.numbers("qr", len(rotated), width), qr.numbers("qraux", width)
    values = rotated.copy()
    for step in reversed(range(min(rank, len(values) - 1))):
        if leading[step] != 0:
            normal = np.append(leading[step], packed[step + 1 :, step])
            values[step:] -= np.outer(normal, normal @ values[step:] / leading[step])
    return values / np.sqrt(weights)[:, None]


def _source(model: Fields, rows: Rows) -> FormulaSource:
    spec = design_of(model, intercept_column=True)
    source = FormulaSource(
        spec, shows_x=model.get("x").length > 0, shows_y=model.get("y").length > 0
    )
    extras: dict[str, Column] = {}
    if model.get("model").length:
        frame, names = model["model"], spec.terms.names
        model.check(frame.kind == "list" and frame.length >= len(names), "model")
        model.check(spec.terms.has_response, "terms")
        further = (frame.names or ())[len(names) :]  # such as "(weights)"
        saved = Fields(dict(zip((*names, *further), frame.value)), "the frame")
        response, *others = (_variable(saved, name, spec, len(rows)) for name in names)
        extras = {name[1:-1]: saved.numbers(name, len(rows)) for name in further}
        source = replace(source, variables=(response, dict(zip(names[1:], others)), extras))
    if not _has_offset_argument(model):
        return source
    if (offset := argument_of(model.get("call"), "offset")) is NULL:
        warn(
            "the glm was saved without its call, so as in R new rows get no offset", RDefectWarning
        )
        return source
    try:
        code = canonical_text(code_of(offset))
    except FormulaError:  # such as `log(d$n)`, which belongs to the training rows alone
        if "offset" not in extras:
            raise
        return replace(source, offset_vector=rows.pad(extras["offset"]))
    return replace(source, spec=replace(spec, frame=replace(spec.frame, offset_code=code)))


def _variable(frame: Fields, name: str, spec: DesignSpec, count: int) -> Value:
    """One column of the saved model frame, in the type that the terms declare."""
    saved, levels = frame[name], spec.frame.levels.get(name)
    if name in spec.frame.blocks:
        return Block(frame.numbers(name, count, len(spec.frame.blocks[name])), saved.dimnames(1))
    if saved.kind == "logical":
        frame.check(levels is LOGICAL, name)
        return Factor((frame.numbers(name, count) != 0).astype(np.int32), LOGICAL)
    if saved.kind != "character" and "factor" not in saved.classes:
        frame.check(levels is None, name)
        return frame.numbers(name, count)
    is_text = saved.kind == "character"
    factor = as_column(frame.labels(name, count), name) if is_text else frame.factor(name, count)
    assert isinstance(factor, Factor)
    frame.check(levels is not None or name == spec.terms.response_name, name)
    return factor if levels is None else factor.recode(levels, name)


def _columns(model: Fields, source: FormulaSource, solution: Solution, rows: Rows) -> Floats:
    """The model matrix, transposed: from the model frame or, failing that, the decomposition."""
    width = len(solution.coefficients)
    if model.get("x").length:
        return model.numbers("x", len(rows), width).T.copy()
    if source.variables is not None:
        response, columns, _ = source.variables
        frame = Frame(source.spec.frame, response, columns, None, None, {}, rows)
        return source.spec.matrix_of(frame, "F").values.T
    if (missing := _missing_from_last_step(model)) is not None:
        return missing
    used, matrix = solution.weights > 0, np.full((width, len(rows)), np.nan)
    if width:
        triangle = np.triu(model.part("qr").numbers("qr", int(used.sum()), width))
        triangle[solution.rank :] = 0.0
        found = _unrotated(model, triangle, solution.rank, solution.weights[used])
        matrix[solution.pivot[:, None], np.flatnonzero(used)] = found.T
    return matrix


def write_glm(fit: Glm) -> RObject:
    """A fit by `glm_fit` is, as in R, a list without a class."""
    rows, solution, source = row_labels(fit._rows), fit._solution, fit._source
    fields = {
        "coefficients": labelled_like(fit.coefficients),
        "residuals": labelled(solution.residuals, rows),
        "fitted.values": labelled(solution.mu, rows),
        "effects": labelled_like(fit.effects),
        "R": labelled_like(fit.R),
        "rank": fit.rank,
        "qr": _qr_object(fit, rows),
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
    if source is None:
        return named_list(fields)
    spec = source.spec
    has_vector = source.offset_vector is not None
    terms = terms_object(spec.frame, extras=["offset"] * bool(spec.frame.offset_code or has_vector))
    fields |= {
        "model": _model_object(source, terms, fit._rows),
        "na.action": na_action_object(fit._rows),
        "x": _matrix_object(fit, spec, rows) if source.shows_x else None,
        "call": call_object(fit.call, "glm"),
        "formula": formula_as_given(call_object(fit.call, "glm"), spec.frame),
        "terms": terms,
        "data": environment(),  # as after R's fit without a data frame
        "offset": labelled(fit._offset, None),
        "control": vars(fit.control) | {"maxit": float(fit.control.maxit)},
        "method": fit.method,
        "contrasts": contrasts_object(spec) or NULL,
        "xlevels": xlevels_object(spec.frame),
    }
    return named_list(fields, "glm", "lm")


def _qr_object(fit: Glm, rows: list[str]) -> RObject | None:
    if (qr := fit.qr) is None:
        return None
    used = [name for name, weight in zip(rows, fit._solution.weights.tolist()) if weight > 0]
    return named_list(vars(qr) | {"qr": labelled(qr.qr, used, qr.qr.columns)}, "qr")


def _family_object(family: GlmFamily) -> RObject:
    """Each function asks the session's own ``stats`` for the real one, and calls it."""
    link, variables = strings(family.link), {}
    if family._exponent is not None:
        link = tagged_call("stats::power", [(None, symbol("lambda"))])
        variables["lambda"] = doubles([family._exponent])
    variance = [("variance", strings(family.varfun))] if family.varfun else []
    original = tagged_call(f"stats::{family.family}", [("link", link), *variance])
    fields: dict[str, object] = {"family": family.family, "link": family.link}
    for name in ("linkfun", "linkinv", "variance", "dev.resids", "aic", "mu.eta"):
        fields[name] = forwarder(original, name, variables)
    # R evaluates this among glm.fit's variables. It does not depend on the link.
    usual = tagged_call(f"stats::{family.family}", [*variance])
    fields["initialize"] = call("eval", call("$", usual, symbol("initialize")))
    simulates = family.family in ("binomial", "poisson", "Gamma", "inverse.gaussian")
    for name in ("validmu", "valideta", *["simulate"] * simulates):
        fields[name] = forwarder(original, name, variables)
    return named_list(fields | {"varfun": family.varfun, "dispersion": family.dispersion}, "family")


def _model_object(source: FormulaSource, terms: RObject, rows: Rows) -> RObject | None:
    if source.variables is None:
        return None
    response, columns, extras = source.variables
    assert response is not None
    variables = {source.spec.terms.names[0]: response, **columns}
    variables |= {f"({name})": x for name, x in extras.items()}
    return model_frame_object(variables, terms, rows, source.spec.frame)


def _matrix_object(fit: Glm, spec: DesignSpec, rows: list[str]) -> RObject:
    described = {"assign": integers(spec.assign), "contrasts": contrasts_object(spec) or NULL}
    return with_attributes(labelled(fit._columns.T, rows, fit._names), described)
