"""Our values as R's objects. A model goes to the family that declares its class."""

import datetime
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from .. import declarations
from ..base._columns import Factor, as_column
from ..base._errors import ArgumentError
from ..base._labels import label
from ..base._times import Times, as_times
from ..robject import (
    MAX_NESTING,
    NULL,
    RObject,
    data_frame,
    doubles,
    factor,
    integers,
    list_of,
    logicals,
    strings,
    with_attributes,
    with_names,
)
from ._placeholder import RPlaceholder
from ._values import NA_INTEGER64, RList

_SCALARS = (str, int, float, complex, np.generic, datetime.date, datetime.timedelta)
_VECTORS = (np.ndarray, pd.Index, pd.api.extensions.ExtensionArray, range)
_NUMBERS = ("floating", "mixed-integer-float", "decimal")


def to_r(value: Any, depth: int = 1) -> RObject:
    """What ``saveRDS`` writes for this value. Raises `ArgumentError` if R has nothing like it."""
    if depth > MAX_NESTING:
        raise ArgumentError(
            f"the nesting of lists is deeper than the limit of {MAX_NESTING} levels"
        )
    if isinstance(value, RObject):
        return value
    if value is None:
        return NULL
    if isinstance(value, RPlaceholder):
        raise ArgumentError(f"a part that was not read cannot be saved: {value.reason}")
    if type(value).__module__.partition(".")[0] in ("polars", "pyarrow"):
        value = _with_text_for_categoricals(value).to_pandas(types_mapper=_nullable_integers)
    if isinstance(value, pd.DataFrame):
        return _data_frame(value, depth)
    if isinstance(value, pd.Series):
        cells = _column(value.array, value.name, value.attrs, depth)
        return cells if is_default(value.index) else with_names(cells, index_labels(value.index))
    if isinstance(value, bytes):
        return RObject("raw", np.frombuffer(value, np.uint8))
    if type(value).__module__ == "rcompat" and isinstance(value, float):  # such as pROC's area
        if (declared := declarations.class_of(value)) and declared.writer:
            return declared.to_r(value)
    if isinstance(value, _SCALARS) or value is pd.NA:
        return _cells(pd.Series([value]).array, None, depth)
    if isinstance(value, np.ndarray) and value.ndim != 1:
        cells = _cells(np.ravel(value, order="F"), None, depth)
        return with_attributes(cells, {"dim": integers(value.shape) if value.ndim else NULL})
    if isinstance(value, _VECTORS):
        return _cells(value, None, depth)
    if isinstance(value, Mapping):
        numbered = isinstance(value, RList)  # whose unnamed elements go by their positions
        names = ["" if numbered and isinstance(key, int) else label(key) for key in value]
        return with_names(list_of([to_r(part, depth + 1) for part in value.values()]), names)
    if isinstance(value, list | tuple):
        return list_of([to_r(part, depth + 1) for part in value])
    if (declared := declarations.class_of(value)) and declared.writer:
        return declared.to_r(value)
    raise ArgumentError(f"an object of class {type(value).__name__} cannot be saved for R")


def named_list(fields: Mapping[str, Any], *classes: str) -> RObject:
    """A model's list. A field that is None is left out; one that R keeps as NULL is `NULL`."""
    return list_of({name: to_r(x) for name, x in fields.items() if x is not None}, classes)


def labelled(values: Any, *names: Iterable[str] | None) -> RObject:
    """Doubles with names along each axis; NULL for None."""
    return NULL if values is None else with_names(doubles(values), *names)


def labelled_like(values: pd.Series | pd.DataFrame | None) -> RObject:
    """A named vector or a matrix, under pandas' own labels."""
    return NULL if values is None else labelled(values, *map(index_labels, values.axes))


def r_factor(values: Factor) -> RObject:
    if values.levels.kind == "logical":
        return logicals(values.numeric())
    return factor(values.codes, values.levels.labels, values.levels.ordered)


def is_default(index: pd.Index) -> bool:
    return index.dtype.kind == "i" and index.equals(pd.RangeIndex(len(index)))


def index_labels(index: pd.Index) -> list[str]:
    return [label(x) if isinstance(x, int | float) else str(x) for x in index.tolist()]


def unique_labels(labels: Sequence[str]) -> list[str]:
    """R's ``make.unique``, since a data frame's row names may not repeat."""
    taken, found = set(labels), []
    counts: dict[str, int] = {}
    for text in labels:
        if text in counts:
            while (numbered := f"{text}.{counts[text]}") in taken:
                counts[text] += 1
            taken.add(text := numbered)
        counts.setdefault(text, 1)
        found.append(text)
    return found


def _with_text_for_categoricals(value: Any) -> Any:
    """A Polars Categorical declares no order of levels, so fits too take it as text."""
    if isinstance(schema := getattr(value, "schema", None), Mapping):
        return value.cast({name: str for name, x in schema.items() if "Categorical" in str(x)[:11]})
    return value.cast(str) if str(getattr(value, "dtype", "")).startswith("Categorical") else value


def _nullable_integers(arrow_type: Any) -> Any:
    """Beside a null, Arrow's integers would otherwise become doubles."""
    if str(arrow_type).startswith("int"):
        return pd.Int64Dtype()
    return pd.UInt64Dtype() if str(arrow_type).startswith("uint") else None


def _data_frame(table: pd.DataFrame, depth: int) -> RObject:
    if table.index.nlevels > 1 or table.columns.nlevels > 1:
        raise ArgumentError("R's data frames have no MultiIndex; flatten it, as reset_index() does")
    names = index_labels(table.columns)
    matrices = {
        parts[0]: (name, list(parts))
        for name, parts in table.attrs.get("matrices", {}).items()
        if parts and all(names.count(part) == 1 for part in parts) and name not in names
    }
    spread = {part for _, parts in matrices.values() for part in parts}
    columns: list[tuple[str, RObject]] = []
    for position, name in enumerate(names):
        if name in matrices:
            whole, parts = matrices[name]
            cells = to_r(table[parts].to_numpy(), depth + 1)
            ends = [part.removeprefix(f"{whole}.") for part in parts]
            is_numbered = ends == [str(number + 1) for number in range(len(ends))]
            columns.append((whole, cells if is_numbered else with_names(cells, None, ends)))
        elif name not in spread:
            columns.append((name, _column(table.iloc[:, position].array, name, table.attrs, depth)))
    is_automatic = is_default(table.index) and (columns or (table.empty and not len(table)))
    rows = None if is_automatic else unique_labels(index_labels(table.index))
    frame = data_frame({str(at): column for at, (_, column) in enumerate(columns)}, rows)
    return with_names(frame, [name for name, _ in columns])


def _column(values: Any, name: Any, attrs: Mapping[Any, Any], depth: int) -> RObject:
    cells = _cells(values, attrs.get("units", {}).get(name), depth)
    if (labels := attrs.get("labels", {}).get(name)) and not cells.classes:
        named = to_r(pd.Series(labels))
        if named.kind == cells.kind:
            classes = strings(["haven_labelled", "vctrs_vctr", cells.kind])
            return with_attributes(cells, {"labels": named, "class": classes})
    given = attrs.get("contrasts", {}).get(name)
    if given is None or "factor" not in cells.classes:
        return cells
    if isinstance(given, str):
        return with_attributes(cells, {"contrasts": strings(given)})
    if tuple(given["levels"]) != cells.labels("levels"):  # R too drops them with a level
        return cells
    matrix = labelled(given["values"], given["levels"], given["names"])
    return with_attributes(cells, {"contrasts": matrix})


def _cells(values: Any, unit: str | None, depth: int) -> RObject:
    """One vector, without names."""
    series = pd.Series(values, copy=False)
    if isinstance(series.dtype, pd.CategoricalDtype):
        column = as_column(series, "a factor")
        assert isinstance(column, Factor)
        return r_factor(column)
    if (times := _times(series, unit)) is not None:
        return times
    if isinstance(series.dtype, np.dtype) and series.dtype.kind == "f":
        return doubles(series)
    missing, contents = series.isna().to_numpy(), pd.api.types.infer_dtype(series.dropna())
    if contents == "integer":
        return _whole_numbers(series[~missing], missing)
    if contents in ("boolean", "empty", *_NUMBERS):
        numbers = np.full(len(series), np.nan)
        numbers[~missing] = series[~missing].to_numpy(np.float64)
        return doubles(numbers) if contents in _NUMBERS else logicals(numbers)
    if contents == "complex":
        return RObject("complex", series.to_numpy(np.complex128, na_value=np.nan))
    if contents == "string":
        return strings(None if gap else str(text) for text, gap in zip(series.tolist(), missing))
    if series.dtype != object:
        raise ArgumentError(f"values of type {series.dtype} cannot be saved for R")
    return list_of([to_r(cell, depth + 1) for cell in series.tolist()])


def _whole_numbers(known: pd.Series, missing: Any) -> RObject:
    """The narrowest of R's types that holds them all: integer, double or bit64's integer64."""
    largest = max(-int(known.min()), int(known.max())) if len(known) else 0
    if largest >= 2**63:
        raise ArgumentError(f"R has no type that holds an integer of size {largest} exactly")
    values = np.full(len(missing), NA_INTEGER64)
    values[~missing] = known.to_numpy(np.int64)
    if largest > 2**53:
        return RObject("double", values.view(np.float64), {"class": strings("integer64")})
    return (integers if largest < 2**31 else doubles)(np.where(missing, np.nan, values))


def _times(series: pd.Series, unit: str | None) -> RObject | None:
    times = as_times(series, unit)
    # R knows a zone by its name in the database; a bare offset has none.
    zone = getattr(series.dtype, "tz", None)
    name = getattr(zone, "key", None) or getattr(zone, "zone", None) or "UTC"
    return None if times is None else r_times(times, name)


def r_times(times: Times, zone: str = "UTC") -> RObject:
    attributes = {"class": strings(times.kind)}
    if times.is_duration:
        attributes["units"] = strings(times.unit)
    elif times.kind == "POSIXct":
        attributes = {"class": strings(["POSIXct", "POSIXt"]), "tzone": strings(zone)}
    return with_attributes(doubles(times), attributes)
