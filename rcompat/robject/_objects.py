"""R's objects as inert data, and checked access to the fields of a saved model."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ..base._columns import Factor, Levels
from ..base._errors import ReadError
from ..base._types import Floats, Ints

NA_INTEGER = -(2**31)
#: Of lists within lists, and of calls within calls. A formula's sum of terms counts as one level.
MAX_NESTING = 100
NUMERIC_KINDS = ("logical", "integer", "double")


class RObject:
    """``kind`` is R's ``typeof``.

    ``value`` is an array for numbers, a string for a symbol, and a list for text, lists and calls;
    a call's list starts with its function, and ``tags`` names its elements. A closure's value is
    its environment, whose own is a list of pairlists. Code is not kept.
    """

    __slots__ = ("attributes", "kind", "tags", "value")

    def __init__(self, kind: str, value: Any = None) -> None:
        self.kind, self.value = kind, value
        self.attributes: dict[str, RObject] = {}
        self.tags: list[str | None] = []

    def labels(self, attribute: str) -> tuple[str, ...] | None:
        """An attribute that holds text."""
        return labels_of(self.attributes.get(attribute))

    @property
    def classes(self) -> tuple[str, ...]:
        return self.labels("class") or ()

    @property
    def names(self) -> tuple[str, ...] | None:
        """As in R, the names along an array of one dimension count too."""
        names = self.labels("names")
        if names is None and len(self.shape) == 1:
            return self.dimnames(0)
        require(names is None or len(names) == self.length, "a vector has too few or many names")
        return names

    @property
    def length(self) -> int:
        return len(self.value) if isinstance(self.value, list | np.ndarray) else 0

    @property
    def shape(self) -> tuple[int, ...]:
        if "dim" not in self.attributes:
            return (self.length,)
        sizes = Fields(self.attributes, "an array").integers("dim", None)
        fits = 0 < len(sizes) <= 32 and np.prod(sizes, dtype=object) == self.length
        require(fits, "an array's dimensions do not match its length")
        return tuple(sizes.tolist())

    def dimnames(self, axis: int) -> tuple[str, ...] | None:
        names = self.attributes.get("dimnames", NULL)
        if names.kind != "list" or not axis < len(self.shape) == names.length:
            return None
        found = labels_of(names.value[axis]) or None
        require(found is None or len(found) == self.shape[axis], "an array's names do not fit it")
        return found

    def doubles(self) -> Floats:
        """Numbers or logicals as a flat copy, with NaN for NA."""
        if self.kind == "double":
            return self.value.copy()
        return np.where(self.value == NA_INTEGER, np.nan, self.value)


NULL = RObject("NULL")


def labels_of(vector: RObject | None) -> tuple[str, ...] | None:
    if vector is None or vector.kind != "character":
        return None
    return tuple("NA" if text is None else text for text in vector.value)


def require(condition: Any, fault: str) -> None:
    if not condition:
        raise ReadError(f"the file is damaged: {fault}")


def check_nesting(depth: int, limit: int = MAX_NESTING) -> None:
    if depth > limit:
        raise ReadError(f"the nesting of objects is deeper than the limit of {limit:,} levels")


def levels_of(labels: Sequence[str] | None, ordered: bool = False) -> Levels:
    require(labels is not None and len(set(labels)) == len(labels), "levels are absent or repeated")
    return Levels(tuple(labels or ()), ordered)


def factor_of(vector: RObject) -> Factor:
    levels = levels_of(vector.labels("levels"), "ordered" in vector.classes)
    require(vector.kind in NUMERIC_KINDS, "a factor has no codes")
    codes = vector.doubles()
    require(not ((codes < 1) | (codes > len(levels))).any(), "a factor has codes without levels")
    return Factor(np.nan_to_num(codes - 1, nan=-1).astype(np.int32), levels)


class Fields:
    """Named objects, given out only in the type, shape and range that the caller states.

    In a shape, None stands for any size. A NULL field counts as absent, as in R.
    """

    def __init__(self, objects: Mapping[str, RObject], owner: str) -> None:
        self._objects, self._owner = objects, owner

    @staticmethod
    def of(holder: RObject, owner: str) -> Fields:
        """The elements of a named list."""
        require(holder.kind in ("list", "NULL"), f"{owner} is not a list")
        return Fields(dict(zip(holder.names or (), holder.value or ())), owner)

    def __contains__(self, name: str) -> bool:
        return self.get(name) is not NULL

    def __getitem__(self, name: str) -> RObject:
        if name not in self:
            raise ReadError(f"{self._owner} lacks its '{name}'")
        return self._objects[name]

    def get(self, name: str) -> RObject:
        return self._objects.get(name, NULL)

    def check(self, condition: Any, name: str) -> None:
        if not condition:
            raise ReadError(f"'{name}' of {self._owner} is damaged, or does not fit the rest")

    def part(self, name: str) -> Fields:
        """The fields of a list; an absent one has none."""
        return Fields.of(self.get(name), f"'{name}' of {self._owner}")

    def numbers(self, name: str, *shape: int | None) -> Floats:
        """A row-major array. Any array serves as a vector, and a vector as one column."""
        found = self[name]
        self.check(found.kind in NUMERIC_KINDS, name)
        sizes = (found.length,) if len(shape) == 1 else found.shape
        sizes += (1,) * (len(shape) - len(sizes))
        self.check(len(sizes) == len(shape), name)
        self.check(all(wanted in (None, size) for wanted, size in zip(shape, sizes)), name)
        return found.doubles().reshape(sizes, order="F").copy(order="C")

    def optional_numbers(self, name: str, *shape: int | None) -> Floats | None:
        return self.numbers(name, *shape) if self.get(name).length else None

    def integers(self, name: str, *shape: int | None, low: int = 0, high: int = 2**31 - 1) -> Ints:
        values = self.numbers(name, *shape)
        self.check(((values >= low) & (values <= high)).all(), name)
        return values.astype(np.int64)

    def number(self, name: str) -> float:
        return float(self.numbers(name, 1)[0])

    def optional_number(self, name: str) -> float | None:
        return self.number(name) if name in self else None

    def integer(self, name: str, low: int = 0, high: int = 2**31 - 1) -> int:
        return int(self.integers(name, 1, low=low, high=high)[0])

    def flag(self, name: str) -> bool:
        return name in self and self.number(name) != 0

    def labels(self, name: str, count: int | None = None) -> tuple[str, ...]:
        found = labels_of(self[name])
        self.check(found is not None and count in (None, len(found)), name)
        return found or ()

    def choice(self, name: str, known: Sequence[str]) -> str:
        (found,) = self.labels(name, 1)
        if found not in known:
            raise ReadError(
                f"{self._owner} has the {name} '{found}'; rcompat has {', '.join(known)}"
            )
        return found

    def factor(self, name: str, count: int | None = None) -> Factor:
        found = factor_of(self[name])
        self.check(count in (None, len(found)), name)
        return found


NO_FIELDS = Fields({}, "nothing")
