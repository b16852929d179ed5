"""caret's measures of predictions."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

import rcompat
from rcompat.base import label
from rcompat.robject import RObject

from .._compare._finding import DEFAULT
from .._compare._probes import PRINT, Counterpart, Probe, fields, printed, value_probe, when
from .._compare._request import per_row
from .._compare._tolerances import BITS, NUMERICAL
from .._r._conversion import r_call, r_list, to_r

_R_TABLE = "function(x, labels, titles) as.table(`dimnames<-`(x, setNames(labels, titles)))"


def _classes_or_table(value: Any) -> RObject:
    """A DataFrame of counts is what R's ``table`` makes."""
    if not isinstance(value, pd.DataFrame) or value.shape[1] == 1:
        return per_row(value)
    labels = r_list([[*map(label, axis)] for axis in value.axes])
    titles = [label(axis.name or "") for axis in value.axes]
    return r_call(_R_TABLE, np.asarray(value), labels, titles)


def _overall(name: str) -> Probe:
    """One at a time, since a small p-value would vanish beside the accuracy."""
    return Probe(name, f'fit$overall[["{name}"]]', lambda fit, _: fit.overall[name], NUMERICAL)


def _is_of_predictions(fit: Any, _: Any) -> bool:
    return isinstance(fit, rcompat.ConfusionMatrix)


def _is_of_vectors(_: Any, arguments: Any) -> bool:
    return np.ndim(arguments.get("reference")) > 0


# R's ``table`` takes its titles from the caller's variables.
_RETITLED_TEXT = printed(
    "print, without the table's titles",
    'names(dimnames(fit$table)) <- c("", ""); print(fit)',
    lambda fit, _: replace(fit, table=fit.table.rename_axis(index="", columns="")),
)
_CONFUSION = [
    *fields("positive table mode"),
    *fields("byClass", NUMERICAL),
    *fields("overall", NUMERICAL),
    *map(_overall, ("AccuracyPValue", "McnemarPValue")),
    *when(_is_of_vectors, PRINT),
    *when(lambda fit, arguments: not _is_of_vectors(fit, arguments), _RETITLED_TEXT),
]
_ROWS = dict.fromkeys(("pred", "obs"), per_row)
_CLASSES = {"data": _classes_or_table, "reference": per_row}
#: After a table, R's second argument is another.
_BY_POSITION = {"reference": ""}


def _rate(name: str) -> Counterpart:
    formals = (f"caret:::{name}.default",)
    return Counterpart(value_probe(), _CLASSES, _BY_POSITION, formals=formals)


COUNTERPARTS = {
    "ConfusionMatrix": Counterpart(_CONFUSION),
    "confusionMatrix": Counterpart(
        [
            *when(_is_of_predictions, *_CONFUSION, guard='inherits(fit, "confusionMatrix")'),
            *when(
                lambda fit, _: not _is_of_predictions(fit, _), *fields("table", NUMERICAL), PRINT
            ),
        ],
        _CLASSES,
        _BY_POSITION,
        formals=("caret:::confusionMatrix.default",),
        exceptions={"dnn": "R's default is a whole vector, and no choice."},
    ),
    "sensitivity": _rate("sensitivity"),
    "specificity": _rate("specificity"),
    **dict.fromkeys(("postResample", "RMSE", "MAE"), Counterpart(value_probe(BITS), _ROWS)),
    "R2": Counterpart(DEFAULT.probes, _ROWS | {"formula": to_r}),
    **dict.fromkeys(
        ("defaultSummary", "twoClassSummary", "mnLogLoss"), Counterpart(value_probe(BITS))
    ),
}
