"""Numbers as text: R's `format`, `cat`, `formatC` and `format.pval`."""

import math
import sys
from typing import Any

import numpy as np
import pandas as pd

from .._extended import LongDouble
from .._maths import log10
from ._rounding import is_true_nan
from ._strings import format_strings, pad, widest


def as_values(values: Any) -> np.ndarray:
    """An array whose dtype tells its R type, where numbers among None become doubles."""
    array = np.asarray(values)
    if array.dtype == object:
        kind = pd.api.types.infer_dtype(array.ravel(), skipna=True)
        if kind in ("floating", "integer", "mixed-integer-float"):
            return np.where(pd.isna(array), np.nan, array).astype(np.float64)
    return array


def is_text(values: np.ndarray) -> bool:
    """Whether the result of `as_values` is a character vector."""
    return values.dtype.kind not in "biuf"


def format_numbers(
    values: Any,
    digits: int = 7,
    *,
    nsmall: int = 0,
    width: int = 0,
    scientific: bool | None = None,
    trim: bool = False,
    na: str = "NA",
) -> list[str]:
    """R's `format` of numbers or logicals: one notation and one width for them all.

    A matrix is read row by row.
    """
    numbers = as_values(values).ravel()
    if numbers.dtype.kind == "b":
        texts = ["TRUE" if flag else "FALSE" for flag in numbers]
    elif numbers.dtype.kind in "iu":
        texts = [str(number) for number in numbers]
    else:
        finite = numbers[np.isfinite(numbers)].astype(np.float64)
        notation, least_width = _common_notation(finite, digits, nsmall, scientific)
        width = max(width, least_width)
        # Adding zero turns -0.0 into 0.0.
        texts = [
            format(x + 0.0, notation) if math.isfinite(x) else _non_finite(x, na)
            for x in numbers.tolist()
        ]
    return texts if trim else format_strings(texts, width, "right")


def format_number(value: Any, digits: int = 7, *, nsmall: int = 0, na: str = "NA") -> str:
    """R's `format` of one number."""
    return format_numbers([value], digits, nsmall=nsmall, na=na)[0]


def _non_finite(value: float, na: str) -> str:
    if math.isnan(value):
        return "NaN" if is_true_nan(value) else na
    return "Inf" if value > 0 else "-Inf"


def _decimal_shape(size: float, digits: int) -> tuple[int, int]:
    """The exponent, and the digits left without trailing zeros, at `digits` significant digits."""
    if size == 0:
        return 0, 1
    # R scales in extended precision, which decides values within 1e-19 of a tie. Elsewhere exact
    # rounding gives the same digits, sooner.
    if digits > 15 or "50e" not in f"{size:.{digits + 1}e}":
        mantissa, exponent = f"{size:.{digits - 1}e}".split("e")
        return int(exponent), len(mantissa.replace(".", "").rstrip("0"))
    shift = math.floor(log10(size)) - digits + 1
    scale = LongDouble(10 ** abs(shift))
    scaled = size / scale if shift > 0 else size * scale
    if scaled < 10 ** (digits - 1):
        scaled, shift = scaled * 10, shift - 1
    kept = str(round(scaled))
    return shift + len(kept) - 1, len(kept.rstrip("0"))


def _integer_digits(size: float, exponent: int, digits: int) -> int:
    """Digits before the point: 9996 rounds to 1e+04 at three digits, yet needs only four."""
    if 0 < exponent <= 27 and size < 10**exponent:
        if size < LongDouble(10**exponent) - 0.5 / 10 ** max(digits - exponent, 0):
            return exponent
    return max(exponent + 1, 1)


def _common_notation(
    finite: np.ndarray, digits: int, nsmall: int, scientific: bool | None
) -> tuple[str, int]:
    """The format and width that show every value to `digits`: fixed, unless that is wider."""
    if not finite.size:
        return "f", 0
    before = decimals = mantissa_decimals = 0
    exponent_width = 4
    for value in finite.tolist():
        exponent, needed = _decimal_shape(abs(value), digits)
        before = max(before, (value < 0) + _integer_digits(abs(value), exponent, digits))
        decimals = max(decimals, needed - exponent - 1)
        mantissa_decimals = max(mantissa_decimals, needed - 1)
        if not -99 <= exponent <= 99:
            exponent_width = 5
    sign = int(finite.min() < 0)
    scientific_width = sign + 1 + _with_point(mantissa_decimals) + exponent_width
    if scientific is None:
        scientific = before + _with_point(decimals) > scientific_width
    if scientific:
        return f".{mantissa_decimals}e", scientific_width
    decimals = max(decimals, nsmall)
    return f".{decimals}f", before + _with_point(decimals)


def _with_point(decimals: int) -> int:
    return decimals + 1 if decimals else 0


def _scalar_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    return "NA" if value is None else format_number(value).lstrip()


def cat(*items: Any, sep: str = " ") -> str:
    """What R's `cat` writes: every element of every item on its own, numbers to 7 digits.

    None is NULL, and writes nothing. As in R, a separator also follows an item that ends a line.
    """
    return sep.join(
        sep.join(map(_scalar_text, np.asarray(item, dtype=object).ravel()))
        for item in items
        if item is not None
    )


def format_c(
    values: Any, digits: int | None = None, *, width: int = 0, format: str = "g", flag: str = ""
) -> list[str]:
    """R's `formatC` of numbers, for the formats d, f, e and g and the flags "+" and "-"."""
    width = width or digits or 0
    if format == "d":
        format, digits = "f", 0
    precision = "" if digits is None else f".{digits}"
    template = f"%{flag}{width or ''}{precision}{format}"
    return [
        template % x
        if math.isfinite(x)
        else pad(_non_finite(x, "NA"), abs(width), "left" if width < 0 or "-" in flag else "right")
        for x in np.asarray(values, dtype=np.float64).ravel().tolist()
    ]


def format_pval(
    values: Any, digits: int = 5, *, eps: float = sys.float_info.epsilon, na: str = "NA"
) -> list[str]:
    """R's `format.pval`: large and small values formatted apart, and a bound for those below."""
    p = np.asarray(values, dtype=np.float64).ravel()
    texts = np.full(p.size, na, dtype=object)
    stated = p >= eps
    large = log10(np.where(p > 0, p, 1e-50)) >= (-4 if digits > 1 else -3)
    for group in (stated & large, stated & ~large):
        texts[group] = format_numbers(p[group], digits)
    texts[p < eps] = _upper_bound(eps, max(digits - 2, 1), widest(texts[stated]))
    return texts.tolist()


def _upper_bound(eps: float, digits: int, room: int) -> str:
    """Such as "< 2.2e-16", shortened toward the `room` that the other values take, if any."""
    if room and digits + 6 > room:
        digits = max(room - 7, 1)
    return ("<" if digits == 1 and room <= 6 else "< ") + format_number(eps, digits)
