"""Saved ``lda`` objects."""

from dataclasses import replace

from ...conversion._language import call_of
from ...conversion._specs import SavedTerms, check_columns, design_of
from ...conversion._values import fitted_rows
from ...robject import Fields, RObject, levels_of
from ._model import LDAModel


def read_lda(saved: RObject) -> LDAModel:
    model = Fields.of(saved, "the lda")
    levels, groups = levels_of(model.labels("lev")), levels_of(model["counts"].names)
    model.check(groups.labels and set(groups.labels) <= set(levels.labels), "counts")
    means, svd = model.numbers("means", len(groups), None), model.numbers("svd", None)
    model.check(means.size and len(svd), "means")
    fit = LDAModel(
        call=call_of(model.get("call"), "lda", plain=True, names_first=False),
        svd=svd,
        N=model.integer("N"),
        _levels=levels,
        _groups=groups,
        _names=model["scaling"].dimnames(0),
        _prior=model.numbers("prior", len(groups)),
        _counts=model.integers("counts", len(groups)),
        _means=means,
        _scaling=model.numbers("scaling", means.shape[1], len(svd)),
    )
    if "terms" in model:
        fit._spec = design_of(model, intercept_column=False)
        check_columns(fit._spec, means.shape[1], fit._names)
        fit._rows = fitted_rows(model, None, fit.N)
        fit._levels = replace(levels, ordered=SavedTerms(model).response_class == "ordered")
    return fit
