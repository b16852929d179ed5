"""A matrix product whose every sum is taken in order, term by term.

Both passes through the network are such products. Forward, a vector's lanes are eight cases
and the sum runs over a unit's sources. Backward, the lanes are eight sources and the sum runs
over the cases.
"""

from typing import NamedTuple

import numpy as np

from ....base._types import Floats
from ....jit._compile import inlined, inner
from ....jit._simd import LANES, Vector, broadcast, load, store

# As many running totals as fit in AVX2's registers beside their operands.
_TOTALS = 5


class Panels(NamedTuple):
    """Sequences of vectors. Term t of panel p is at ``start + p * step + t * term_step``."""

    values: Floats
    start: int
    step: int
    term_step: int


class Lines(NamedTuple):
    """A run of numbers for each unit. That of unit u begins at ``start + u * step``."""

    values: Floats
    start: int
    step: int


@inner
def add_products(
    totals: Lines, panels: Panels, factors: Lines, panel_count: int, units: int, terms: int
) -> None:
    """To vector p of unit u's totals, add panel p's terms times unit u's factors."""
    if units == 1:
        for panel in range(0, panel_count, _TOTALS):
            _add_several(
                panel_count - panel,
                Lines(totals.values, totals.start + panel * LANES, LANES),
                Panels(panels.values, panels.start + panel * panels.step, *panels[2:]),
                Lines(factors.values, factors.start, 0),
                terms,
            )
        return
    for panel in range(panel_count):
        for unit in range(0, units, _TOTALS):
            _add_several(
                units - unit,
                Lines(
                    totals.values, totals.start + unit * totals.step + panel * LANES, totals.step
                ),
                Panels(panels.values, panels.start + panel * panels.step, 0, panels.term_step),
                Lines(factors.values, factors.start + unit * factors.step, factors.step),
                terms,
            )


@inlined
def _add_several(wanted: int, totals: Lines, panels: Panels, factors: Lines, terms: int) -> None:
    # Constant counts and steps of 0 let the compiler make a loop without tests or double loads.
    # They are not literals, for each of which Numba would compile the routine again.
    if wanted >= 5:
        _add_in_registers(np.intp(5), totals, panels, factors, terms)
    elif wanted == 4:
        _add_in_registers(np.intp(4), totals, panels, factors, terms)
    elif wanted == 3:
        _add_in_registers(np.intp(3), totals, panels, factors, terms)
    elif wanted == 2:
        _add_in_registers(np.intp(2), totals, panels, factors, terms)
    else:
        _add_in_registers(np.intp(1), totals, panels, factors, terms)


@inlined
def _add_in_registers(
    count: np.intp, totals: Lines, panels: Panels, factors: Lines, terms: int
) -> None:
    sums, at, step = totals
    first = load(sums, at)
    second = load(sums, at + step) if count > 1 else first
    third = load(sums, at + 2 * step) if count > 2 else first
    fourth = load(sums, at + 3 * step) if count > 3 else first
    fifth = load(sums, at + 4 * step) if count > 4 else first
    for term in range(terms):
        first += _product(panels, factors, 0, term)
        if count > 1:
            second += _product(panels, factors, 1, term)
        if count > 2:
            third += _product(panels, factors, 2, term)
        if count > 3:
            fourth += _product(panels, factors, 3, term)
        if count > 4:
            fifth += _product(panels, factors, 4, term)
    store(sums, at, first)
    if count > 1:
        store(sums, at + step, second)
    if count > 2:
        store(sums, at + 2 * step, third)
    if count > 3:
        store(sums, at + 3 * step, fourth)
    if count > 4:
        store(sums, at + 4 * step, fifth)


@inlined
def _product(panels: Panels, factors: Lines, total: int, term: int) -> Vector:
    vector = load(panels.values, panels.start + total * panels.step + term * panels.term_step)
    return vector * broadcast(factors.values, factors.start + total * factors.step + term)
