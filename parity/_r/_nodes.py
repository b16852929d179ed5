"""Python values as descriptions from which `build` in values.R makes R's.

Users' text travels as data. The only R code in a node comes from `code`, which takes the harness's
own text or what rcompat's formula parser has reprinted.
"""

import numbers
from collections.abc import Mapping
from functools import singledispatch
from typing import Any

import numpy as np
import pandas as pd

from rcompat.base._call import r_name
from rcompat.base._columns import Factor, as_column, holds_integers
from rcompat.base._labels import label
from rcompat.base._table import as_table, is_table

_LARGEST_R_INTEGER = 2**31 - 1


class Node(dict[str, Any]):
    """One R value, ready to be sent."""

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)  # the worker imports nothing of ours


def code(text: str) -> Node:
    """An R expression, which stands unevaluated in the call."""
    return Node(kind="code", text=text)


def r_call(function: str, *positional: Any, **named: Any) -> Node:
    """The value of an R function, such as ``r_call("rpart::rpart.control", cp=0.1)``."""
    names = [""] * len(positional) + [r_name(name) for name in named]
    items = [to_r(value) for value in (*positional, *named.values())]
    return Node(kind="call", text=function, names=_texts(names), items=items)


def r_list(values: Any) -> Node:
    """An R list, named if ``values`` is a dict."""
    named = isinstance(values, Mapping)
    items = [to_r(value) for value in (values.values() if named else values)]
    return Node(kind="list", names=_texts(map(label, values)) if named else None, items=items)


@singledispatch
def to_r(value: Any) -> Node:
    """The R value that corresponds to an argument. Counterparts register their own classes."""
    if isinstance(value, Node):
        return value
    if value is None:
        return Node(kind="null")
    if isinstance(value, str):
        return Node(kind="character", values=_texts([value]))
    if isinstance(value, numbers.Real | np.bool_):
        return _vector([value if isinstance(value, bool | np.bool_) else float(value)], "value")
    if callable(value):
        return _function(value)
    if isinstance(value, Mapping):
        if all(isinstance(item, numbers.Real) for item in value.values()):
            numeric = np.array(list(value.values()), dtype=float)
            return Node(_vector(numeric, "value"), names=_texts(map(label, value)))
        return r_list(value)
    if is_table(value):
        return r_frame(value)
    if hasattr(value, "tocsr"):
        return Node(kind="sparse", matrix=to_r(value.toarray()))
    if np.ndim(value) == 2:
        cells = np.asarray(value)
        return Node(_vector(cells.ravel("F"), "value"), dim=np.array(cells.shape))
    return _vector(value, "value")


def r_frame(data: Any) -> Node:
    """A data frame. Columns that R has no type for, such as dates, are left out."""
    table = as_table(data)
    columns = {}
    for position, name in enumerate(table.names):
        try:
            columns[name] = _vector(table._read(position), name)
        except ValueError:
            continue
    return Node(
        kind="frame",
        names=_texts(columns),
        items=list(columns.values()),
        rows=len(table),
        row_names=_row_names(table.index),
    )


def r_matrix(data: Any) -> Node:
    """``as.matrix`` of a table, for the R functions that do not convert one themselves."""
    return r_call("as.matrix", data)


def _row_names(index: pd.Index) -> Any:
    return _texts(index) if index.inferred_type == "string" and index.is_unique else None


def _function(function: Any) -> Node:
    if not function.__module__.startswith("rcompat"):
        raise TypeError(f"{function!r} is not one of rcompat's functions, so R has none like it")
    return code(getattr(function, "_r_original", None) or r_name(function.__name__))


def _vector(values: Any, name: str) -> Node:
    column = as_column(values, name)
    if not isinstance(column, Factor):
        whole = holds_integers(values) and not (np.abs(column) > _LARGEST_R_INTEGER).any()
        return Node(kind="integer" if whole else "double", values=column)
    if column.levels.kind == "logical":
        return Node(kind="logical", values=column.numeric())
    dtype = str(getattr(values, "dtype", "")).lower()
    declared = isinstance(values, Factor) or dtype.startswith(("categor", "dictionary", "enum"))
    return Node(
        kind="factor" if declared else "text",  # R sorts the levels of text itself
        values=column.numeric(),
        levels=_texts(column.levels.labels),
        ordered=column.levels.ordered,
    )


def _texts(items: Any) -> Any:
    return np.array(list(items), dtype=object)
