"""Saved ``naiveBayes`` objects."""

import numpy as np

from ...conversion._language import call_of
from ...conversion._r_code import call_object
from ...conversion._to_r import named_list
from ...robject import (
    NULL,
    Fields,
    RObject,
    doubles,
    integers,
    levels_of,
    list_of,
    logicals,
    strings,
    with_attributes,
    with_names,
)
from ._model import Conditional, NaiveBayes


def read_bayes(saved: RObject) -> NaiveBayes:
    """Whether a predictor was a number shows in its table; old versions lack ``isnumeric``."""
    model = Fields.of(saved, "the naiveBayes")
    levels = levels_of(model["apriori"].names)
    counts = model.numbers("apriori", len(levels))
    model.check((counts >= 0).all() and 0 < counts.sum() < 2**53, "apriori")
    conditionals = []
    for name, table in model["tables"].items():
        is_factor = "table" in table.classes or table.dimnames(1) is not None
        labels = levels_of(table.dimnames(1) or ()).labels if is_factor else None
        own = Fields({name: table}, "the naiveBayes's tables")
        values = own.numbers(name, len(levels), 2 if labels is None else len(labels))
        conditionals.append(Conditional(name, labels, values))
    model.check(conditionals, "tables")
    return NaiveBayes(
        levels,
        counts.astype(np.int64) if (counts == np.floor(counts)).all() else counts,
        tuple(conditionals),
        (model["apriori"].attribute("dimnames").names or ("Y",))[0],
        call=call_of(model.get("call"), "naiveBayes"),
    )


def write_bayes(fit: NaiveBayes) -> RObject:
    classes, names = strings(fit._levels.labels), [it.name for it in fit._conditionals]

    def titled(cells: RObject, titles: list[str], axes: list[RObject], is_table: bool) -> RObject:
        attributes = {"dim": integers(cells.shape), "dimnames": with_names(list_of(axes), titles)}
        return with_attributes(
            cells, attributes | {"class": strings("table") if is_table else NULL}
        )

    tables = [
        titled(
            doubles(it.table),
            [fit._title, it.name],
            [classes, strings(it.labels) if it.labels else NULL],
            it.labels is not None,
        )
        for it in fit._conditionals
    ]
    counts = (integers if fit._counts.dtype.kind == "i" else doubles)(fit._counts)
    fields = {
        "apriori": titled(counts, [fit._title], [classes], True),
        "tables": with_names(list_of(tables), names),
        "levels": classes,
        "isnumeric": with_names(logicals([it.labels is None for it in fit._conditionals]), names),
        "call": call_object(fit.call, "naiveBayes"),
    }
    return named_list(fields, "naiveBayes")
