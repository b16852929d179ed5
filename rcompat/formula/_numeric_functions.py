"""The functions of formulas that work on plain vectors. Parameters have R's names."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from ..base import _maths
from ..base._columns import Column, Factor, Levels, is_na
from ..base._decimals import read_number
from ..base._errors import FormulaError, warn
from ..base._sums import r_mean
from ..base._types import Floats
from ..base.text import r_round, signif
from ._limits import MAX_LENGTH, check_limit
from ._operators import whole_steps
from ._traits import Traits
from ._values import (
    Integers,
    Value,
    integer_if,
    kind_of,
    logical,
    numbers,
    recycled,
    repeated_to,
    scalar,
    strings,
    switch,
    text_vector,
    to_factor,
    vector,
)

_TRUTH_OF_TEXT = {
    **dict.fromkeys(("TRUE", "true", "True", "T"), 1.0),
    **dict.fromkeys(("FALSE", "false", "False", "F"), 0.0),
}


def elementwise(rule: Any) -> Callable[..., Floats]:
    @Traits(cellwise=True)
    def apply(x: Value) -> Floats:
        given = np.asarray(numbers(x))
        values = rule(given)
        if (np.isnan(values) & ~np.isnan(given)).any():
            warn("NaNs produced")
        return values

    return apply


log2, log10, _natural_log = map(elementwise, (_maths.log2, _maths.log10, _maths.log))


@Traits(cellwise=True)
def log(x: Value, base: Value | None = None) -> Floats:
    if base is None:
        return _natural_log(x)
    special = {2.0: log2, 10.0: log10}.get(scalar(base, "base"))
    return special(x) if special else _natural_log(x) / _natural_log(base)


@Traits(cellwise=True)
def round_to(x: Value, digits: Value | None = None) -> Floats:
    return integer_if(r_round(numbers(x), _digits(digits, 0)), (x,))


@Traits(cellwise=True, keeps_times=True)
def absolute(x: Value) -> Floats:
    return integer_if(abs(numbers(x)), (x,))


@Traits(cellwise=True)
def significant(x: Value, digits: Value | None = None) -> Floats:
    return integer_if(signif(numbers(x), round(_digits(digits, 6))), (x,))


def _digits(digits: Value | None, default: int) -> float:
    return default if digits is None else min(max(scalar(digits, "digits"), -400), 400)


def summary(rule: Callable[[Floats], float]) -> Callable[..., Floats]:
    """A function from one vector to one number, with R's ``na.rm``."""

    def apply(x: Value, *, na_rm: Value | bool = False) -> Floats:
        values = numbers(x)
        return np.array([rule(values[~np.isnan(values)] if switch(na_rm, "na.rm") else values)])

    return apply


def pooled_summary(rule: Callable[[Floats], float]) -> Callable[..., Floats]:
    """The same over all arguments together, as for ``min`` and ``sum``."""

    @Traits(row_arguments=math.inf, keeps_times=True)
    def apply(*values: Value, na_rm: Value | bool = False) -> Floats:
        return summary(rule)(np.concatenate([[], *map(numbers, values)]), na_rm=na_rm)

    return apply


def parallel(propagating: Any, skipping: Any) -> Callable[..., Floats]:
    """``pmin`` or ``pmax``, from NumPy's two versions of it."""

    @Traits(row_arguments=math.inf, keeps_times=True)
    def apply(first: Value, *others: Value, na_rm: Value | bool = False) -> Floats:
        ufunc = skipping if switch(na_rm, "na.rm") else propagating
        values = (first, *others)
        return integer_if(ufunc.reduce(recycled(*map(numbers, values))), values)

    return apply


def median(x: Floats) -> float:
    if len(x) == 0 or np.isnan(x).any():
        return math.nan
    return r_mean(np.sort(x)[(len(x) - 1) // 2 : len(x) // 2 + 1])


@Traits(keeps_times=True)
def quantile(x: Value, probs: Value | None = None, na_rm: Value | bool = False) -> Floats:
    """Type 7 of Hyndman and Fan (1996), R's default."""
    values = np.sort(numbers(x))
    shares = np.arange(5) / 4 if probs is None else numbers(probs)
    if np.isnan(values).any() and not switch(na_rm, "na.rm"):
        raise FormulaError("missing values are not allowed unless 'na.rm' is TRUE")
    if not ((shares >= 0) & (shares <= 1)).all():
        raise FormulaError("'probs' must lie between 0 and 1")
    values = values[~np.isnan(values)]
    if len(values) == 0:
        return np.full(len(shares), np.nan)
    places = 1 + (len(values) - 1) * shares
    below, above = (values[edge(places).astype(int) - 1] for edge in (np.floor, np.ceil))
    weight = places - np.floor(places)
    return np.where(below == above, below, (1 - weight) * below + weight * above)


@Traits(row_arguments=0, keeps_times=True)
def combine(*values: Value | None) -> Column | None:
    """R's ``c``. Among other types, a factor counts as its codes."""
    columns = [vector(value) for value in values if value is not None]
    factors = [column for column in columns if isinstance(column, Factor)]
    if not columns:
        return None
    if all(kind_of(column) == "factor" for column in columns):
        labels = tuple({text: None for part in factors for text in part.levels.labels})
        ordered = all(part.levels.ordered and part.levels.labels == labels for part in factors)
        levels = Levels(labels, ordered)
        return Factor(np.concatenate([part.recode(levels).codes for part in factors]), levels)
    columns = list(map(_without_levels, columns))
    if any(kind_of(column) == "character" for column in columns):
        return text_vector([text for column in columns for text in strings(column)])
    joined = np.concatenate(list(map(numbers, columns)))
    if all(kind_of(column) == "logical" for column in columns):
        return as_logical(joined)
    return integer_if(joined, columns)


def _without_levels(column: Column) -> Column:
    is_factor = isinstance(column, Factor) and column.levels.kind == "factor"
    return as_integer(column) if is_factor else column


@Traits(row_arguments=math.inf)
def ifelse(test: Value, yes: Value, no: Value) -> Column:
    codes = as_logical(test).codes
    # As in R, only a branch that is taken has a say in the result's type.
    pieces: list[Column] = [as_logical(np.full(np.count_nonzero(codes < 0), np.nan))]
    for code, branch in enumerate((no, yes)):
        if (taken := codes == code).any():
            if len(branch) == 0:
                raise FormulaError("'yes' and 'no' must not be empty")
            pieces.append(repeated_to(_without_levels(vector(branch)), len(codes))[taken])
    grouped = vector(combine(*pieces))
    return grouped[np.argsort(np.argsort(codes, kind="stable"))]


def as_numeric(x: Value) -> Floats:
    column = vector(x)
    if not isinstance(column, Factor):
        return np.asarray(column)
    if column.levels.kind != "character":
        return column.numeric()
    values = np.array([*map(read_number, column.levels.labels), np.nan])[column.codes]
    if (np.isnan(values) & ~is_na(column)).any():
        warn("NAs introduced by coercion")
    return values


def as_integer(x: Value) -> Floats:
    values = np.trunc(as_numeric(x)) + 0.0  # an integer has no negative zero
    if (too_large := abs(values) >= 2**31).any():
        warn("NAs introduced by coercion to integer range")
    return np.where(too_large, np.nan, values).view(Integers)


def as_logical(x: Value) -> Factor:
    if kind_of(x) in ("factor", "character"):
        coded = to_factor(x)
        truths = [_TRUTH_OF_TEXT.get(text, np.nan) for text in coded.levels.labels]
        x = np.array([*truths, np.nan])[coded.codes]
    values = numbers(x)
    return logical(values != 0, np.isnan(values))


def is_finite(x: Value) -> Factor:
    if kind_of(x) == "character":
        return logical(np.zeros(len(x), dtype=np.bool_))
    return logical(np.isfinite(as_numeric(x)))


@Traits(row_arguments=math.inf)
def xor(x: Value, y: Value) -> Factor:
    left, right = recycled(numbers(x), numbers(y))
    return logical((left != 0) != (right != 0), np.isnan(left) | np.isnan(right))


def evenly_spaced(start: float, end: float, count: int) -> Floats:
    if count < 2:
        return np.full(count, start)
    return np.append(start + np.arange(count - 1) * ((end - start) / (count - 1)), end)


@Traits(row_arguments=0)
def seq(
    from_: Value, to: Value, by: Value | None = None, length_out: Value | None = None
) -> Floats:
    start, end = scalar(from_, "from"), scalar(to, "to")
    if length_out is not None:
        if by is not None:
            raise FormulaError("give 'by' or 'length.out', not both")
        return evenly_spaced(start, end, math.ceil(_count(length_out, "length.out")))
    if by is None or start == end:
        return whole_steps(from_, to)
    step = scalar(by, "by")
    if not (end - start) * step > 0:
        raise FormulaError("'by' does not lead from 'from' to 'to'")
    steps = (end - start) / step + 1e-10  # R's allowance for rounding
    check_limit(steps, MAX_LENGTH, "values in a sequence")
    values = start + np.arange(int(steps) + 1) * step
    return np.minimum(values, end) if step > 0 else np.maximum(values, end)


@Traits(row_arguments=0)
def rep(
    x: Value, times: Value | None = None, length_out: Value | None = None, each: Value | None = None
) -> Column:
    column = vector(x)
    copies = 1 if each is None else int(_count(each, "each"))
    check_limit(len(column) * copies, MAX_LENGTH, "repeated values")
    column = column[np.arange(len(column)).repeat(copies)]
    if len(column) == 0:
        return column
    if length_out is not None:
        return repeated_to(column, int(_count(length_out, "length.out")))
    counts = np.ones(1) if times is None else np.trunc(numbers(times))
    if len(counts) not in (1, len(column)) or not (counts >= 0).all():
        raise FormulaError("invalid 'times' argument")
    check_limit(counts.mean() * len(column), MAX_LENGTH, "repeated values")
    if len(counts) == 1:
        return repeated_to(column, len(column) * int(counts[0]))
    return column[np.arange(len(column)).repeat(counts.astype(int))]


def _count(value: Value, name: str) -> float:
    count = scalar(value, name)
    if count < 0:
        raise FormulaError(f"'{name}' must not be negative")
    check_limit(count, MAX_LENGTH, f"values asked for by '{name}'")
    return count
