"""R's ``seq``. Its last bits differ from those of ``arange`` and ``linspace``."""

import math
import numbers
import sys
from collections.abc import Mapping, Sized
from typing import Any, cast

import numpy as np

from ._arguments import LARGEST_COUNT, check_size, number, whole_number
from ._call import r_function
from ._errors import ArgumentError
from ._table import is_table
from ._types import Floats, Ints

_COLON_SLACK = 2.0**-23  # by which `from:to` may pass its end
_STEP_SLACK = 1e-10  # of a step


@r_function("base::seq")
def seq(
    from_: float | Sized | None = None,
    to: float | None = None,
    by: float | None = None,
    length_out: float | None = None,
    along_with: Sized | None = None,
) -> Floats | Ints:
    """R's ``seq``, to the last bit. Both ends are included.

    Parameters
    ----------
    from_, to
        The ends; 1 by default. Alone, a number ``from_`` means ``1:from_``, and a vector its
        positions.
    by
        The step.
    length_out
        How many values there are; a fraction is rounded up.
    along_with
        A vector whose length is ``length_out``.

    Returns
    -------
    ndarray
        Of integers if the values are whole and no float was given as ``by`` or beside a length.
    """
    if from_ is not None and all(other is None for other in (to, by, length_out, along_with)):
        return _of_one_argument(from_)
    start, end, step = (
        None if value is None else number(value, name)
        for name, value in (("from_", from_), ("to", to), ("by", by))
    )
    if along_with is not None:
        length_out = _length(along_with)
    if length_out is None:
        start, end = (1.0 if value is None else value for value in (start, end))
        values = _by_ones(start, end) if step is None else _by_steps(start, end, step)
        could_be_whole = not isinstance(by, float | np.floating)
    else:
        count = math.ceil(number(length_out, "length_out", minimum=0, maximum=LARGEST_COUNT))
        values = _of_length(start, end, step, count)
        could_be_whole = not any(
            isinstance(value, float | np.floating) for value in (from_, to, by)
        )
    if could_be_whole and (values == np.trunc(values)).all() and (abs(values) < 2**53).all():
        return values.astype(np.int64)
    return values


@r_function("base::seq_len")
def seq_len(length_out: int) -> Ints:
    """R's ``seq_len``.

    Parameters
    ----------
    length_out
        A count, which may be 0.

    Returns
    -------
    ndarray
        The integers from 1 to ``length_out``.
    """
    count = whole_number(length_out, "length_out", truncate=True)
    check_size("the sequence", count)
    return np.arange(1, count + 1, dtype=np.int64)


def _of_one_argument(x: Any) -> Floats | Ints:
    """A vector of one number counts as that number."""
    if not isinstance(x, Sized) or getattr(x, "ndim", 1) == 0:
        return seq(1, x)
    items: Any = x
    only = next(iter(items)) if len(x) == 1 and getattr(x, "ndim", 1) == 1 else None
    is_number = isinstance(only, numbers.Real) and not isinstance(only, bool)
    return seq(1, cast(float, only)) if is_number else seq_len(_length(x))


def _length(x: Any) -> int:
    """R's ``length``, which is not ``len`` for text, a matrix or a table."""
    if is_table(x) and not isinstance(x, Mapping):
        raise ArgumentError("R would count the columns of a table; give len(x) for its rows")
    if isinstance(x, str) or not isinstance(x, Sized | np.ndarray):
        return 1
    return x.size if isinstance(x, np.ndarray) else len(x)


def _steps(count: float) -> Floats:
    if not count <= LARGEST_COUNT:
        raise ArgumentError("the sequence would be too long")
    check_size("the sequence", int(count))
    return np.arange(int(count), dtype=np.float64)


def _by_ones(start: float, end: float) -> Floats:
    return start + _steps(abs(end - start) + 1 + _COLON_SLACK) * math.copysign(1, end - start)


def _by_steps(start: float, end: float, step: float) -> Floats:
    span = end - start
    if math.isinf(span):
        return _by_steps(start / 4, end / 4, step / 4) * 4
    if span == 0:
        return np.array([start])
    if step == 0 or span / step < 0:
        raise ArgumentError(f"'by' must be {'positive' if span > 0 else 'negative'}, not {step:g}")
    if abs(span) / max(abs(start), abs(end)) < 100 * sys.float_info.epsilon:
        return np.array([start])
    values = start + _steps(np.floor(span / step + _STEP_SLACK) + 1) * step
    return np.minimum(values, end) if step > 0 else np.maximum(values, end)


def _of_length(start: float | None, end: float | None, step: float | None, count: int) -> Floats:
    steps = _steps(count)
    if end is None:
        start = 1.0 if start is None else start
        if step is not None:
            return start + steps * step
        end = start + (count - 1)  # the step is then worked out from the ends, and may not be 1
    elif start is None:
        if step is not None:
            return end - steps[::-1] * step
        start = end - (count - 1)
    elif step is not None:
        raise ArgumentError("give at most three of 'from_', 'to', 'by' and 'length_out'")
    if math.isinf(end - start):
        return _of_length(start / 4, end / 4, None, count) * 4
    values = start + steps * ((end - start) / max(count - 1, 1))
    values[1:][-1:] = end
    return values
