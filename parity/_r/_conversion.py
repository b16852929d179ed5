"""Python values as the R objects that an R user would have given, for `build` in values.R.

R gets the value, not rcompat's reading of it: text stays text, and labels become names in their
own order. Users' text travels as data. The only R code comes from `code`, which takes the
harness's own text or what rcompat's formula parser has reprinted.
"""

import numbers
from collections.abc import Collection, Iterable, Mapping
from functools import singledispatch
from typing import Any

import numpy as np
import pandas as pd

from rcompat import DataError, declarations
from rcompat.base import (
    Factor,
    as_column,
    as_table,
    as_times,
    holds_integers,
    is_table,
    label,
    labelled_values,
    r_name,
)
from rcompat.robject import NA_INTEGER, NULL, RObject

_LARGEST_R_INTEGER = 2**31 - 1


def code(text: str) -> RObject:
    """An R expression. It stands unevaluated as an argument, and is evaluated within a list."""
    return RObject("code", text)


def r_call(function: str, *positional: Any, **named: Any) -> RObject:
    """The value of an R function, such as ``r_call("rpart::rpart.control", cp=0.1)``."""
    call = RObject("language", [code(function), *map(to_r, (*positional, *named.values()))])
    call.tags = [None] * (1 + len(positional)) + [r_name(name) for name in named]
    return call


def r_list(values: Any) -> RObject:
    """An R list, named if ``values`` is a dict."""
    if not isinstance(values, Mapping):
        return RObject("list", list(map(to_r, values)))
    return _with(r_list(values.values()), names=_texts(map(label, values)) if values else None)


@singledispatch
def to_r(value: Any) -> RObject:
    """The R value that corresponds to an argument. Counterparts register their own classes."""
    if isinstance(value, RObject):
        return value
    if value is None:
        return NULL
    if isinstance(value, str):
        return _texts([value])
    if isinstance(value, numbers.Real | np.bool_):
        return r_vector([value if isinstance(value, bool | np.bool_) else float(value)])
    if callable(value):
        return _function(value)
    if getattr(value, "call", None) is not None and not is_table(value):
        raise TypeError(f"R has no copy of this {type(value).__name__}; compare its fit instead")
    if hasattr(value, "tocsr"):
        dense = r_call("Matrix::Matrix", value.toarray(), sparse=True)
        return r_call("methods::as", dense, "generalMatrix")
    if isinstance(value, Mapping):
        if not all(isinstance(item, numbers.Real) for item in value.values()):
            return r_list(value)
        numeric = np.array(list(value.values()), dtype=float)
        return _with(r_vector(numeric), names=_texts(map(label, value)))
    if is_table(value):
        return r_frame(value)
    if np.ndim(value) == 2:
        cells = np.asanyarray(value)
        return _with(r_vector(cells.ravel("F")), dim=r_vector(np.array(cells.shape)))
    return _with(r_vector(value), names=_names(value))


def r_vector(values: Any, unit: str | None = None) -> RObject:
    """A vector without names. ``unit`` is that of dates or times, where a frame declares it."""
    if (times := as_times(values, unit)) is not None:
        return _times(times)
    column = as_column(values, "value")
    if not isinstance(column, Factor):
        whole = holds_integers(values) and not (np.abs(column) > _LARGEST_R_INTEGER).any()
        return _integers("integer", column) if whole else RObject("double", column)
    if column.levels.kind == "logical":
        return _integers("logical", column.numeric())
    labels = column.levels.labels
    dtype = str(getattr(values, "dtype", getattr(values, "type", "")))
    # A Polars Categorical declares no levels, so it is text.
    if not isinstance(values, Factor) and not dtype.startswith(("category", "dictionary", "Enum")):
        return _texts(None if position < 0 else labels[position] for position in column.codes)
    classes = _texts(["ordered"] * column.levels.ordered + ["factor"])
    return _with(_integers("integer", column.numeric()), levels=_texts(labels), class_=classes)


def r_frame(data: Any, frames: Collection[str] = ()) -> RObject:
    """A data frame, with its columns' contrasts, units and matrices.

    In a dict, a table is a matrix variable unless ``frames`` names it, as ``d$x`` does ``d``.
    """
    wide = {}
    if isinstance(data, Mapping):
        wide = {str(name): value for name, value in data.items() if _is_wide(value)}
        order = list(map(str, data))
        data = {name: value for name, value in data.items() if str(name) not in wide}
    table, attrs = as_table(data), getattr(data, "attrs", {})
    columns = [(name, _column(table.given(at), name, attrs)) for at, name in enumerate(table.names)]
    for name, parts in attrs.get("matrices", {}).items():
        if all(part in table for part in parts):
            matrix = r_matrix(data[list(parts)].rename(columns=lambda x, n=name: x[len(n) + 1 :]))
            columns = [(name, matrix) if key == parts[0] else (key, x) for key, x in columns]
            columns = [column for column in columns if column[0] not in parts]
    index = table.index
    if wide:
        columns += [(n, to_r(x) if n in frames else r_matrix(x)) for n, x in wide.items()]
        columns.sort(key=lambda column: order.index(column[0]))
        index = index if table.names else pd.RangeIndex(len(next(iter(wide.values()))))
    variables = _with(r_list([x for _, x in columns]), names=_texts(name for name, _ in columns))
    if any(len(value) != len(index) for value in wide.values()):
        return variables
    is_named = index.inferred_type == "string" and index.is_unique
    rows = _texts(index) if is_named else r_call(".set_row_names", np.array([len(index)]))
    return _with(variables, row_names=rows, class_=_texts(["data.frame"]))


def r_matrix(data: Any) -> RObject:
    """``as.matrix`` of a table, for the R functions that do not convert one themselves."""
    return r_call("as.matrix", data)


def _is_wide(value: Any) -> bool:
    return is_table(value) or len(getattr(value, "shape", ())) == 2


def _column(values: Any, name: str, attrs: Mapping[str, Any]) -> RObject:
    try:
        column = r_vector(values, attrs.get("units", {}).get(name))
    except DataError:  # mixed objects: like rcompat, R minds a list only if a formula uses it
        return r_list([str(value) for value in values])
    contrasts = attrs.get("contrasts", {}).get(name)
    if contrasts is None or "factor" not in column.classes:
        return column
    if isinstance(contrasts, str):
        return _with(column, contrasts=to_r(r_name(contrasts)))
    if not isinstance(contrasts, Mapping):
        return r_call("stats::`contrasts<-`", column, value=_contrasts(contrasts))
    sides = [contrasts["levels"], contrasts["names"]]
    dimnames = r_list([side and _texts(side) for side in sides])
    matrix = to_r(np.array(contrasts["values"], dtype=float))
    return _with(column, contrasts=_with(matrix, dimnames=dimnames))


def _contrasts(given: Any) -> RObject:
    if callable(given):
        return _function(given)
    return r_matrix(given) if is_table(given) else to_r(np.asarray(given, dtype=float))


def _times(times: Any) -> RObject:
    counts = RObject("double", np.array(times, dtype=float))
    if times.kind == "difftime":
        return _with(counts, class_=_texts(["difftime"]), units=_texts([times.unit]))
    if times.kind == "Date":
        return _with(counts, class_=_texts(["Date"]))
    return _with(counts, class_=_texts(["POSIXct", "POSIXt"]), tzone=_texts(["UTC"]))


def _names(value: Any) -> RObject | None:
    labelled = labelled_values(value)
    return None if labelled is None else _texts(labelled[0])


def _function(function: Any) -> RObject:
    if not getattr(function, "__module__", "").startswith("rcompat"):
        raise TypeError(f"{function!r} is not one of rcompat's functions, so R has none like it")
    declared = declarations.function_of(function)
    # A package may bring its own generic of a base function's name, as kernlab does `predict`.
    if declared is None or declared.family.name == "base":
        return code(r_name(function.__name__))
    return code(declared.original)


def _integers(kind: str, values: Any) -> RObject:
    return RObject(kind, np.nan_to_num(values, nan=NA_INTEGER).astype(np.int32))


def _texts(items: Iterable[str | None]) -> RObject:
    return RObject("character", list(items))


def _with(value: RObject, **attributes: RObject | None) -> RObject:
    value.attributes |= {r_name(name): x for name, x in attributes.items() if x is not None}
    return value
