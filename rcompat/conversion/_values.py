"""R's vectors, matrices, factors and data frames as NumPy and pandas objects."""

import zoneinfo
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..base._errors import ReadError
from ..base._types import Ints
from ..formula import Rows
from ..robject._objects import NA_INTEGER, NULL, NUMERIC_KINDS, Fields, RObject, factor_of, require

ATOMIC_KINDS = (*NUMERIC_KINDS, "complex", "raw", "character")
#: Classes that add nothing to how the cells are read.
_PLAIN_CLASSES = frozenset(
    ("AsIs", "matrix", "array", "table", "ts", "poly", "Surv", "labelled", "haven_labelled")
)
_SECONDS = {"secs": 1, "mins": 60, "hours": 3600, "days": 86400, "weeks": 604800}


class RList(dict[Any, Any]):
    """A list that R names: a dict whose items are attributes too, with ``.`` as ``_``.

    An element without a name of its own has its position, from 1, as its key.
    """

    __module__ = "rcompat"

    def __getattr__(self, name: str) -> Any:
        for key, value in self.items():
            if isinstance(key, str) and key.replace(".", "_") in (name, name.removesuffix("_")):
                return value
        raise AttributeError(f"the list has no element '{name}'")


def unknown_class(found: RObject) -> ReadError:
    what = f"class '{found.classes[0]}'" if found.classes else f"type '{found.kind}'"
    return ReadError(f"rcompat cannot read an object of {what}")


def list_value(names: Sequence[str] | None, elements: list[Any]) -> Any:
    if names is None:
        return elements
    named = RList()
    for position, (name, element) in enumerate(zip(names, elements), start=1):
        named[name if name and name not in named else position] = element
    return named


def atomic_value(vector: RObject) -> Any:
    cells, shape = _cells(vector), vector.shape
    if len(shape) > 1:
        cells = np.asarray(cells).reshape(shape, order="F")
        if len(shape) > 2 or (columns := vector.dimnames(1)) is None:
            return cells
        return pd.DataFrame(cells, row_index(vector.dimnames(0), shape[0]), list(columns))
    if vector.names is not None or isinstance(cells, pd.Categorical | pd.Index):
        return pd.Series(cells, None if vector.names is None else list(vector.names))
    return cells.tolist()[0] if shape == (1,) else cells


def data_frame(table: RObject, convert: Callable[[RObject], Any]) -> pd.DataFrame:
    """``convert`` reads what is nested. A matrix column is spread, and named as R prints it."""
    require(table.kind == "list", "a data frame is not a list")
    index = row_index(*row_names(table))
    columns = [
        pair
        for name, column in zip(table.names or ("",) * table.length, table.value)
        for pair in _columns(name, column, convert)
    ]
    require(all(len(cells) == len(index) for _, cells in columns), "columns differ in length")
    frame = pd.DataFrame(dict(enumerate(cells for _, cells in columns)), index=index)
    return frame.set_axis([name for name, _ in columns], axis="columns")


def row_names(table: RObject) -> tuple[Sequence[str] | None, int]:
    """A data frame's row names, unless they are automatic, and their number."""
    attributes = Fields(table.attributes, "a data frame")
    if attributes["row.names"].kind == "character":
        return (names := attributes.labels("row.names")), len(names)
    numbers = attributes.numbers("row.names", None)
    if len(numbers) == 2 and np.isnan(numbers[0]):
        attributes.check(abs(numbers[1]) < 2**31, "row.names")
        return None, int(abs(numbers[1]))
    return [f"{number:.0f}" for number in numbers.tolist()], len(numbers)


def row_index(names: Sequence[str] | None, count: int) -> pd.Index:
    """R's automatic row names, 1 to n, become pandas' default index."""
    if names is None or all(name == str(number) for number, name in enumerate(names, start=1)):
        return pd.RangeIndex(count)
    return pd.Index(list(names))


def fitted_rows(model: Fields, names: Sequence[str] | None, count: int) -> Rows:
    """The ``count`` rows of a fit, among those that its NA action dropped."""
    dropped = model.get("na.action")
    total = count + dropped.length
    omitted: Ints = np.empty(0, np.int64)
    if dropped is not NULL:
        omitted = np.unique(model.integers("na.action", None, low=1, high=total)) - 1
        model.check(len(omitted) == dropped.length, "na.action")
    if names is not None:
        require(len(names) == count, "the rows' names do not match their number")
        labels = np.empty(total, dtype=object)
        labels[np.delete(np.arange(total), omitted)] = names
        labels[omitted] = dropped.names or (omitted + 1).astype(str).tolist()
        names = labels.tolist()
    return Rows(row_index(names, total), None, omitted, pads="exclude" in dropped.classes)


def _columns(
    name: str, column: RObject, convert: Callable[[RObject], Any]
) -> Iterator[tuple[str, Any]]:
    if "data.frame" in column.classes:
        yield from ((f"{name}.{end}", part.array) for end, part in convert(column).items())
    elif column.kind == "list" and set(column.classes) <= {"AsIs", "list"}:
        yield name, np.fromiter(map(convert, column.value), object, column.length)
    elif len(column.shape) == 1 or column.shape[1:] == (1,):
        yield name, _nullable_cells(column)
    else:
        require(len(column.shape) == 2 and column.shape[1] < 2**20, f"column {name} is an array")
        cells = np.asarray(_cells(column)).reshape(column.shape, order="F")
        ends = column.dimnames(1) or range(1, cells.shape[1] + 1)
        yield from ((f"{name}.{end}", part) for end, part in zip(ends, cells.T))


def _nullable_cells(column: RObject) -> Any:
    """In a table, integers and logicals keep their type beside NA."""
    cells = _cells(column)
    if column.kind in ("integer", "logical") and cells.dtype in (np.float64, object):
        return pd.array(cells, "Int64" if column.kind == "integer" else "boolean")
    return cells


def _cells(vector: RObject) -> Any:
    classes = set(vector.classes)
    if "factor" in classes:
        return factor_of(vector).series().array
    if vector.kind in NUMERIC_KINDS and classes & {"Date", "POSIXct", "difftime"}:
        return _times(vector)
    if vector.kind not in ATOMIC_KINDS or (classes and not classes & _PLAIN_CLASSES):
        raise unknown_class(vector)
    if vector.kind == "character":
        return np.array(vector.value, dtype=object)
    if vector.kind not in ("integer", "logical"):
        return vector.value.copy()
    missing = vector.value == NA_INTEGER
    if vector.kind == "integer":
        return vector.doubles() if missing.any() else vector.value.astype(np.int64)
    truths = vector.value != 0
    return np.where(missing, np.array(None), truths) if missing.any() else truths


def _times(vector: RObject) -> pd.Index:
    """Moments are in their own zone if R names one, and else in UTC."""
    unit = "days" if "Date" in vector.classes else "secs"
    if "difftime" in vector.classes:
        unit = Fields(vector.attributes, "a difftime").choice("units", list(_SECONDS))
    with np.errstate(over="ignore"):
        microseconds = np.rint(vector.doubles() * _SECONDS[unit] * 1e6)
    spans = np.where(abs(microseconds) < 2.0**62, microseconds, np.nan).astype("timedelta64[us]")
    if "difftime" in vector.classes:
        return pd.TimedeltaIndex(spans)
    moments = pd.DatetimeIndex(np.datetime64(0, "us") + spans)
    if "Date" in vector.classes:
        return moments
    zone = (vector.labels("tzone") or ("",))[0] or "UTC"
    try:
        return moments.tz_localize("UTC").tz_convert(zoneinfo.ZoneInfo(zone))
    except (KeyError, ValueError, OSError):
        raise ReadError(f"the time zone '{zone}' is unknown") from None
