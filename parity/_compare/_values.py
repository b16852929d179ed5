"""The distance between a Python value and R's, as `plain` in probes.R leaves it."""

import keyword
import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from rcompat.base import Factor, as_column, as_times, label
from rcompat.robject import NA_INTEGER, NULL, NUMERIC_KINDS, RObject

from ._digests import digest_gap, digested_shape


@dataclass(frozen=True)
class Difference:
    """``size`` is infinite where the two differ in more than a number's value."""

    size: float = 0.0
    where: str = ""


def difference(python: Any, r: RObject, limit: float, floor: float = 0.0) -> Difference:
    """The largest difference, and the first place at which it is beyond ``limit``."""
    absent = (python is None, r is NULL)
    if all(absent) or (python is None and r.kind in NUMERIC_KINDS and not r.length):
        return Difference()
    if any(absent):
        return _unlike("the value", *("NULL" if is_absent else "set" for is_absent in absent))
    if r.kind == "list":
        return _combined(_list_differences(python, r, limit, floor), limit)
    if _is_that_single_value(python, r):
        return Difference()
    return _label_difference(python, r) or _cell_difference(python, r, limit, floor)


def text_difference(python: str, r: str) -> Difference:
    ours, theirs = python.rstrip("\n").split("\n"), r.rstrip("\n").split("\n")
    return _sequence_difference("line", ours, theirs) or Difference()


def python_name(field: str) -> str:
    return field.replace(".", "_").replace(":", "_") + "_" * keyword.iskeyword(field)


def _is_that_single_value(python: Any, r: RObject) -> bool:
    """Most fields are one number or word, and need none of the conversions below."""
    if r.attributes or r.length != 1:
        return False
    if r.kind == "character":
        return type(python) is str and python == r.value[0]
    is_number = isinstance(python, int | float) and r.kind in NUMERIC_KINDS
    return is_number and python == r.value[0] != NA_INTEGER


def _unlike(what: str, python: Any, r: Any) -> Difference:
    return Difference(math.inf, f"{what} is {python} in Python, {r} in R")


def _sequence_difference(what: str, python: list[Any], r: list[Any]) -> Difference | None:
    for place, (ours, theirs) in enumerate(zip(python, r), start=1):
        if ours != theirs:
            return _unlike(f"{what} {place}", repr(ours), repr(theirs))
    return None if len(python) == len(r) else _unlike(f"the {what} count", len(python), len(r))


def _combined(differences: Iterable[Difference], limit: float) -> Difference:
    found = list(differences)
    first = next((item.where for item in found if item.size > limit), "")
    return Difference(max((item.size for item in found), default=0.0), first)


def _list_differences(python: Any, r: RObject, limit: float, floor: float) -> Iterator[Difference]:
    names = list(r.names or map(str, range(1, r.length + 1)))
    if isinstance(python, pd.DataFrame | Mapping):
        keys, items = [label(key) for key, _ in python.items()], [x for _, x in python.items()]
        dotted = ([name.replace("_", ".") for name in side] for side in (keys, names))
        if unlike := _sequence_difference("name", *dotted):
            yield unlike
    elif isinstance(python, list | tuple):
        items = list(python)
        if len(items) != len(names):
            yield _unlike("the length", len(items), len(names))
    else:
        items = [getattr(python, python_name(name), None) for name in names]
    for name, ours, theirs in zip(names, items, r.value):
        part = difference(ours, theirs, limit, floor)
        yield Difference(part.size, f"{name}: {part.where}")


def _label_difference(python: Any, r: RObject) -> Difference | None:
    pairs = []
    is_matrix, levels = len(r.shape) > 1, r.labels("levels")
    names, columns = (r.dimnames(0), r.dimnames(1)) if is_matrix else (r.names, None)
    if isinstance(python, pd.DataFrame) and columns is not None:
        pairs.append(("column name", python.columns, columns))
    if isinstance(python, pd.DataFrame | pd.Series) and names is not None:
        if python.index.inferred_type == "string" and python.index.is_unique:
            pairs.append(("name", python.index, names))
    if isinstance(python, Mapping) and names is not None:
        pairs.append(("name", python, names))
    if levels is not None:
        if not isinstance(getattr(python, "dtype", None), pd.CategoricalDtype):
            return _unlike("the type", type(python).__name__, "factor")
        pairs.append(("level", python.dtype.categories, levels))
    found = (_sequence_difference(what, [*map(label, ours)], [*r]) for what, ours, r in pairs)
    return next(filter(None, found), None)


def _cell_difference(python: Any, r: RObject, limit: float, floor: float) -> Difference:
    if isinstance(python, Mapping):
        python = list(python.values())
    elif hasattr(python, "toarray"):
        python = python.toarray()
    elif isinstance(python, pd.Series) and (times := as_times(python)) is not None:
        python = np.array(times, dtype=float)
    if not isinstance(python, pd.Series | pd.Categorical):
        python = np.atleast_1d(np.asarray(python, None if hasattr(python, "dtype") else object))
    digested = digested_shape(r)
    shape = digested or r.shape
    if python.shape != shape:
        return _unlike("the shape", python.shape, shape)
    cells = as_column(python.ravel("F") if python.ndim > 1 else python, "the value")

    if digested:
        size = digest_gap(cells, r, floor)
        where = f"the checksum of its {math.prod(shape)} elements differs"
        return Difference(size, where * (size > limit))
    theirs = r.value if r.kind == "character" else r.doubles()
    if (levels := r.labels("levels")) is not None:
        theirs = [None if code != code else levels[int(code) - 1] for code in theirs]
    if isinstance(theirs, list):
        return _sequence_difference("element", _as_text(cells), theirs) or Difference()
    if isinstance(cells, Factor):
        if cells.levels.kind != "logical":
            return _unlike("the type", "text or a factor", "numeric")
        cells = cells.numeric()

    finite = np.isfinite(cells) & np.isfinite(theirs)
    alike = (cells == theirs) | (np.isnan(cells) & np.isnan(theirs))
    magnitude = max(np.abs(theirs[finite]).max(initial=0.0), floor) or 1.0
    with np.errstate(all="ignore"):
        gaps = np.maximum(np.abs(cells - theirs) / magnitude, math.ulp(0.0))
    gaps = np.where(alike, 0.0, np.where(finite, gaps, math.inf))
    size = float(gaps.max(initial=0.0))
    if size <= limit:
        return Difference(size)
    first = int(np.argmax(gaps > limit))
    place = ", ".join(str(i + 1) for i in np.unravel_index(first, shape, order="F"))
    return Difference(size, _unlike(f"[{place}]", cells[first].item(), theirs[first].item()).where)


def _as_text(cells: Any) -> list[str | None]:
    if isinstance(cells, Factor):
        return [None if code < 0 else cells.levels.labels[code] for code in cells.codes]
    return [None if value != value else label(value) for value in cells]
