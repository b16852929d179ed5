"""R's vectors, matrices and factors as NumPy and pandas objects."""

import zoneinfo
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..base._errors import ReadError, warn
from ..base._types import Bools, Ints
from ..formula import Rows
from ..robject import (
    ATOMIC_KINDS,
    NULL,
    NUMERIC_KINDS,
    Fields,
    RObject,
    factor_of,
    require,
)
from ._placeholder import unknown_class

#: Classes that any vector may have besides its own, and those whose cells are what they seem.
_NEUTRAL_CLASSES = frozenset(
    ("AsIs", "labelled", "vctrs_vctr", "matrix", "array", "numeric", *ATOMIC_KINDS)
)
_PLAIN_CLASSES = frozenset(
    ("table", "ts", "poly", "basis", "Surv", "noquote", "glue", "impute", "avector", "units")
) | {"haven_labelled", "labelled_spss", "ITime", "yearmon", "yearqtr"}
LIST_CLASSES = frozenset(("list", "AsIs", "listof", "vctrs_list_of", "vctrs_vctr"))
NA_INTEGER64 = -(2**63)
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


def list_value(names: Sequence[str] | None, elements: list[Any]) -> Any:
    if names is None:
        return elements
    named = RList()
    for position, (name, element) in enumerate(zip(names, elements), start=1):
        named[name if name and name not in named else position] = element
    return named


def atomic_value(vector: RObject) -> Any:
    cells, shape = cells_of(vector), vector.shape
    if "contrasts" in vector.attributes and "factor" in vector.classes:
        warn(
            "a factor outside a data frame loses its contrasts; give them to the fit's 'contrasts'"
        )
    if len(shape) > 1:
        cells = np.asarray(cells).reshape(shape, order="F")
        if len(shape) > 2 or (columns := vector.dimnames(1)) is None:
            return cells
        return pd.DataFrame(cells, row_index(vector.dimnames(0), shape[0]), list(columns))
    if vector.names is not None or not isinstance(cells, np.ndarray):
        return pd.Series(cells, None if vector.names is None else list(vector.names))
    return cells.tolist()[0] if shape == (1,) else cells


def row_index(names: Sequence[str] | None, count: int) -> pd.Index:
    """R's automatic row names, 1 to n, become pandas' default index."""
    if names is None or all(name == str(number) for number, name in enumerate(names, start=1)):
        return pd.RangeIndex(count)
    return pd.Index(list(names))


def fitted_rows(model: Fields, names: Sequence[str] | None, count: int | None) -> Rows:
    """The ``count`` rows of a fit, among those that its NA action dropped.

    A model that has no values by row has no ``count`` either; only its dropped rows are known.
    """
    dropped = model.get("na.action")
    if count is None:
        last = model.integers("na.action", None, low=1).max() if dropped.length else 0
        count = max(int(last) - dropped.length, 0)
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


def cells_of(vector: RObject) -> Any:
    """A vector's cells as a flat array, with the meaning that its class gives them."""
    classes = set(vector.classes) - _NEUTRAL_CLASSES
    if "factor" in classes:
        return factor_of(vector).series().array
    if vector.kind == "double" and "integer64" in classes:
        return _long_integers(vector)
    if time_unit(vector):
        return _times(vector)
    if vector.kind not in ATOMIC_KINDS or (classes and not classes & _PLAIN_CLASSES):
        raise unknown_class(vector)
    if vector.kind in ("complex", "raw"):
        return vector.value.copy()
    if vector.kind == "character":
        texts = np.array(vector.value, dtype=object)
        return np.where(_declared_missing(vector, texts), np.array(None), texts)
    numbers = vector.doubles()
    numbers[_declared_missing(vector, numbers)] = np.nan
    if vector.kind == "double":
        return numbers
    missing = np.isnan(numbers)
    if vector.kind == "integer":
        return numbers if missing.any() else numbers.astype(np.int64)
    return np.where(missing, np.array(None), numbers != 0) if missing.any() else numbers != 0


def time_unit(vector: RObject) -> str | None:
    """What a date, a moment or a span of time counts; None for anything else."""
    if vector.kind not in NUMERIC_KINDS:
        return None
    if "difftime" in vector.classes:
        return Fields(vector.attributes, "a difftime").choice("units", list(_SECONDS))
    return "days" if "Date" in vector.classes else "secs" if "POSIXct" in vector.classes else None


def _long_integers(vector: RObject) -> Any:
    """bit64 keeps each integer in the bits of a double."""
    values = vector.value.view(np.int64).copy()
    missing = values == NA_INTEGER64
    return pd.arrays.IntegerArray(values, missing) if missing.any() else values


def _declared_missing(vector: RObject, cells: Any) -> Bools:
    """The values that haven's ``is.na`` counts as missing, because an SPSS file said so."""
    missing = np.zeros(len(cells), bool)
    if not {"haven_labelled_spss", "labelled_spss"} & set(vector.classes):
        return missing
    values, span = vector.attribute("na_values"), vector.attribute("na_range")
    kinds = ("character",) if vector.kind == "character" else NUMERIC_KINDS
    require(
        all(x is NULL or x.kind in kinds for x in (values, span)), "'na_values' has another type"
    )
    if values is not NULL:
        missing |= pd.Series(cells).isin(values.value).to_numpy()
    if span is not NULL:
        require(span.length == 2 and not pd.isna(span.value).any(), "'na_range' is no range")
        known = ~pd.isna(cells)
        missing[known] |= (cells[known] >= span.value[0]) & (cells[known] <= span.value[1])
    return missing


def _times(vector: RObject) -> pd.Index:
    """Moments are in their own zone if R names one, and else in UTC."""
    with np.errstate(over="ignore"):
        microseconds = np.rint(vector.doubles() * _SECONDS[time_unit(vector) or "secs"] * 1e6)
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
