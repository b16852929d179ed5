"""The plain vectors that R's compact forms (ALTREP) stand for."""

import math

import numpy as np

from ..base._labels import label
from ._objects import ATOMIC_KINDS, NA_INTEGER, NULL, NUMERIC_KINDS, RObject, is_na_real, require
from ._source import ELEMENT_BYTES, Source


def expanded(description: RObject, state: RObject, source: Source) -> RObject:
    """``description`` starts with the class's name. Of a package's, only that is kept."""
    is_named = description.kind == "pairlist" and description.value[0].kind == "symbol"
    require(is_named, "a compact vector has no class")
    name = description.value[0].value
    if name in ("compact_intseq", "compact_realseq"):
        return _sequence(state, source, whole=name == "compact_intseq")
    inner, *details = state.value if state.kind == "pairlist" else [NULL]
    if name == "deferred_string":
        require(inner.kind in NUMERIC_KINDS, name)
        source.charge(inner.length * ELEMENT_BYTES)
        has_penalty = details and details[0].kind == "integer" and details[0].length
        return RObject("character", _texts(inner, int(details[0].value[0]) if has_penalty else 0))
    if name.startswith("wrap_"):
        require(inner.kind in (*ATOMIC_KINDS, "list", "ALTREP"), name)
        return RObject(inner.kind, inner.value)
    return RObject("ALTREP", name)


def _sequence(state: RObject, source: Source, whole: bool) -> RObject:
    """R 3.5.0 saved the state of an integer sequence as integers."""
    numbers = state.doubles() if state.kind in NUMERIC_KINDS else np.empty(0)
    is_sound = len(numbers) == 3 and np.isfinite(numbers).all() and abs(numbers[2]) == 1
    require(is_sound, "a sequence has no start, step or length")
    count, start, step = map(int, numbers)
    source.charge(8 * count)
    require(abs(start) + count < 2**62, "a sequence is out of range")
    values = np.arange(start, start + step * count, step, dtype=np.int64)
    kind, dtype = ("integer", np.int32) if whole else ("double", np.float64)
    return RObject(kind, values.astype(dtype))


def _texts(numbers: RObject, scipen: int) -> list[str | None]:
    """``as.character``, under the ``options(scipen=)`` of the session that called it."""
    if numbers.kind != "double":
        return [None if x == NA_INTEGER else str(x) for x in numbers.value.tolist()]
    pairs = zip(numbers.value.tolist(), is_na_real(numbers.value).tolist())
    return [None if is_na else _text(x, scipen) for x, is_na in pairs]


def _text(number: float, scipen: int) -> str:
    if not scipen or not math.isfinite(number):
        return label(number)
    fixed = np.format_float_positional(number + 0.0, 15, fractional=False, trim="-")
    scientific = np.format_float_scientific(number + 0.0, 14, trim="-")
    return fixed if len(fixed) <= len(scientific) + scipen else scientific
