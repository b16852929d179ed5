"""The parts that R's ``lm`` and ``glm`` objects share, read and written."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..base._columns import LOGICAL, Column, Factor, as_column
from ..base._errors import FormulaError, RDefectWarning, warn
from ..base._types import Floats, Ints
from ..conversion._frames import row_names
from ..conversion._language import argument_of, code_of
from ..conversion._r_terms import contrasts_object, model_frame_object, terms_object
from ..conversion._slimmed import Dispensable, first_missing
from ..conversion._specs import design_of
from ..conversion._to_r import labelled, named_list, to_r
from ..conversion._values import fitted_rows
from ..formula import Block, DesignSpec, Frame, Rows, Value, canonical_text
from ..robject import NULL, Fields, RObject, integers, strings, with_attributes
from ._fields import FormulaSource, LinearFields, LmQr
from ._selectable import Selectable, Selection


def read_rows(model: Fields, by_row: Sequence[str]) -> tuple[Rows, int | None]:
    """The fitted rows and, if a field with a value for each is left, their number."""
    spare = Dispensable(model)
    names, count = spare.rows(*by_row)
    if count is None and "model" in spare:
        names, count = row_names(model["model"])
    elif count is None:
        count = spare.rows("x", "offset")[1]
    return fitted_rows(model, names, count), count


def read_offset(model: Fields, source: FormulaSource, count: int | None) -> Any:
    spare = Dispensable(model)
    has_offset = "offset" in spare or source.spec.terms.offsets or _has_offset_argument(model)
    return spare.numbers("offset", count) if has_offset else None


def missing_from_qr(model: Fields) -> Any:
    """The first part of the decomposition that is gone, if one is."""
    qr = Dispensable(model.part("qr"))
    gone = [name for name in ("qr", "qraux") if name not in qr and model["coefficients"].length]
    return Dispensable(model).missing(f"qr${gone[0]}") if gone else None


def read_columns(
    model: Fields, source: FormulaSource, rows: Rows, weights: Floats, pivot: Ints, rank: int
) -> Floats:
    """The model matrix, transposed: from the model frame or, failing that, the decomposition."""
    width = model["coefficients"].length
    if model.get("x").length:
        return model.numbers("x", len(rows), width).T.copy()
    if source.variables is not None:
        response, columns, _ = source.variables
        frame = Frame(source.spec.frame, response, columns, None, None, {}, rows)
        return source.spec.matrix_of(frame, "F").values.T
    if (missing := first_missing(weights, missing_from_qr(model), pivot)) is not None:
        return missing
    used, matrix = weights > 0, np.full((width, len(rows)), np.nan)
    if width:
        triangle = np.triu(model.part("qr").numbers("qr", int(used.sum()), width))
        triangle[rank:] = 0.0
        found = unrotated(model, triangle, rank, weights[used])
        matrix[pivot[:, None], np.flatnonzero(used)] = found.T
    return matrix


def read_selection(model: Fields) -> Selection | None:
    """The path that ``step`` or ``stepAIC`` left on a model."""
    saved = model.get("anova")
    if "data.frame" not in saved.classes or (saved.names or ("",))[0] != "Step":
        return None
    path = model.part("anova")
    is_factor = "factor" in path["Step"].classes  # before R 4.0
    steps = list(path.factor("Step").series() if is_factor else path.labels("Step"))
    figures = {name: path.numbers(name, len(steps)) for name in (saved.names or ())[1:]}
    described = Fields(saved.attributes, "the path")
    heading = described.labels("heading") if "heading" in described else ()
    r_class: Any = "Anova" if "Anova" in saved.classes else "data.frame"
    return Selection({"Step": steps, **figures}, heading, r_class)


def selection_object(fit: Selectable) -> RObject | None:
    if (path := fit._selection) is None:
        return None
    classes = list(dict.fromkeys([path.r_class, "data.frame"]))
    described = {"heading": strings(path.heading), "class": strings(classes)}
    return with_attributes(to_r(pd.DataFrame(path.columns)), described)


def source_terms(source: FormulaSource) -> RObject:
    has_offset = source.spec.frame.offset_code or source.offset_vector is not None
    return terms_object(source.spec.frame, extras=["offset"] * bool(has_offset))


def qr_object(fit: LinearFields, qr: LmQr | None, rows: list[str], order: str) -> RObject | None:
    """``order`` names the fields, which lm and glm arrange differently."""
    if qr is None:
        return None
    used = [name for name, weight in zip(rows, fit._last_step[0].tolist()) if weight > 0]
    fields = vars(qr) | {"qr": labelled(qr.qr, used, qr.qr.columns)}
    return named_list({name: fields[name] for name in order.split()}, "qr")


def read_pivot(model: Fields, width: int) -> Ints:
    pivot = model.part("qr").integers("pivot", width, low=1, high=width) - 1
    model.check(len(set(pivot.tolist())) == width, "qr")
    return pivot


def _has_offset_argument(model: Fields) -> bool:
    classes = model["terms"].attribute("dataClasses")
    return "(offset)" in (classes.names or ())


def unrotated(model: Fields, rotated: Floats, rank: int, weights: Floats) -> Floats:
    """Undo the saved QR decomposition's reflections, the last first, and then the weights."""
    qr, width = model.part("qr"), model["coefficients"].length
    packed, leading = qr.numbers("qr", len(rotated), width), qr.numbers("qraux", width)
    values = rotated.copy()
    for step in reversed(range(min(rank, len(values) - 1))):
        if leading[step] != 0:
            normal = np.append(leading[step], packed[step + 1 :, step])
            values[step:] -= np.outer(normal, normal @ values[step:] / leading[step])
    return values / np.sqrt(weights)[:, None]


def read_source(model: Fields, rows: Rows) -> FormulaSource:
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
            f"{model.owner} was saved without its call, so as in R new rows get no offset",
            RDefectWarning,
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


def frame_object(source: FormulaSource, terms: RObject, rows: Rows) -> RObject | None:
    if source.variables is None:
        return None
    response, columns, extras = source.variables
    assert response is not None
    variables = {source.spec.terms.names[0]: response, **columns}
    variables |= {f"({name})": x for name, x in extras.items()}
    return model_frame_object(variables, terms, rows, source.spec.frame)


def matrix_object(fit: LinearFields, spec: DesignSpec, rows: list[str]) -> RObject:
    described = {"assign": integers(spec.assign), "contrasts": contrasts_object(spec) or NULL}
    return with_attributes(labelled(fit._columns.T, rows, fit._names), described)
