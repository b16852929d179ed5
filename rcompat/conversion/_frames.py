"""R's data frames as pandas'. What hangs on a column goes into the frame's ``attrs``."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..base._errors import ReadError
from ..robject import NULL, Fields, LimitError, RObject, factor_of, labels_of, require
from ._placeholder import placeholder
from ._values import LIST_CLASSES, atomic_value, cells_of, row_index, time_unit

_Convert = Callable[[RObject], Any]


def data_frame(table: RObject, convert: _Convert = atomic_value) -> pd.DataFrame:
    """``convert`` reads the cells of a column that is a list.

    A matrix column is spread, and named as R prints it. A column that cannot be read holds
    placeholders. ``attrs`` gets the "contrasts", "units" and "matrices" that formulas look for,
    and haven's "labels".
    """
    require(table.kind == "list", "a data frame is not a list")
    index = row_index(*row_names(table))
    columns: list[tuple[str, Any]] = []
    attrs: dict[str, dict[str, Any]] = {}
    for name, column in table.items():
        try:
            parts, extras = _columns(name, column, convert)
        except LimitError:
            raise
        except ReadError as error:
            cells = np.empty(len(index) if column.length or column.kind == "ALTREP" else 0, object)
            cells.fill(placeholder(column, error))
            parts, extras = [(name, cells)], {}
        require(all(len(cells) == len(index) for _, cells in parts), "columns differ in length")
        columns += parts
        for topic, by_column in extras.items():
            attrs.setdefault(topic, {}).update(by_column)
    frame = pd.DataFrame(dict(enumerate(cells for _, cells in columns)), index=index)
    frame = frame.set_axis([name for name, _ in columns], axis="columns")
    frame.attrs = dict(attrs.items())
    return frame


def row_names(table: RObject) -> tuple[Sequence[str] | None, int]:
    """A data frame's row names, unless they are automatic, and their number."""
    if table.attribute("row.names").length == 0:  # as in some of data.table's
        return None, table.value[0].shape[0] if table.length and table.kind == "list" else 0
    attributes = Fields(table.attributes, "a data frame")
    if attributes["row.names"].kind == "character":
        return (names := attributes.labels("row.names")), len(names)
    numbers = attributes.numbers("row.names", None)
    if len(numbers) == 2 and np.isnan(numbers[0]):
        attributes.check(abs(numbers[1]) < 2**31, "row.names")
        return None, int(abs(numbers[1]))
    return [f"{number:.0f}" for number in numbers.tolist()], len(numbers)


def _columns(
    name: str, column: RObject, convert: _Convert
) -> tuple[list[tuple[str, Any]], dict[str, dict[str, Any]]]:
    """The columns that one of R's becomes, and their entries in ``attrs``."""
    if "data.frame" in column.classes:
        if not isinstance(inner := convert(column), pd.DataFrame):
            raise ReadError(inner.reason)
        extras = {
            topic: {f"{name}.{end}": x for end, x in inner.attrs[topic].items()}
            for topic in inner.attrs.keys() - {"matrices"}
        }
        return [(f"{name}.{end}", part.array) for end, part in inner.items()], extras
    if column.kind == "list" and set(column.classes) <= LIST_CLASSES:
        return [(name, np.fromiter(map(convert, column.value), object, column.length))], {}
    if len(column.shape) == 1 or column.shape[1:] == (1,):
        found = {
            "contrasts": _contrasts(column),
            "units": time_unit(column),
            "labels": _value_labels(column),
        }
        return [(name, _nullable_cells(column))], {k: {name: x} for k, x in found.items() if x}
    if len(column.shape) > 2 or column.shape[1] >= 2**20:
        raise ReadError(f"rcompat cannot read a column that is an array of shape {column.shape}")
    cells = np.asarray(cells_of(column)).reshape(column.shape, order="F")
    names = tuple(f"{name}.{end}" for end in column.dimnames(1) or range(1, cells.shape[1] + 1))
    return list(zip(names, cells.T)), {"matrices": {name: names}}


def _nullable_cells(column: RObject) -> Any:
    """In a table, integers and logicals keep their type beside NA."""
    cells = cells_of(column)
    if column.kind in ("integer", "logical") and cells.dtype in (np.float64, object):
        return pd.array(cells, "Int64" if column.kind == "integer" else "boolean")
    return cells


def _value_labels(column: RObject) -> dict[str, Any] | None:
    """What haven's labelled vectors call their values. R's models use the values themselves."""
    labels = column.attribute("labels")
    if labels.kind not in ("integer", "double", "character") or not labels.names:
        return None
    values = labels.value if labels.kind == "character" else labels.value.tolist()
    return dict(zip(labels.names, values))


def _contrasts(column: RObject) -> str | dict[str, Any] | None:
    """As plain data, since pandas copies and compares ``attrs``."""
    if (given := column.attribute("contrasts")) is NULL or "factor" not in column.classes:
        return None
    if names := labels_of(given):
        return names[0]
    levels = factor_of(column).levels.labels
    values = Fields(column.attributes, "a factor").numbers("contrasts", len(levels), None)
    rows = tuple(map(tuple, values.tolist()))
    return {"levels": levels, "values": rows, "names": given.dimnames(1)}
