"""Saved ``prcomp`` objects."""

import numpy as np

from ...base._types import Floats
from ...conversion._language import call_of
from ...conversion._r_code import call_object
from ...conversion._r_terms import na_action_object
from ...conversion._to_r import index_labels, is_default, labelled, named_list
from ...conversion._values import fitted_rows
from ...robject import Fields, RObject
from ._model import Prcomp


def read_prcomp(saved: RObject) -> Prcomp:
    model = Fields.of(saved, "the prcomp")
    rotation, sdev = model.numbers("rotation", None, None), model.numbers("sdev", None)
    variables, kept = rotation.shape
    model.check(0 < kept <= len(sdev) and variables, "rotation")

    def constants(name: str) -> Floats | None:
        if model[name].kind != "logical":
            return model.numbers(name, variables)
        model.check(not model.flag(name), name)
        return None

    scores = model.optional_numbers("x", None, kept)
    names = None if scores is None else model["x"].dimnames(0)
    if scores is not None and "exclude" in model.get("na.action").classes:  # they are padded
        omitted = model.integers("na.action", None, low=1, high=len(scores)) - 1
        scores = np.delete(scores, omitted, axis=0)
        names = names and tuple(np.delete(np.array(names, object), omitted))
    return Prcomp(
        sdev,
        rotation,
        model["rotation"].dimnames(0),
        constants("center"),
        constants("scale"),
        scores,
        fitted_rows(model, names, None if scores is None else len(scores)),
        call=call_of(model.get("call"), "prcomp"),
    )


def write_prcomp(fit: Prcomp) -> RObject:
    by_formula = fit.call is not None and "formula" in fit.call.arguments
    scores = None
    if fit.x is not None:
        is_numbered = is_default(fit._rows.source)
        rows = None if is_numbered else index_labels(fit.x.index)
        if is_numbered and by_formula:  # R's model frame names its rows, from 1
            rows = index_labels(fit.x.index + 1)
        scores = labelled(fit.x.to_numpy(), rows, fit._components)
    fields = {
        "sdev": fit.sdev,
        "rotation": labelled(fit._rotation, fit._names, fit._components),
        "center": fit._centres is not None and labelled(fit._centres, fit._names),
        "scale": fit._spreads is not None and labelled(fit._spreads, fit._names),
        "x": scores,
        "call": call_object(fit.call, "prcomp") if by_formula else None,
        "na.action": na_action_object(fit._rows) if fit._rows.n_dropped else None,
    }
    return named_list(fields, "prcomp")
