"""Compiled training of code vectors: the LVQ rules and self-organising maps."""

import math

import numpy as np

from ....base._draws import unif_rand
from ....base._types import Floats, Ints, State
from ....jit._compile import inlined, inner, kernel
from ....jit._interrupt import check_interrupt
from ....jit._simd import LANES, Vector, any_lane, broadcast, load, minimum, select, splat, store
from ._blocks import fill_distances, smallest_lane

LVQ1, OLVQ1, LVQ2, LVQ3 = range(4)

_STEPS_BETWEEN_INTERRUPT_CHECKS = 64
_LANE_NUMBERS = np.arange(LANES, dtype=np.float64)


@inner
def _nearest(distances: Floats, otherwise: int) -> int:
    """The first of the smallest distances, or ``otherwise`` if none is finite."""
    lowest, found = splat(math.inf), splat(0.0)
    for block in range(len(distances) // LANES):
        lanes = load(distances, block * LANES)
        found = select(lanes < lowest, block * LANES, found)
        lowest = minimum(lanes, lowest)
    smallest = smallest_lane(lowest)
    if smallest == math.inf:
        return otherwise
    return int(smallest_lane(select(lowest == smallest, found + load(_LANE_NUMBERS, 0), math.inf)))


@inlined
def _move_lanes(
    blocks: Floats, block: int, moving: Vector, rate: float, rows: Floats, row: int
) -> None:
    width = blocks.shape[1]
    for column in range(width):
        offset = (block * width + column) * LANES
        old = load(blocks, offset)
        moved = old + rate * (broadcast(rows, row * width + column) - old)
        store(blocks, offset, select(moving, moved, old))


@inner
def _move(blocks: Floats, code: int, rate: float, rows: Floats, row: int) -> None:
    _move_lanes(blocks, code // LANES, load(_LANE_NUMBERS, 0) == code % LANES, rate, rows, row)


@kernel
def train_codes(
    rule: int,
    rows: Floats,
    classes: Ints,
    visits: Ints,
    blocks: Floats,
    code_classes: Ints,
    alpha: float,
    window: float,
    epsilon: float,
) -> None:
    """Move the codes in ``blocks`` by an LVQ rule, one step for each visited row."""
    steps = len(visits)
    distances, own_rates = np.empty(len(blocks) * LANES), np.empty(len(code_classes))
    for code in range(len(own_rates)):
        own_rates[code] = alpha
    nearest = second = 0
    for step in range(steps):
        if step % _STEPS_BETWEEN_INTERRUPT_CHECKS == 0:
            check_interrupt()
        row = visits[step]
        fill_distances(blocks, rows, row, distances)
        nearest = _nearest(distances, nearest)
        nearest_right = code_classes[nearest] == classes[row]
        sign = 1.0 if nearest_right else -1.0
        rate = own_rates[nearest] if rule == OLVQ1 else alpha * (steps - step) / steps

        if rule == LVQ1 or rule == OLVQ1:
            _move(blocks, nearest, sign * rate, rows, row)
            if rule == OLVQ1:
                adapted = rate / (1 + sign * rate)
                own_rates[nearest] = alpha if alpha < adapted else adapted
            continue

        shortest, distances[nearest] = distances[nearest], math.inf
        second = _nearest(distances, second)
        if nearest_right != (code_classes[second] == classes[row]):
            if shortest / distances[second] > (1 - window) / (1 + window):
                _move(blocks, nearest, sign * rate, rows, row)
                _move(blocks, second, -sign * rate, rows, row)
        elif nearest_right and rule == LVQ3:
            _move(blocks, nearest, epsilon * rate, rows, row)
            _move(blocks, second, epsilon * rate, rows, row)


@inner
def _fill_grid_distances(places: Floats, centre: int, distances: Floats) -> None:
    # These meet the radius with no tolerance, so R's rounding decides who is a neighbour.
    for unit in range(len(places)):
        across, down = places[unit, 0] - places[centre, 0], places[unit, 1] - places[centre, 1]
        distances[unit] = math.sqrt(across * across + down * down)


@kernel
def train_map(
    state: State,
    rows: Floats,
    blocks: Floats,
    places: Floats,
    rates: Floats,
    radii: Floats,
    nearest_wins: bool,
) -> None:
    """Move the units in ``blocks``, which sit at ``places`` on the grid, by the on-line rule."""
    distances, on_grid = np.empty(len(blocks) * LANES), np.empty(len(blocks) * LANES)
    for unit in range(len(on_grid)):
        on_grid[unit] = math.inf
    winner = 0
    for step in range(len(rates)):
        if step % _STEPS_BETWEEN_INTERRUPT_CHECKS == 0:
            check_interrupt()
        row = int(len(rows) * unif_rand(state))
        if nearest_wins:
            fill_distances(blocks, rows, row, distances)
            winner = _nearest(distances, winner)
        if nearest_wins or step == 0:
            _fill_grid_distances(places, winner, on_grid)
        for block in range(len(blocks)):
            moving = load(on_grid, block * LANES) <= radii[step]
            if any_lane(moving):
                _move_lanes(blocks, block, moving, rates[step], rows, row)


@kernel
def average_neighbourhoods(
    rows: Floats, winners: Ints, places: Floats, radius: float, codes: Floats
) -> None:
    """Make each unit the mean, summed in data order, of the rows won within ``radius`` of it."""
    width = rows.shape[1]
    on_grid, total = np.empty(len(places)), np.empty(width)
    members = np.empty(len(rows), np.int64)
    for unit in range(len(places)):
        check_interrupt()
        _fill_grid_distances(places, unit, on_grid)
        count = 0
        for row in range(len(rows)):  # without a branch, which could not be predicted
            members[count] = row
            count += on_grid[winners[row]] <= radius
        if count == 0:
            continue
        for column in range(width):
            total[column] = 0.0
        for member in range(count):
            row = members[member]
            for column in range(width):
                total[column] += rows[row, column]
        for column in range(width):
            codes[unit, column] = total[column] / count
