"""Dates, times and durations within expressions. Parameters have R's names."""

from collections.abc import Sequence

import numpy as np

from ..base._arguments import match_option
from ..base._errors import FormulaError
from ..base._times import SECONDS_IN, Times, counting, in_natural_unit
from ._operators import BINARY
from ._traits import Traits
from ._values import Value, kind_of, numbers, recycled, strings

_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")


def as_date(x: Value) -> Times:
    if isinstance(x, Times) and x.is_duration:
        raise FormulaError("a duration is not a date")
    if isinstance(x, Times) or kind_of(x) in ("character", "factor"):
        return counting(np.floor(_instants(x).in_unit("days")), "days")
    return counting(numbers(x), "days")


@Traits(row_arguments=2)
def difftime(time1: Value, time2: Value, *, units: Value | None = None) -> Times:
    later, earlier = recycled(*(numbers(_instants(x).in_unit("secs")) for x in (time1, time2)))
    asked = "auto" if units is None else strings(units)[0]
    unit = match_option(asked, ("auto", *SECONDS_IN), "units")
    seconds = later - earlier
    return (
        in_natural_unit(seconds)
        if unit == "auto"
        else counting(seconds, "secs", True).in_unit(unit)
    )


def _instants(x: Value) -> Times:
    if isinstance(x, Times) and not x.is_duration:
        return x
    if kind_of(x) not in ("character", "factor"):
        raise FormulaError("dates, times, or text such as '2024-01-31' are needed")
    try:
        texts = [(text or "NaT").replace("/", "-") for text in strings(x)]
        if any(text != "NaT" and text[4:5] != "-" for text in texts):
            raise ValueError
        moments = np.array(texts, dtype="datetime64[us]")
    except ValueError:
        raise FormulaError("a date must be written as '2024-01-31'") from None
    return counting((moments - np.datetime64(0, "us")) / np.timedelta64(1, "s"), "secs")


def in_one_unit(values: Sequence[Value | None]) -> list[Value | None]:
    """Times of different units all become seconds."""
    mixed = len({value.unit for value in values if isinstance(value, Times)}) > 1
    return [x.in_unit("secs") if mixed and isinstance(x, Times) else x for x in values]


def time_operation(operator: str, left: Value | None, right: Value | None) -> Value:
    """An operator with a date, time or duration on either side."""
    if operator in _COMPARISONS:
        sides = (
            _instants(x) if x is not None and kind_of(x) == "character" else x
            for x in (left, right)
        )
        return BINARY[operator](*in_one_unit(list(sides)))
    times = [side for side in (left, right) if isinstance(side, Times)]
    instants = [side for side in times if not side.is_duration]
    if len(instants) == 2 and operator == "-":
        if instants[0].unit == instants[1].unit == "days":
            return counting(numbers(BINARY["-"](left, right)), "days", True)
        return difftime(*instants)
    if instants and operator != "%in%" and (len(instants) == 2 or operator not in ("+", "-")):
        raise FormulaError(f"'{operator}' is not defined for dates and times; use as.numeric()")
    if len(instants) == 1 and len(times) == 2:
        left, right = (_as_step(side, instants[0].unit) for side in times)
    left, right = in_one_unit([left, right])
    result = BINARY[operator](left, right)
    if operator in ("+", "-") or (operator in ("*", "/") and len(times) == 1):
        unit = next(side.unit for side in (left, right) if isinstance(side, Times))
        return counting(numbers(result), unit, not instants)
    return result


def _as_step(times: Times, unit: str) -> Times:
    """A date moves by whole days."""
    step = times.in_unit(unit)
    return counting(np.rint(step), unit, True) if step.is_duration and unit == "days" else step
