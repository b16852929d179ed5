"""Numbers from text, with R's bits.

R gathers the digits in 80 bits, scales them there by a power of ten, and only then rounds to a
double. So it rounds twice, and now and then ends one bit away from Python's ``float``.
"""

import math
import sys
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..jit._compile import inlined, inner, kernel
from ._extended import (
    Extended,
    add,
    compare,
    divide,
    from_float,
    from_int,
    multiply,
    times_power_of_two,
    to_float,
)
from ._types import Floats, Ints

Bytes: TypeAlias = NDArray[np.uint8]

#: What a cell holds. Each kind can stand for those before it. A ``LOSSY`` number has more digits
#: than a double keeps.
BLANK, INTEGER, DOUBLE, LOSSY, TEXT = range(5)

_SPACE, _TAB, _RETURN, _PLUS, _MINUS, _ZERO, _NINE = b" \t\r+-09"
_A, _E, _F, _P, _X, _CAPITAL_N, _CAPITAL_A = b"aefpxNA"
_LOWER_CASE = 0x20
_NAN, _INFINITY = (np.frombuffer(word, np.uint8) for word in (b"nan", b"infinity"))
_LARGEST_INTEGER, _LARGEST_DOUBLE = 2**31 - 1, sys.float_info.max
_ROOM_FOR_A_DIGIT = 2**58
_LONGEST_EXPONENT = 9999


class Numbers(NamedTuple):
    """``kinds`` ends with the first cell that is ``TEXT``; ``values`` is NaN where it is blank."""

    values: Floats
    kinds: Bytes


def read_numbers(text: Bytes, bounds: Ints, mark: str = ".") -> Numbers:
    """The numbers in the cells ``text[bounds[i]:bounds[i + 1]]``, with this decimal mark."""
    values, kinds = np.empty(len(bounds) - 1), np.empty(len(bounds) - 1, np.uint8)
    text, bounds = text.view(), bounds.astype(np.int64)
    text.flags.writeable = False  # one signature, so one compilation
    return Numbers(values, kinds[: _read_cells(text, bounds, ord(mark), values, kinds)])


def read_number(text: str) -> float:
    """R's ``as.numeric`` of one text: NaN if it is no number."""
    encoded = np.frombuffer(text.encode(), np.uint8)
    return float(read_numbers(encoded, np.array([0, len(encoded)])).values[0])


@kernel
def _read_cells(text: Bytes, bounds: Ints, mark: int, values: Floats, kinds: Bytes) -> int:
    for cell in range(len(values)):
        values[cell], kinds[cell] = _read_cell(text, bounds[cell], bounds[cell + 1], mark)
        if kinds[cell] == TEXT:
            return cell + 1
    return len(values)


@inlined
def _read_cell(text: Bytes, start: int, end: int, mark: int) -> tuple[float, int]:
    padded_end = end
    while start < end and _is_space(text[start]):
        start += 1
    while start < end and _is_space(text[end - 1]):
        end -= 1
    if start == end:
        return math.nan, BLANK
    if end - start > 1 and text[start] == _CAPITAL_N and text[start + 1] == _CAPITAL_A:
        return math.nan, TEXT  # R takes NAN for NA with something after it
    sign = -1.0 if text[start] == _MINUS else 1.0
    if text[start] == _MINUS or text[start] == _PLUS:
        start += 1
    if end - start == 3 and _spells(text, start, end, _NAN):
        return math.nan, DOUBLE
    if (end - start == 3 or end - start == 8) and _spells(text, start, end, _INFINITY):
        return sign * math.inf, DOUBLE
    size, kind = _read_unsigned(text, start, end, mark)
    if kind == INTEGER and end < padded_end:  # R allows blanks after a double alone
        kind = DOUBLE
    return sign * size, kind


@inlined
def _read_unsigned(text: Bytes, start: int, end: int, mark: int) -> tuple[float, int]:
    is_hex = end - start > 2 and text[start] == _ZERO and text[start + 1] | _LOWER_CASE == _X
    base, first = (16, start + 2) if is_hex else (10, start)
    gathered, digits, decimals, at = _gather_digits(text, first, end, base, mark)
    if digits == 0 and not is_hex:
        return math.nan, TEXT
    size = to_float(gathered)
    if at - start == digits and at == end and size <= _LARGEST_INTEGER:
        return size, INTEGER
    kind = LOSSY if gathered[2] >= 53 or size == math.inf else DOUBLE
    exponent = 0
    if at < end and text[at] | _LOWER_CASE == (_P if is_hex else _E):
        exponent, at = _read_exponent(text, at, end)
    if at < end:
        return math.nan, TEXT
    if is_hex:
        scaled = times_power_of_two(gathered, exponent - 4 * decimals)
    else:
        scaled = _times_power_of_ten(gathered, digits, exponent - decimals)
    overflows = compare(scaled, from_float(_LARGEST_DOUBLE)) > 0  # even if it would round down
    return math.inf if overflows else to_float(scaled), kind


@inlined
def _gather_digits(
    text: Bytes, at: int, end: int, base: int, mark: int
) -> tuple[Extended, int, int, int]:
    """The digits as one whole number; how many there are, in all and after the mark; their end."""
    whole, digits, before_mark = 0, 0, -1
    rounded, is_exact = from_int(0), True
    while at < end:
        digit = _digit(text[at])
        if digit < base:
            if is_exact and whole >= _ROOM_FOR_A_DIGIT:
                rounded, is_exact = from_int(whole), False
            if is_exact:
                whole = whole * base + digit
            else:
                rounded = add(multiply(rounded, from_int(base)), from_int(digit))
            digits += 1
        elif text[at] == mark and before_mark < 0:
            before_mark = digits
        else:
            break
        at += 1
    decimals = 0 if before_mark < 0 else digits - before_mark
    return from_int(whole) if is_exact else rounded, digits, decimals, at


@inlined
def _read_exponent(text: Bytes, letter: int, end: int) -> tuple[int, int]:
    """Its value and its end, which is the letter's own place if no digit follows."""
    at, sign, size = letter + 1, 1, 0
    if at < end and (text[at] == _MINUS or text[at] == _PLUS):
        sign = -1 if text[at] == _MINUS else 1
        at += 1
    first = at
    while at < end and _digit(text[at]) < 10:
        if size < _LONGEST_EXPONENT:
            size = 10 * size + _digit(text[at])
        at += 1
    return sign * size, at if at > first else letter


@inner
def _times_power_of_ten(x: Extended, digits: int, power: int) -> Extended:
    """Each step rounds, so their order decides the bits. It is R's, also near underflow."""
    if x[0] == 0:
        return x
    ten = from_int(10)
    if power + digits < -300:
        for _ in range(digits):
            x = divide(x, ten)
        power += digits
    by_reciprocal = power < -307
    scale, square, remaining = from_int(1), ten, abs(power)
    while remaining:
        if remaining & 1:
            scale = divide(scale, square) if by_reciprocal else multiply(scale, square)
        square, remaining = multiply(square, square), remaining >> 1
    return multiply(x, scale) if by_reciprocal or power >= 0 else divide(x, scale)


@inlined
def _digit(character: int) -> int:
    """Its value as a hexadecimal digit, or 16."""
    if _ZERO <= character <= _NINE:
        return character - _ZERO
    return (character | _LOWER_CASE) - _A + 10 if _A <= character | _LOWER_CASE <= _F else 16


@inlined
def _is_space(character: int) -> bool:
    return character == _SPACE or _TAB <= character <= _RETURN


@inner
def _spells(text: Bytes, start: int, end: int, word: Bytes) -> bool:
    """Whether the cell is the start of this word, in any case."""
    for at in range(start, end):
        if text[at] | _LOWER_CASE != word[at - start]:
            return False
    return True
