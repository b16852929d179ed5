"""Checked access to the parts of an object that came from a file."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ..base._columns import Factor, Levels
from ..base._errors import ReadError
from ..base._types import Floats, Ints
from ._objects import NULL, NUMERIC_KINDS, RObject, labels_of, require


def levels_of(labels: Sequence[str] | None, ordered: bool = False) -> Levels:
    require(labels is not None and len(set(labels)) == len(labels), "levels are absent or repeated")
    return Levels(tuple(labels or ()), ordered)


def factor_of(vector: RObject) -> Factor:
    """A level that is NA, as ``addNA`` makes, is called "NA", or "<NA>" beside that very text."""
    labels = vector.labels("levels")
    if labels and labels.count("NA") > 1:
        labels = tuple("<NA>" if x is None else x for x in vector.attributes["levels"].value)
    levels = levels_of(labels, "ordered" in vector.classes)
    require(vector.kind in NUMERIC_KINDS, "a factor has no codes")
    codes = vector.doubles()
    require(not ((codes < 1) | (codes > len(levels))).any(), "a factor has codes without levels")
    return Factor(np.nan_to_num(codes - 1, nan=-1).astype(np.int32), levels)


class Fields:
    """Named objects, given out only in the type, shape and range that the caller states.

    In a shape, None stands for any size. A NULL field counts as absent, as in R.
    """

    def __init__(self, objects: Mapping[str, RObject], owner: str) -> None:
        self._objects, self.owner = objects, owner

    @staticmethod
    def of(holder: RObject, owner: str) -> Fields:
        """The elements of a named list."""
        require(holder.kind in ("list", "NULL"), f"{owner} is not a list")
        return Fields(dict(zip(holder.names or (), holder.value or ())), owner)

    def __contains__(self, name: str) -> bool:
        return self.get(name) is not NULL

    def __getitem__(self, name: str) -> RObject:
        if name not in self:
            raise ReadError(f"{self.owner} lacks its '{name}'")
        return self._objects[name]

    def get(self, name: str) -> RObject:
        return self._objects.get(name, NULL)

    def check(self, condition: Any, name: str) -> None:
        if not condition:
            raise ReadError(f"'{name}' of {self.owner} is damaged, or does not fit the rest")

    def part(self, name: str) -> Fields:
        """The fields of a list; an absent one has none."""
        return Fields.of(self.get(name), f"'{name}' of {self.owner}")

    def numbers(self, name: str, *shape: int | None) -> Floats:
        """A row-major array. Any array serves as a vector, and a vector as one column."""
        found = self[name]
        self.check(found.kind in NUMERIC_KINDS, name)
        sizes = (found.length,) if len(shape) == 1 else found.shape
        sizes += (1,) * (len(shape) - len(sizes))
        self.check(len(sizes) == len(shape), name)
        self.check(all(wanted in (None, size) for wanted, size in zip(shape, sizes)), name)
        return found.doubles().reshape(sizes, order="F").copy(order="C")

    def cells(self, name: str, *shape: int) -> Any:
        """A large array's own cells, unconverted and uncopied, with its axes in reverse order."""
        found = self[name]
        sizes = found.shape + (1,) * (len(shape) - len(found.shape))
        self.check(found.kind in NUMERIC_KINDS and sizes == shape, name)
        return found.value.reshape(shape[::-1])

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
                f"{self.owner} has the {name} '{found}'; rcompat has {', '.join(known)}"
            )
        return found

    def factor(self, name: str, count: int | None = None) -> Factor:
        found = factor_of(self[name])
        self.check(count in (None, len(found)), name)
        return found


NO_FIELDS = Fields({}, "nothing")
