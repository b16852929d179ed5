"""R's operators as they act inside a call such as ``I()``."""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ..base import _maths
from ..base._arguments import LARGEST_COUNT
from ..base._columns import Column, Factor, is_na
from ..base._errors import FormulaError, RDefectWarning, warn
from ..base._sums import floored_division
from ..base._types import Floats
from ._limits import MAX_LENGTH, check_limit
from ._values import (
    Integers,
    Value,
    integer_if,
    kind_of,
    logical,
    numbers,
    recycled,
    scalar,
    strings,
    text_vector,
    vector,
)


def power(base: Any, exponent: Any) -> Floats:
    """R squares by multiplying, and has no power of a negative number but a whole one."""
    is_square = np.asarray(exponent) == 2
    raised = np.where(
        is_square, base * base, 0.0 if is_square.all() else _maths.pow(base, exponent)
    )
    undefined = (base < 0) & ((exponent != np.floor(exponent)) | np.isinf(exponent))
    return np.where(undefined, np.nan, raised)


def _divide_whole(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """R's ``%/%`` and ``%%``: the floor of the rounded quotient is corrected in 80 bits."""
    whole, remainder = floored_division(x, y)
    by_infinity = np.isinf(y) & np.isfinite(x)
    return np.where(by_infinity, x // y, whole), np.where(by_infinity, x % y, remainder)


def _arithmetic(rule: Callable[[Floats, Floats], Floats], left: Value, right: Value) -> Floats:
    return rule(*recycled(numbers(left), numbers(right)))


def _integer_arithmetic(rule: Callable[..., Floats], left: Value, right: Value) -> Floats:
    """For operators that keep integers whole; R then has NA for a result out of their range."""
    values = integer_if(_arithmetic(rule, left, right), (left, right))
    if isinstance(values, Integers):
        values[np.isinf(values)] = np.nan
        if (overflowed := abs(values) > LARGEST_COUNT).any():
            warn("NAs produced by integer overflow; as.numeric() avoids it", RDefectWarning)
            values[overflowed] = np.nan
    return values


def _is_text(column: Column) -> bool:
    return kind_of(column) in ("factor", "character")


def _ranks(left: Column, right: Column, by_order: bool) -> list[Floats]:
    """Numbers that compare as the two sides do in R."""
    if not (_is_text(left) or _is_text(right)):
        return [numbers(left), numbers(right)]
    factors = [
        side for side in (left, right) if isinstance(side, Factor) and kind_of(side) == "factor"
    ]
    texts = [text_vector(strings(side)) for side in (left, right)]
    if by_order and factors:
        levels = factors[0].levels
        if not all(side.levels.ordered and side.levels.labels == levels.labels for side in factors):
            raise FormulaError("only ordered factors with the same levels can be compared by size")
    else:
        if len({frozenset(side.levels.labels) for side in factors}) > 1:
            raise FormulaError("level sets of factors are different")
        levels = text_vector([*texts[0].levels.labels, *texts[1].levels.labels]).levels
    return [text.recode(levels).numeric() for text in texts]


def _compare(rule: Callable[..., Any], left: Value, right: Value) -> Factor:
    by_order = rule not in (operator.eq, operator.ne)
    x, y = recycled(*_ranks(vector(left), vector(right), by_order))
    return logical(rule(x, y), np.isnan(x) | np.isnan(y))


def _connect(decisive: bool, left: Value, right: Value) -> Factor:
    """``|`` and ``&``: one side that is ``decisive`` settles the result even beside an NA."""
    x, y = recycled(numbers(left), numbers(right))
    settled = (abs(x) > 0) | (abs(y) > 0) if decisive else (x == 0) | (y == 0)
    return logical(settled == decisive, ~settled & (np.isnan(x) | np.isnan(y)))


def _is_in(left: Value, right: Value | None) -> Factor:
    x, table = vector(left), np.empty(0) if right is None else vector(right)
    if _is_text(x) or _is_text(table):
        return logical(np.fromiter(map(set(strings(table)).__contains__, strings(x)), np.bool_))
    return logical(np.isin(numbers(x), numbers(table)) | (is_na(x) & is_na(table).any()))


def whole_steps(left: Value | None, right: Value | None) -> Floats:
    """R's ``from:to``."""
    start, end = scalar(left, "from"), scalar(right, "to")
    count = abs(end - start) + 1 + float(np.finfo(np.float32).eps)
    check_limit(count, MAX_LENGTH, "values in a range")
    values = start + np.arange(int(count)) * (1.0 if end >= start else -1.0)
    return values.view(Integers) if start.is_integer() else values


def _negate(operand: Value) -> Factor:
    values = numbers(operand)
    return logical(values == 0, np.isnan(values))


UNARY: dict[str, Callable[[Any], Value]] = {
    "!": _negate,
    "+": lambda operand: integer_if(numbers(operand), (operand,)),
    "-": lambda operand: integer_if(-numbers(operand), (operand,)),
}
BINARY: dict[str, Callable[[Any, Any], Value]] = {
    "+": partial(_integer_arithmetic, operator.add),
    "-": partial(_integer_arithmetic, operator.sub),
    "*": partial(_integer_arithmetic, operator.mul),
    "%/%": partial(_integer_arithmetic, lambda x, y: _divide_whole(x, y)[0]),
    "%%": partial(_integer_arithmetic, lambda x, y: _divide_whole(x, y)[1]),
    "/": partial(_arithmetic, operator.truediv),
    "^": partial(_arithmetic, power),
    "==": partial(_compare, operator.eq),
    "!=": partial(_compare, operator.ne),
    "<": partial(_compare, operator.lt),
    "<=": partial(_compare, operator.le),
    ">": partial(_compare, operator.gt),
    ">=": partial(_compare, operator.ge),
    "|": partial(_connect, True),
    "&": partial(_connect, False),
    "%in%": _is_in,
    ":": whole_steps,
}
