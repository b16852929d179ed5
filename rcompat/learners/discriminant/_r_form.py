"""Saved ``lda`` and ``qda`` objects."""

from dataclasses import replace
from typing import Any

import numpy as np

from ...conversion._language import call_of
from ...conversion._specs import SavedTerms, check_columns, design_of
from ...conversion._values import fitted_rows
from ...robject import Fields, RObject, levels_of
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
