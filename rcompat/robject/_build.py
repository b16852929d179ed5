"""Constructors of R's objects."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..base._errors import ArgumentError
from ._objects import NA_INTEGER, NA_REAL, NULL, Environment, RObject


def doubles(values: ArrayLike) -> RObject:
    """A vector of doubles, or an array if ``values`` has several axes. NaN becomes NA."""
    cells = np.asarray(values, dtype=np.float64)
    return _array("double", np.where(np.isnan(cells), NA_REAL, cells))


def integers(values: ArrayLike) -> RObject:
    """A vector or array of integers. NaN and None become NA."""
    cells = np.asarray(values, dtype=np.float64)
    known = cells[~np.isnan(cells)]
    if (abs(known) >= 2**31).any() or (known != np.floor(known)).any():
        raise ArgumentError("R's integers must be whole, and smaller than 2^31")
    return _array("integer", np.nan_to_num(cells, nan=NA_INTEGER).astype(np.int32))


def logicals(values: ArrayLike) -> RObject:
    """A vector or array of logicals. NaN and None become NA."""
    cells = np.asarray(values, dtype=np.float64)
    return _array("logical", np.where(np.isnan(cells), NA_INTEGER, cells != 0).astype(np.int32))


def strings(values: str | Iterable[str | None]) -> RObject:
    """A character vector. None is NA."""
    return RObject("character", [values] if isinstance(values, str) else list(values))


def factor(codes: ArrayLike, levels: Iterable[str | None], ordered: bool = False) -> RObject:
    """A factor, from ``codes`` that count from 0 and are -1 for NA, as pandas' are."""
    cells = np.asarray(codes)
    classes = strings(["ordered"] * ordered + ["factor"])
    found = integers(np.where(cells < 0, np.nan, cells + 1.0))
    return with_attributes(found, {"levels": strings(levels), "class": classes})


def list_of(
    elements: Mapping[str, RObject] | Iterable[RObject], classes: Sequence[str] = ()
) -> RObject:
    """A list, which is named if ``elements`` is a mapping."""
    if isinstance(elements, Mapping):
        found = RObject("list", list(elements.values()), {"names": strings(elements)})
    else:
        found = RObject("list", list(elements))
    return with_attributes(found, {"class": strings(classes) if classes else NULL})


def data_frame(columns: Mapping[str, RObject], row_names: Sequence[str] | None = None) -> RObject:
    """A data frame. Without ``row_names`` its rows are numbered."""
    counts = {column.shape[0] for column in columns.values()}
    if len(counts := counts if row_names is None else counts | {len(row_names)}) > 1:
        raise ArgumentError("a data frame's columns and row names must have one length")
    count = max(counts, default=0)
    rows = integers([np.nan, -count] if count else []) if row_names is None else strings(row_names)
    return with_attributes(list_of(columns, ["data.frame"]), {"row.names": rows})


def symbol(name: str) -> RObject:
    """A name in code. The empty one is a missing argument."""
    return RObject("symbol", name)


def call(function: str | RObject, /, *arguments: RObject, **named: RObject) -> RObject:
    """A call that is not evaluated."""
    head = symbol(function) if isinstance(function, str) else function
    found = RObject("language", [head, *arguments, *named.values()])
    found.tags = [None, *(None for _ in arguments), *named]
    return found


def pairlist(elements: Mapping[str, RObject]) -> RObject:
    """A pairlist, such as a function's formals. An empty one is NULL."""
    found = RObject("pairlist", list(elements.values()))
    found.tags = list(elements)
    return found if elements else NULL


def environment(package: str | None = None) -> RObject:
    """A reference to the global environment, or to a package's namespace."""
    if package in (None, "base"):
        return RObject("environment", Environment("base namespace" if package else "global"))
    return RObject("environment", Environment("namespace", (package,)))


def with_attributes(item: RObject, attributes: Mapping[str, RObject]) -> RObject:
    """R's ``structure``: a copy with these attributes too. NULL removes one."""
    merged = {**item.attributes, **attributes}
    copy = RObject(item.kind, item.value, {k: x for k, x in merged.items() if x is not NULL})
    copy.tags, copy.is_s4 = item.tags, item.is_s4
    return copy


def with_names(item: RObject, *names: Iterable[str] | None) -> RObject:
    """A copy with a vector's names, or with an array's names along each axis."""
    labels = [NULL if axis is None else strings(axis) for axis in names]
    sizes = [size if axis is NULL else axis.length for axis, size in zip(labels, item.shape)]
    if len(names) != len(item.shape) or tuple(sizes) != item.shape:
        raise ArgumentError(f"the names do not fit an object of shape {item.shape}")
    if "dim" in item.attributes:
        return with_attributes(item, {"dimnames": list_of(labels)})
    return with_attributes(item, {"names": labels[0]})


def _array(kind: str, cells: NDArray[np.generic]) -> RObject:
    shape = {"dim": integers(cells.shape)} if cells.ndim > 1 else {}
    return RObject(kind, cells.ravel(order="F"), shape)
