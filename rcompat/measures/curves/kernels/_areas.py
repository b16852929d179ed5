"""ROC curves from ranks, the area under them, and its bootstrap.

The predictor is ranked once, with higher ranks for the values that speak for a case. A curve then
follows from how many controls and cases have each rank, so no replicate has to sort.
"""

from typing import NamedTuple

import numpy as np

from ....base._extended import add_float, from_float, to_float
from ....base._sample import _with_replacement
from ....base._types import Floats, Ints, State
from ....jit._compile import inner, kernel
from ....jit._interrupt import check_interrupt

#: What is read from a curve: all of the area, the area between two limits, or one height.
WHOLE, PARTIAL, HEIGHT = range(3)


class Reading(NamedTuple):
    """``full`` is 1 or 100. A height is read at ``upper``."""

    kind: int
    full: float
    upper: float = 0.0
    lower: float = 0.0
    along_sensitivity: bool = False


class Ranked(NamedTuple):
    """Each row's cell in a table with a row for each rank: twice its rank, and 1 for a case."""

    cells: Ints
    controls: Ints
    cases: Ints
    ranks: int


@inner
def _fill_curve(counts: Ints, full: float, sensitivities: Floats, specificities: Floats) -> int:
    """A point before and after each rank that occurs. Gives their number, or 0 without a class."""
    controls = cases = 0
    for cell in range(0, len(counts), 2):
        controls, cases = controls + counts[cell], cases + counts[cell + 1]
    if controls == 0 or cases == 0:
        return 0
    points, controls_below, cases_above = 1, 0, cases
    sensitivities[0], specificities[0] = cases, 0
    for cell in range(0, len(counts), 2):  # an empty rank is overwritten, which spares a branch
        controls_below, cases_above = controls_below + counts[cell], cases_above - counts[cell + 1]
        sensitivities[points], specificities[points] = cases_above, controls_below
        points += counts[cell] + counts[cell + 1] > 0
    for point in range(points):
        sensitivities[point] = sensitivities[point] / cases * full
    for point in range(points):
        specificities[point] = specificities[point] / controls * full
    return points


@inner
def _trapezoids(x: Floats, y: Floats, first: int, last: int, terms: Floats) -> float:
    count = 0
    for i in range(first, last):
        terms[count] = (y[i + 1] + y[i]) / 2 * (x[i + 1] - x[i])
        count += terms[count] != 0
    total = from_float(0.0)
    for i in range(count):
        total = add_float(total, terms[i])
    return to_float(total)


@inner
def _partial_area(x: Floats, y: Floats, upper: float, lower: float, terms: Floats) -> float:
    """The points within the limits, and a strip at each end. The forms give pROC's last bits."""
    first, last = 0, len(x) - 1
    while x[first] < lower:
        first += 1
    while x[last] > upper:
        last -= 1
    if first > last:
        width, fall = x[first] - x[last], y[last] - y[first]
        right = y[first] + (x[first] - upper) / width * fall
        left = y[last] - (lower - x[last]) / width * fall
        return (right + left) / 2 * (upper - lower)
    area = _trapezoids(x, y, first, last, terms)
    if x[last] != upper:
        edge = _between(x, y, last + 1, last, upper)
        area += (upper - x[last]) * (y[last] + edge) / 2
    if x[first] != lower:
        edge = _between(x, y, first, first - 1, lower)
        area += (x[first] - lower) * (y[first] + edge) / 2
    return area


@inner
def _between(x: Floats, y: Floats, start: int, end: int, at: float) -> float:
    return y[start] + (at - x[start]) / (x[end] - x[start]) * (y[end] - y[start])


@inner
def _height(x: Floats, y: Floats, at: float, from_left: bool) -> float:
    place = 0
    while x[place] < at:
        place += 1
    if x[place] == at:
        return y[place]
    return (
        _between(x, y, place - 1, place, at) if from_left else _between(x, y, place, place - 1, at)
    )


@inner
def _reverse(values: Floats) -> None:
    for i in range(len(values) // 2):
        values[i], values[len(values) - 1 - i] = values[len(values) - 1 - i], values[i]


@inner
def _read(sensitivities: Floats, specificities: Floats, reading: Reading, terms: Floats) -> float:
    """The curve's arrays may be reordered."""
    x, y = specificities, sensitivities
    if reading.kind == WHOLE:
        return _trapezoids(x, y, 0, len(x) - 1, terms) / reading.full
    if reading.along_sensitivity:
        x, y = y, x
        _reverse(x)
        _reverse(y)
    if reading.kind == HEIGHT:
        return _height(x, y, reading.upper, reading.along_sensitivity)
    return _partial_area(x, y, reading.upper, reading.lower, terms) / reading.full


@inner
def _count(counts: Ints, cells: Ints, drawn: Ints) -> None:
    for row in drawn:
        counts[cells[row]] += 1


@inner
def _read_counts(counts: Ints, reading: Reading, work: Floats) -> float:
    points = _fill_curve(counts, reading.full, work[0], work[1])
    return _read(work[0, :points], work[1, :points], reading, work[2]) if points else np.nan


@kernel
def curve_of(counts: Ints, full: float) -> tuple[Floats, Floats]:
    """The sensitivities and the ascending specificities, from the count in each cell."""
    sensitivities, specificities = np.empty(len(counts) // 2 + 2), np.empty(len(counts) // 2 + 2)
    points = _fill_curve(counts, full, sensitivities, specificities)
    return sensitivities[:points], specificities[:points]


@kernel
def read_curve(sensitivities: Floats, specificities: Floats, reading: Reading) -> float:
    """It reorders its arrays. The limits must lie between the first and the last point."""
    return _read(sensitivities, specificities, reading, np.empty(len(sensitivities)))


@kernel
def bootstrap(
    state: State,
    curves: tuple[Ranked, Ranked],
    readings: tuple[Reading, Reading],
    values: Floats,
    stratified: bool,
    paired: bool,
) -> None:
    """Fill a row of ``values`` for each replicate, with a column for one curve or for each of two.

    Paired curves share their draws. A replicate that lacks a class gives NaN.
    """
    ranks = max(curves[0].ranks, curves[1].ranks)
    table, work = np.empty(2 * ranks, np.int64), np.empty((3, ranks + 2))
    first_draws: Ints = np.empty(0, np.int64)
    second_draws = first_draws
    for replicate in range(len(values)):
        check_interrupt()
        for which in range(values.shape[1]):
            curve = curves[which]
            first = curve.controls if stratified else curve.cells
            if which == 0 or not paired:
                first_draws = _with_replacement(state, len(first), len(first))
                if stratified:
                    second_draws = _with_replacement(state, len(curve.cases), len(curve.cases))
            counts = table[: 2 * curve.ranks]
            for cell in range(len(counts)):
                counts[cell] = 0
            _count(counts, first, first_draws)
            _count(counts, curve.cases, second_draws)
            values[replicate, which] = _read_counts(counts, readings[which], work)
