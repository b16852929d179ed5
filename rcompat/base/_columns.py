"""R's vectors: a column is either doubles, with NaN for NA, or a factor."""

from __future__ import annotations

import weakref
from collections.abc import Mapping, Sequence
from dataclasses import field, replace
from functools import cached_property, lru_cache
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ._collation import sorted_labels
from ._errors import DataError
from ._labels import label
from ._storage import record
from ._types import Bools, Floats, Ints

_NUMERIC_CONTENTS = {"integer", "floating", "mixed-integer-float", "decimal"}


@record("levels")
class Levels:
    """A factor's levels.

    ``kind`` is "factor" or "logical": a text column is what ``factor()`` makes of it. Only text
    that a formula computes is "character". ``values`` holds the user's own categories where those
    are not text, so that predictions equal them. ``from_text`` marks the levels of a text column,
    which some of R's learners treat otherwise than those of a factor.
    """

    labels: tuple[str, ...]
    ordered: bool = False
    kind: str = "factor"
    values: tuple[Any, ...] | None = None
    from_text: bool = field(default=False, compare=False)

    def __len__(self) -> int:
        return len(self.labels)

    @cached_property
    def dtype(self) -> pd.CategoricalDtype:
        return _categorical_dtype(self.ordered, *(self.values or self.labels))

    @cached_property
    def numbers(self) -> Floats:
        """What `Factor.numeric` gives for each code, and last for NA."""
        return _numbers_of_codes(len(self.labels), 0 if self.kind == "logical" else 1)

    def take(self, kept: Sequence[int] | Ints) -> Levels:
        """The levels at these positions, in this order."""
        return Levels(
            tuple(self.labels[i] for i in kept),
            self.ordered,
            "factor",
            self.values and tuple(self.values[i] for i in kept),
            self.from_text,
        )

    def series(self, codes: Ints, index: pd.Index | None = None) -> pd.Series:
        """The categorical Series for codes from 0, with -1 for NA."""
        values = pd.Categorical.from_codes(np.array(codes), dtype=self.dtype, validate=False)
        return pd.Series(values, index=index, copy=False)


@lru_cache(maxsize=256, typed=True)  # building one costs more than a small fit
def _categorical_dtype(ordered: bool, *categories: Any) -> pd.CategoricalDtype:
    return pd.CategoricalDtype(list(categories), ordered=ordered)


@lru_cache(maxsize=64)
def _numbers_of_codes(count: int, first: int) -> Floats:
    return np.append(np.arange(first, first + count), np.nan)


LOGICAL = Levels(("FALSE", "TRUE"), kind="logical", values=(False, True))


@record("factor")
class Factor:
    """A factor or logical vector: 32-bit codes from 0, with -1 for NA."""

    codes: NDArray[np.int32]
    levels: Levels

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, rows: Any) -> Factor:
        return Factor(self.codes[rows], self.levels)

    def counts(self) -> Ints:
        """How often each level occurs."""
        return np.bincount(self.codes + 1, minlength=len(self.levels) + 1)[1:]

    def numeric(self) -> Floats:
        """R's ``data.matrix`` values: 0 and 1 for a logical, else codes from 1."""
        return self.levels.numbers.take(self.codes)

    def drop_unused(self) -> Factor:
        """R's ``factor(x)``: only the levels that occur."""
        used = self.counts().nonzero()[0]
        return self if len(used) == len(self.levels) else self.recode(self.levels.take(used))

    def recode(self, levels: Levels, name: str | None = None) -> Factor:
        """The same labels under other levels.

        A label that those lack is an error if the variable's ``name`` is given, else NA.
        """
        if levels.labels == self.levels.labels:
            return Factor(self.codes, levels)
        code_of = {text: code for code, text in enumerate(levels.labels)}
        table = np.array([code_of.get(text, -1) for text in self.levels.labels] + [-1], np.int32)
        if name is not None:
            unseen = [self.levels.labels[i] for i in np.flatnonzero(self.counts()) if table[i] < 0]
            if unseen:
                plural = "s" if len(unseen) > 1 else ""
                raise DataError(f"factor {name} has new level{plural} {', '.join(unseen[:10])}")
        return Factor(table[self.codes], levels)

    def series(self, index: pd.Index | None = None) -> pd.Series:
        return self.levels.series(self.codes, index)


Column: TypeAlias = Floats | Factor


def for_pandas(column: Column) -> Any:
    """The values that a Series or frame takes."""
    return column.series().array if isinstance(column, Factor) else column


def is_text(column: object) -> bool:
    """Whether R would hold this column as a character vector."""
    levels = column.levels if isinstance(column, Factor) else None
    return levels is not None and (levels.from_text or levels.kind == "character")


def is_na(column: Column) -> Bools:
    return column.codes < 0 if isinstance(column, Factor) else np.isnan(column)


def index_of(values: Any) -> pd.Index | None:
    """The row labels that per-row results carry, if the input has any."""
    index = getattr(values, "index", None)
    return index if isinstance(index, pd.Index) else None


def as_factor(values: Any, name: str) -> Factor:
    """R's ``as.factor``: a factor keeps its levels; anything else gets those that occur, sorted."""
    values = _one_dimensional(values, name)
    column = as_column(values, name)
    if isinstance(column, Factor):
        if column.levels.kind == "factor":
            if column.levels.from_text:
                return Factor(column.codes, replace(column.levels, from_text=False))
            return column
        used = column.drop_unused()
        return Factor(used.codes, replace(used.levels, kind="factor"))
    codes, distinct = pd.factorize(column, sort=True)
    categories = distinct.astype(np.int64) if holds_integers(values) else distinct
    return factor_of(codes, categories.tolist(), ordered=False)


def holds_integers(values: Any) -> bool:
    """Whether R would hold these as integers, whose labels never turn scientific (1e+05)."""
    return getattr(getattr(values, "dtype", None), "kind", "") in ("i", "u")


def as_column(values: Any, name: str) -> Column:
    """One vector as R sees it. The result shares no memory with the user's data."""
    values = _one_dimensional(values, name)
    if isinstance(values, Factor):
        return values
    if isinstance(values, pd.Categorical):
        return _factor_of_categorical(values)
    kind = values.dtype.kind
    if isinstance(values, np.ndarray):
        if kind in "fiu":
            return values.astype(np.float64)
        if kind == "b":
            return Factor(values.astype(np.int32), LOGICAL)
    elif kind in "fiu":
        return values.to_numpy(dtype=np.float64, na_value=np.nan, copy=True)
    elif str(values.dtype).startswith("dictionary"):
        return as_column(values.__arrow_array__(), name)
    if kind in "mMc":
        raise DataError(f"'{name}' holds {values.dtype} values; convert it to numbers or text")
    return _column_of_objects(np.asarray(values, dtype=object), name)


def _one_dimensional(values: Any, name: str) -> Any:
    if type(values) in (Factor, pd.Categorical) or (
        type(values) is np.ndarray and values.ndim == 1
    ):
        return values
    library = type(values).__module__.partition(".")[0]
    if library in ("polars", "pyarrow"):
        # A Polars Categorical declares no level order (an Enum does), so it is text.
        undeclared = str(getattr(values, "dtype", "")).startswith("Categorical")
        values = (values.cast(str) if undeclared else values).to_pandas()
    if isinstance(values, pd.DataFrame) and values.shape[1] == 1:
        values = values.iloc[:, 0]
    if isinstance(values, pd.Series | pd.Index):
        return values.to_numpy() if isinstance(values.dtype, np.dtype) else values.array
    if isinstance(values, pd.api.extensions.ExtensionArray):
        return values
    if isinstance(values, np.ma.MaskedArray):
        values = np.where(np.ma.getmaskarray(values), np.array(None), values.data.astype(object))
    if isinstance(values, str | Mapping) or not np.iterable(values):
        raise DataError(f"'{name}' must be a vector, not {type(values).__name__}")
    array = np.asarray(values, dtype=None if hasattr(values, "dtype") else object)
    if array.ndim == 2 and array.shape[1] == 1:
        array = array[:, 0]
    if array.ndim != 1:
        raise DataError(f"'{name}' must be a vector, but has shape {array.shape}")
    if array.dtype == object and pd.api.types.infer_dtype(array, skipna=False) == "integer":
        return np.array(array.tolist())
    return array


def _column_of_objects(values: NDArray[np.object_], name: str) -> Column:
    missing = pd.isna(values)
    contents = pd.api.types.infer_dtype(values[~missing])
    if contents in _NUMERIC_CONTENTS or len(values) == 0:
        return np.where(missing, np.nan, values).astype(np.float64)
    if contents in ("boolean", "empty"):
        return Factor(np.where(missing, -1, values).astype(np.int32), LOGICAL)
    if contents != "string":
        types = sorted({type(value).__name__ for value in values[~missing]})
        raise DataError(
            f"'{name}' holds {' and '.join(types)} values; it must be all numbers, text or booleans"
        )
    codes, distinct = pd.factorize(values)
    labels = tuple(map(str, distinct))
    as_met = Factor(codes.astype(np.int32), Levels(labels))
    return as_met.recode(Levels(tuple(sorted_labels(labels)), from_text=True))


_read_categories: dict[tuple[int, bool], Factor] = {}


def _factor_of_categorical(values: pd.Categorical) -> Factor:
    # Reading text categories costs more than a small fit. They are immutable, and slices of a frame
    # share them, so the result is kept for as long as they live.
    categories = values.categories
    key = id(categories), bool(values.ordered)
    if (known := _read_categories.get(key)) is None:
        known = factor_of(np.arange(len(categories)), categories.tolist(), key[1])
        weakref.finalize(categories, _read_categories.pop, key, None)
        _read_categories[key] = known
    if len(known.levels) == len(known):
        return Factor(values.codes.astype(np.int32), known.levels)
    return Factor(np.append(known.codes, np.int32(-1))[values.codes], known.levels)


def factor_of(codes: Ints, categories: list[Any], ordered: bool) -> Factor:
    """The factor whose codes, from 0, point into categories of any type."""
    labels = tuple(map(label, categories))
    own_values = all(isinstance(category, int | float) for category in categories)
    levels = Levels(labels, ordered, values=tuple(categories) if own_values else None)
    factor = Factor(codes.astype(np.int32), levels)
    if len(set(labels)) == len(labels):
        return factor
    # As in R, values that print alike are one level.
    return factor.recode(levels.take(sorted({labels.index(text) for text in labels})))
