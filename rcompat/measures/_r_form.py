"""Saved ``confusionMatrix`` objects."""

import numpy as np
import pandas as pd

from ..base.text import as_nan
from ..base.text._rounding import is_true_nan
from ..conversion._to_r import labelled_like, named_list, to_r
from ..robject import NULL, Fields, RObject, list_of, strings, with_attributes, with_names
from ._confusion_matrix import MODES, ConfusionMatrix
from ._tables import labelled

#: What tells R's NA from other NaNs: its lower 32 bits.
_NA_BITS = 1954


def read_confusion_matrix(saved: RObject) -> ConfusionMatrix:
    model = Fields.of(saved, "the confusionMatrix")
    classes = model["table"].dimnames(0) or ()
    model.check(len(classes) > 1, "table")
    counts = model.numbers("table", len(classes), len(classes))
    titles = model["table"].attribute("dimnames").names or (None, None)
    model.check(len(titles) == 2, "table")
    is_whole = model["table"].kind == "integer" and not np.isnan(counts).any()
    overall = _statistics(model, "overall", 7)
    model.check(model["overall"].names, "overall")
    if len(classes) == 2:
        names = model["byClass"].names or ()
        by_class = pd.Series(_statistics(model, "byClass", len(names)), list(names))
    else:
        names = model["byClass"].dimnames(1) or ()
        rows = [f"Class: {text}" for text in classes]
        by_class = pd.DataFrame(_statistics(model, "byClass", len(rows), len(names)), rows, names)
    model.check({name for left_out in MODES.values() for name in left_out} <= {*names}, "byClass")
    return ConfusionMatrix(
        model.labels("positive", 1)[0] if "positive" in model else None,
        labelled(counts.astype(np.int64) if is_whole else counts, classes, titles),
        pd.Series(overall, list(model["overall"].names or ())),
        by_class,
        model.choice("mode", list(MODES)),
    )


def _statistics(model: Fields, name: str, *shape: int) -> np.ndarray:
    """The text tells NaN from NA."""
    values = model.numbers(name, *shape)
    if model[name].kind != "double":
        return values
    is_na = model[name].value.view(np.uint64).reshape(shape, order="F") % 2**32 == _NA_BITS
    return np.where(is_na, np.nan, as_nan(values))


def _statistics_object(values: pd.Series | pd.DataFrame) -> RObject:
    written = labelled_like(values)
    cells = np.where(is_true_nan(values).ravel("F"), np.nan, written.value)
    return RObject("double", cells, written.attributes)


def write_confusion_matrix(fit: ConfusionMatrix) -> RObject:
    labels = list_of([strings(axis) for axis in fit.table.axes])
    if None not in (titles := [axis.name for axis in fit.table.axes]):
        labels = with_names(labels, titles)
    attributes = {"dimnames": labels, "class": strings("table")}
    fields = {
        "positive": NULL if fit.positive is None else fit.positive,
        "table": with_attributes(to_r(fit.table.to_numpy()), attributes),
        "overall": _statistics_object(fit.overall),
        "byClass": _statistics_object(fit.byClass),
        "mode": fit.mode,
        "dots": list_of([]),
    }
    return named_list(fields, "confusionMatrix")
