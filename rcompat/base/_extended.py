"""The 80-bit numbers of x87, which are R's ``long double``, from integer arithmetic.

NumPy's ``longdouble`` is a plain double on Windows and on Apple's processors, and has 128 bits on
ARM Linux. These give the bits of x86-64 everywhere. The functions are for kernels; `LongDouble`
offers them to Python.

A number is ``(sign, digits, exponent)`` and stands for ``sign * digits * 2 ** (exponent - 63)``.
The top one of the 64 digits is always set. ``sign`` is 1.0 or -1.0, except that a zero, an infinity
or a NaN is its own sign, so that doubles work out the rules for those.
"""

from __future__ import annotations

import math
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np

from ..jit._bits import leading_zeros
from ..jit._compile import inlined, inner, kernel

Word: TypeAlias = Any  # uint64; Numba would make a double of its sum with a signed number
Extended: TypeAlias = tuple[float, Word, int]

_NONE, _ONE, _TOP = np.uint64(0), np.uint64(1), np.uint64(2**63)
_HALF_WORD, _LOW_HALF = np.uint64(32), np.uint64(2**32 - 1)
_LEAST_EXPONENT, _GREATEST_EXPONENT = -16382, 16383
_FRACTION = 2**52 - 1
_ADD, _MULTIPLY, _DIVIDE, _COMPARE, _ROUND, _FLOOR, _TO_FLOAT, _FROM_FLOAT = range(8)


@inlined
def _special(value: float) -> Extended:
    return value, _TOP, 0


@inlined
def _is_ordinary(x: Extended) -> bool:
    return abs(x[0]) == 1.0


@inlined
def _bits(value: float) -> int:
    return np.float64(value).view(np.int64)  # type: ignore[return-value]


@inlined
def _double(bits: Any) -> float:
    return np.int64(bits).view(np.float64)


@inlined
def _special_result(a: float, b: float, result: float) -> Extended:
    """Of two NaNs x87 keeps the larger payload, which is why NA wins over NaN in R's sums."""
    if a != a and b != b:
        return _special(a if _bits(a) << 13 >= _bits(b) << 13 else b)
    return _special(result)


@inlined
def _shifted_right(high: Word, low: Word, count: int) -> tuple[Word, Word]:
    """Of 128 bits. Whatever falls off sets the last bit, so that no false tie arises."""
    if count == 0:
        return high, low
    if count < 64:
        by, rest = np.uint64(count), np.uint64(64 - count)
        return high >> by, (high << rest) | (low >> by) | np.uint64(low << rest != _NONE)
    by = np.uint64(min(count - 64, 63))
    return _NONE, (high >> by) | np.uint64((high >> by << by != high) | (low != _NONE))


@inlined
def _nearest(high: Word, low: Word) -> Word:
    """``high``, rounded by the fraction ``low``; a tie goes to the even side."""
    return high + np.uint64(low > _TOP - (high & _ONE))


@inner
def _subnormal(sign: float, high: Word, low: Word, exponent: int) -> Extended:
    high, low = _shifted_right(high, low, _LEAST_EXPONENT - exponent)
    return _normalised(sign, _nearest(high, low), _LEAST_EXPONENT)


@inlined
def _normalised(sign: float, digits: Word, exponent: int) -> Extended:
    if digits == _NONE:
        return _special(sign * 0.0)
    spare = leading_zeros(digits)
    return sign, digits << spare, exponent - np.int64(spare)  # type: ignore[return-value]


@inlined
def _rounded(sign: float, high: Word, low: Word, exponent: Any) -> Extended:
    """The number nearest to 128 digits, of which the top one is set."""
    if exponent < _LEAST_EXPONENT:
        return _subnormal(sign, high, low, exponent)
    digits = _nearest(high, low)
    if digits == _NONE:
        digits, exponent = _TOP, exponent + 1
    if exponent > _GREATEST_EXPONENT:
        return _special(sign * math.inf)
    return sign, digits, exponent


@inlined
def from_float(value: float) -> Extended:
    bits = _bits(value)
    biased, sign = (bits >> 52) & 0x7FF, math.copysign(1.0, value)
    if biased == 0x7FF:
        return _special(value)
    if biased == 0:
        return _normalised(sign, np.uint64(bits & _FRACTION), -1011)
    return sign, np.uint64(bits << 11) | _TOP, biased - 1023


@inlined
def from_int(value: int) -> Extended:
    """A signed integer of 64 bits, exactly."""
    return _normalised(-1.0 if value < 0 else 1.0, np.uint64(abs(value)), 63)


@inlined
def from_unsigned(value: Word) -> Extended:
    return _normalised(1.0, np.uint64(value), 63)


@inlined
def to_float(x: Extended) -> float:
    """The nearest double."""
    sign, digits, exponent = x
    if not _is_ordinary(x):
        return sign
    if exponent > 1023:
        return sign * math.inf
    high, low = _shifted_right(digits, _NONE, 11 + max(-1022 - exponent, 0))
    # The leading digit, and a carry out of the rounding, add themselves to the exponent's field.
    return sign * _double(((max(exponent, -1022) + 1022) << 52) + np.int64(_nearest(high, low)))


@inlined
def negate(x: Extended) -> Extended:
    return -x[0], x[1], x[2]


@inlined
def is_finite(x: Extended) -> bool:
    return abs(x[0]) <= 1.0


@inlined
def _is_smaller(a: Extended, b: Extended) -> bool:
    return (a[2] < b[2]) | ((a[2] == b[2]) & (a[1] < b[1]))


@inner
def add(a: Extended, b: Extended) -> Extended:
    if not (_is_ordinary(a) and _is_ordinary(b)):
        if a[0] == 0 and b[0] != 0:
            return b
        if b[0] == 0 and a[0] != 0:
            return a
        return _special_result(a[0], b[0], a[0] + b[0])
    if _is_smaller(a, b):
        a, b = b, a
    sign, digits, exponent = a
    high, low = _shifted_right(b[1], _NONE, exponent - b[2])
    if sign == b[0]:
        high += digits
        if high < digits:  # a carry
            high, low = _shifted_right(high, low, 1)
            high, exponent = high | _TOP, exponent + 1
        return _rounded(sign, high, low, exponent)
    high, low = digits - high - np.uint64(low != _NONE), _NONE - low
    if high == _NONE:
        if low == _NONE:
            return _special(0.0)
        high, low, exponent = low, _NONE, exponent - 64
    spare = leading_zeros(high)
    high = (high << spare) | (low >> _ONE >> (np.uint64(63) - spare))
    return _rounded(sign, high, low << spare, exponent - np.int64(spare))


@inlined
def subtract(a: Extended, b: Extended) -> Extended:
    return add(a, negate(b))


@inlined
def add_float(total: Extended, value: float) -> Extended:
    """``add(total, from_float(value))``, several times faster for the steps of a long sum.

    While the total keeps its exponent, a step adds a whole number of last digits to it.
    """
    sign, digits, exponent = total
    if abs(exponent) < 900:
        units = value * (sign * _double((1023 + 63 - exponent) << 52))
        if abs(units) < 2.0**62:
            whole = np.rint(units)
            # In a tie `whole` is even, so odd digits must take the other neighbour.
            step = np.int64(whole) + np.int64(2.0 * (units - whole)) * np.int64(digits & _ONE)
            moved = digits + np.uint64(step)
            if moved > _TOP:
                return sign, moved, exponent
    return add(total, from_float(value))


@inner
def multiply(a: Extended, b: Extended) -> Extended:
    if not (_is_ordinary(a) and _is_ordinary(b)):
        return _special_result(a[0], b[0], a[0] * b[0])
    a_high, a_low = a[1] >> _HALF_WORD, a[1] & _LOW_HALF
    b_high, b_low = b[1] >> _HALF_WORD, b[1] & _LOW_HALF
    first = a_high * b_low + (a_low * b_low >> _HALF_WORD)
    second = a_low * b_high + (first & _LOW_HALF)
    high, low = a_high * b_high + (first >> _HALF_WORD) + (second >> _HALF_WORD), a[1] * b[1]
    spare = np.uint64(high < _TOP)
    high = (high << spare) | ((low >> np.uint64(63)) & spare)
    return _rounded(a[0] * b[0], high, low << spare, a[2] + b[2] + 1 - np.int64(spare))


@inlined
def _division_step(rest: Word, divisor: Word) -> tuple[Word, Word]:
    """The next 32 digits of a quotient, and what then remains (Knuth's algorithm D)."""
    upper, lower = divisor >> _HALF_WORD, divisor & _LOW_HALF
    guess = rest // upper
    left = rest - guess * upper
    while left <= _LOW_HALF and (guess > _LOW_HALF or guess * lower > left << _HALF_WORD):
        guess, left = guess - _ONE, left + upper
    return guess, (rest << _HALF_WORD) - guess * divisor


@inner
def divide(a: Extended, b: Extended) -> Extended:
    if not (_is_ordinary(a) and _is_ordinary(b)):
        return _special_result(a[0], b[0], a[0] / b[0])
    divisor, at_least_one = b[1], a[1] >= b[1]
    first, rest = _division_step(a[1] - divisor if at_least_one else a[1], divisor)
    second, rest = _division_step(rest, divisor)
    # The remainder only has to tell nothing, less than half and more than half apart.
    high = (first << _HALF_WORD) | second
    low = (_TOP if rest > divisor - rest else _NONE) | np.uint64(rest != _NONE)
    if at_least_one:
        high, low = _shifted_right(high, low, 1)
    return _rounded(a[0] * b[0], high | _TOP, low, a[2] - b[2] - 1 + np.int64(at_least_one))


@inner
def compare(a: Extended, b: Extended) -> float:
    """Negative, zero or positive as ``a`` is below, at or above ``b``; NaN if either is."""
    if a[0] != b[0]:
        return a[0] - b[0]
    if not _is_ordinary(a):
        return 0.0
    return -a[0] if _is_smaller(a, b) else a[0] if _is_smaller(b, a) else 0.0


@inner
def floor(x: Extended) -> Extended:
    sign, digits, exponent = x
    if not _is_ordinary(x) or exponent >= 63:
        return x
    whole, fraction = _shifted_right(digits, _NONE, 63 - exponent)
    return _normalised(sign, whole + np.uint64((sign < 0) & (fraction != _NONE)), 63)


@inner
def times_power_of_two(x: Extended, power: int) -> Extended:
    """C's ``ldexpl``."""
    return _rounded(x[0], x[1], _NONE, x[2] + power) if _is_ordinary(x) else x


@kernel
def _operate(operation: int, a: Extended, b: Extended) -> Extended:
    """One entry for all of Python's needs, since each kernel takes time to load."""
    if operation == _ADD:
        return add(a, b)
    if operation == _MULTIPLY:
        return multiply(a, b)
    if operation == _DIVIDE:
        return divide(a, b)
    if operation == _COMPARE:
        return _special(compare(a, b))
    if operation == _ROUND:
        return _rounded(a[0], a[1], b[1], a[2])
    if operation == _FLOOR:
        return floor(a)
    return _special(to_float(a)) if operation == _TO_FLOAT else from_float(a[0])


def _apply(operation: int, a: Extended, b: Extended = (0.0, _TOP, 0)) -> Extended:
    sign, digits, exponent = _operate(operation, a, b)
    return sign, np.uint64(digits), exponent


def _parts(value: LongDouble | float | Extended) -> Extended:
    if isinstance(value, LongDouble):
        return value.parts
    if isinstance(value, tuple):
        return value[0], np.uint64(value[1]), value[2]
    if not isinstance(value, int | np.integer) or value == 0:
        return _apply(_FROM_FLOAT, (float(value), _TOP, 0))
    size = abs(int(value))
    leading, rest = divmod(size << 128, 1 << size.bit_length())
    high, low = map(np.uint64, divmod(leading | (rest > 0), 2**64))
    return _apply(_ROUND, (-1.0 if value < 0 else 1.0, high, size.bit_length() - 1), (0.0, low, 0))


class LongDouble:
    """One 80-bit number in Python: from a float, any int, or what a kernel returned.

    ``parts`` is what a kernel takes. An operation costs microseconds, so loops belong in kernels.
    """

    __slots__ = ("parts",)
    __array_ufunc__ = None  # NumPy's scalars leave mixed arithmetic to this class

    def __init__(self, value: LongDouble | float | Extended) -> None:
        self.parts = _parts(value)

    def _with(self, other: LongDouble | float, operation: int, swap: bool = False) -> LongDouble:
        a, b = (_parts(other), self.parts) if swap else (self.parts, _parts(other))
        return LongDouble(_operate(operation, a, b))

    def __add__(self, other: LongDouble | float) -> LongDouble:
        return self._with(other, _ADD)

    def __sub__(self, other: LongDouble | float) -> LongDouble:
        return self + -LongDouble(other)

    def __rsub__(self, other: float) -> LongDouble:
        return -self + other

    def __mul__(self, other: LongDouble | float) -> LongDouble:
        return self._with(other, _MULTIPLY)

    def __truediv__(self, other: LongDouble | float) -> LongDouble:
        return self._with(other, _DIVIDE)

    def __rtruediv__(self, other: float) -> LongDouble:
        return self._with(other, _DIVIDE, swap=True)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> LongDouble:
        return LongDouble((-self.parts[0], *self.parts[1:]))

    def _compared(self, other: Any) -> float:
        return _operate(_COMPARE, self.parts, _parts(other))[0]

    def __eq__(self, other: object) -> bool:
        return self._compared(other) == 0

    def __lt__(self, other: LongDouble | float) -> bool:
        return self._compared(other) < 0

    def __le__(self, other: LongDouble | float) -> bool:
        return self._compared(other) <= 0

    def __gt__(self, other: LongDouble | float) -> bool:
        return self._compared(other) > 0

    def __ge__(self, other: LongDouble | float) -> bool:
        return self._compared(other) >= 0

    def floor(self) -> LongDouble:
        return LongDouble(_apply(_FLOOR, self.parts))

    def __float__(self) -> float:
        return _operate(_TO_FLOAT, self.parts, self.parts)[0]

    def __round__(self) -> int:
        sign, digits, exponent = self.parts
        return round(int(sign) * int(digits) * Fraction(2) ** (exponent - 63))

    def __repr__(self) -> str:
        return f"LongDouble({self.parts})"
