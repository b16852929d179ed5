"""R's objects as inert data."""

from __future__ import annotations

import math
import struct
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from ..base._errors import ReadError
from ..base._types import Floats

NA_INTEGER = -(2**31)
#: R tells NA from other NaNs by its lower half. This one is quiet, so that NumPy raises no warning.
NA_REAL: float = struct.unpack(">d", struct.pack(">2I", 0x7FF80000, 1954))[0]
#: Of lists within lists, and of calls within calls. A formula's sum of terms counts as one level.
MAX_NESTING = 100
NUMERIC_KINDS = ("logical", "integer", "double")
ATOMIC_KINDS = (*NUMERIC_KINDS, "complex", "raw", "character")


class LimitError(ReadError):
    """A file that is too large or too deep. No part of it is given out."""


class RObject:
    """One of R's objects. ``kind`` is R's ``typeof``, and decides what ``value`` is.

    ==================================  ==========================================================
    logical, integer                    a flat int32 array, by columns, with `NA_INTEGER` for NA
    double, complex, raw                a flat array with R's very bits; compute with `doubles`
    character                           a list of strings, with None for NA
    list, expression                    a list of objects
    pairlist, language                  a list of objects that ``tags`` names; a call's function
                                        comes first
    symbol, builtin, special            the name
    closure, environment                a `Closure`, an `Environment`
    ALTREP                              the name of a package's compact vector, which needs R
    NULL, S4, bytecode, and pointers    None; the slots of an S4 object are its attributes
    ==================================  ==========================================================
    """

    __slots__ = ("attributes", "is_s4", "kind", "tags", "value")

    def __init__(
        self, kind: str, value: Any = None, attributes: dict[str, RObject] | None = None
    ) -> None:
        self.kind, self.value, self.is_s4 = kind, value, kind == "S4"
        self.attributes: dict[str, RObject] = attributes or {}
        self.tags: list[str | None] = []

    def __repr__(self) -> str:
        return f"<RObject {'/'.join((self.kind, *self.classes))} of length {self.length}>"

    def attribute(self, name: str) -> RObject:
        """R's ``attr``: NULL if there is none."""
        return self.attributes.get(name, NULL)

    def items(self) -> list[tuple[str, RObject]]:
        """The elements of a list, pairlist or call, each with its name or an empty one."""
        if self.kind not in ("list", "expression", "pairlist", "language"):
            return []
        names: Sequence[str | None] = self.tags or self.names or ("",) * self.length
        return [(name or "", element) for name, element in zip(names, self.value)]

    def get(self, name: str) -> RObject:
        """R's ``[[name]]``: the first element of that name, or NULL."""
        return next((element for key, element in self.items() if key == name), NULL)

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
        dim = self.attributes["dim"]
        sizes = dim.doubles() if dim.kind in NUMERIC_KINDS and dim.length <= 32 else np.empty(0)
        is_sound = len(sizes) and ((sizes >= 0) & (sizes < 2**31)).all()
        shape = tuple(map(int, sizes)) if is_sound else (-1,)
        require(math.prod(shape) == self.length, "an array's dimensions do not match its length")
        return shape

    def dimnames(self, axis: int) -> tuple[str, ...] | None:
        names = self.attributes.get("dimnames", NULL)
        if names.kind != "list" or not axis < len(self.shape) == names.length:
            return None
        found = labels_of(names.value[axis]) or None
        require(found is None or len(found) == self.shape[axis], "an array's names do not fit it")
        return found

    def doubles(self) -> Floats:
        """Numbers or logicals as a flat copy, with NaN for NA."""
        missing = np.isnan(self.value) if self.kind == "double" else self.value == NA_INTEGER
        return np.where(missing, np.nan, self.value)


NULL = RObject("NULL")


class Closure(NamedTuple):
    """A function. A body that R had compiled is not kept."""

    formals: RObject
    body: RObject
    environment: RObject


@dataclass(eq=False)
class Environment:
    """``role`` is "local" if the file holds the variables.

    Otherwise R finds the environment itself: it is "global", "base", "base namespace" or "empty",
    or the "namespace", "package" or "persistent" one that ``name`` describes.
    """

    role: str = "local"
    name: tuple[str | None, ...] = ()
    variables: dict[str, RObject] = field(default_factory=dict, repr=False)
    parent: RObject = NULL


def captured(closure: RObject) -> dict[str, RObject]:
    """The variables of the environment in which a function was made."""
    is_known = closure.kind == "closure" and closure.value.environment.kind == "environment"
    return closure.value.environment.value.variables if is_known else {}


def is_na_real(values: Floats) -> Any:
    """Which are NA, as against other NaNs."""
    return np.isnan(values) & (values.view(np.uint64).astype(np.uint32) == 1954)


def labels_of(vector: RObject | None) -> tuple[str, ...] | None:
    if vector is None or vector.kind != "character":
        return None
    return tuple("NA" if text is None else text for text in vector.value)


def require(condition: Any, fault: str) -> None:
    if not condition:
        raise ReadError(f"the file is damaged: {fault}")


def check_nesting(depth: int, limit: int = MAX_NESTING) -> None:
    if depth > limit:
        raise LimitError(f"the nesting of objects is deeper than the limit of {limit:,} levels")
