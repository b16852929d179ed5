"""Saved ``lda`` and ``qda`` objects."""

from dataclasses import replace
from typing import Any

import numpy as np

from ...conversion._language import call_of
from ...conversion._r_code import call_object
from ...conversion._r_terms import (
    contrasts_object,
    has_default_contrasts,
    na_action_object,
    terms_object,
    xlevels_object,
)
from ...conversion._specs import SavedTerms, check_columns, design_of
from ...conversion._to_r import labelled, labelled_like, named_list
from ...conversion._values import fitted_rows
from ...robject import Fields, RObject, integers, levels_of, strings, with_names
from ._lda_model import LDAModel
from ._qda_model import QDAModel


def read_lda(saved: RObject) -> LDAModel:
    model = Fields.of(saved, "the lda")
    shared, svd = _shared_fields(model, "lda"), model.numbers("svd", None)
    model.check(len(svd), "svd")
    return LDAModel(svd, model.numbers("scaling", shared["_means"].shape[1], len(svd)), **shared)


def read_qda(saved: RObject) -> QDAModel:
    model = Fields.of(saved, "the qda")
    shared = _shared_fields(model, "qda")
    groups, p = shared["_means"].shape
    spherings = np.ascontiguousarray(model.numbers("scaling", p, p, groups).transpose(2, 0, 1))
    return QDAModel(model.numbers("ldet", groups), spherings, **shared)


def _shared_fields(model: Fields, function: str) -> dict[str, Any]:
    levels, groups = levels_of(model.labels("lev")), levels_of(model["counts"].names)
    model.check(groups.labels and set(groups.labels) <= set(levels.labels), "counts")
    means, names = model.numbers("means", len(groups), None), model["scaling"].dimnames(0)
    model.check(means.size, "means")
    fields = {
        "call": call_of(model.get("call"), function, plain=True, names_first=False),
        "N": model.integer("N"),
        "_levels": levels,
        "_groups": groups,
        "_names": names,
        "_prior": model.numbers("prior", len(groups)),
        "_counts": model.integers("counts", len(groups)),
        "_means": means,
    }
    if "terms" not in model:
        return fields
    spec = design_of(model, intercept_column=False)
    check_columns(spec, means.shape[1], names)
    return fields | {
        "_spec": spec,
        "_rows": fitted_rows(model, None, model.integer("N")),
        "_levels": replace(levels, ordered=SavedTerms(model).response_class == "ordered"),
    }


def write_lda(fit: LDAModel) -> RObject:
    axes = [f"LD{axis + 1}" for axis in range(len(fit.svd))]
    scaling = labelled(fit.scaling, fit._names, axes)
    own = {"scaling": scaling, "lev": strings(fit._levels.labels), "svd": fit.svd}
    return _object(fit, "lda", own)


def write_qda(fit: QDAModel) -> RObject:
    axes = [str(axis + 1) for axis in range(fit.scaling.shape[1])]
    scaling = labelled(fit.scaling, fit._names, axes, fit._groups.labels)
    own = {"scaling": scaling, "ldet": fit.ldet, "lev": strings(fit._levels.labels)}
    return _object(fit, "qda", own)


def _object(fit: LDAModel | QDAModel, function: str, own: dict[str, Any]) -> RObject:
    groups, spec = fit._groups.labels, fit._spec
    numbers = [str(column + 1) for column in range(fit._means.shape[1])]
    fields = {
        "prior": labelled_like(fit.prior),
        "counts": with_names(integers(fit._counts), groups),
        "means": labelled(fit._means, groups, fit._names or numbers),
        **own,
        "N": fit.N,
        "call": call_object(fit.call, function),
    }
    if spec is not None:
        # R's fit forgets the contrasts, though its predictions heed them.
        are_usual = has_default_contrasts(spec)
        fields |= {
            "terms": terms_object(spec.frame),
            "contrasts": None if are_usual else contrasts_object(spec),
            "xlevels": xlevels_object(spec.frame),
            "na.action": fit._rows and na_action_object(fit._rows),
        }
    return named_list(fields, function)
