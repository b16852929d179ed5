"""Training self-organising maps (Kohonen 1995), on line and in batches."""

from typing import Any

import numpy as np

from ...base._arguments import check_size, match_option, numeric_vector, whole_number
from ...base._call import r_function
from ...base._errors import ArgumentError, DataError, RDefectWarning, warn
from ...base._random import stream
from ...base._sample import sample_positions
from ...base._table import Matrix
from ...base._types import Floats
from ._inputs import check_same_columns, points, training_points
from ._map import SOMGrid, SOMModel, somgrid
from .kernels._blocks import from_blocks, to_blocks
from .kernels._codes import average_neighbourhoods, train_map
from .kernels._neighbours import vote_of_nearest


@r_function("class::SOM")
def SOM(
    data: Any,
    grid: SOMGrid | None = None,
    rlen: int = 10000,
    alpha: Any = None,
    radii: Any = None,
    init: Any = None,
    *,
    winner: str | None = None,
) -> SOMModel:
    """R's ``class::SOM``: at each step, the units near a winner move towards a random row.

    ``alpha`` and ``radii`` hold each step's rate and radius: by default ``rlen`` steps from 0.05 to
    0 and from 4 to 1. Lists of such vectors are consecutive phases.

    R's winner is always the first unit. That is the default here too, with a warning that
    ``winner="first"`` turns off. ``winner="nearest"`` is Kohonen's rule.

    Parameters
    ----------
    data
        A numeric matrix or table.
    grid
        The units, from `somgrid`; by default 8 by 6.
    rlen
        The number of steps of the default schedule.
    alpha, radii
        The rate and the radius of each step.
    init
        The starting codes, a row for each unit; by default random rows of ``data``.
    winner
        "first" or "nearest".

    Returns
    -------
    SOMModel
    """
    rows = training_points(data, "data")
    grid, places = _checked_grid(grid)
    rates, reaches = _schedule(rlen, alpha, radii)
    rule = "first" if winner is None else match_option(winner, ("first", "nearest"), "winner")
    start = _starting_codes(init, rows, len(places))
    if winner is None:
        warn(
            "as in R, the first unit wins at every step, so the map does not organise itself; "
            "pass winner='nearest' for Kohonen's rule",
            RDefectWarning,
        )
    blocks = to_blocks(start.values)
    train_map(stream(), rows.values, blocks, places, rates, reaches, rule == "nearest")
    codes = from_blocks(blocks, len(places))
    return SOMModel(grid, Matrix(codes, start.names).labelled(codes))


@r_function("class::batchSOM")
def batchSOM(
    data: Any, grid: SOMGrid | None = None, radii: Any = None, init: Any = None
) -> SOMModel:
    """R's ``class::batchSOM``: one pass over the data for each of ``radii``.

    A pass assigns each row to its nearest unit. Each unit then becomes the mean of the rows
    assigned within that radius of it.

    Parameters
    ----------
    data
        A numeric matrix or table.
    grid
        The units, from `somgrid`; by default 8 by 6.
    radii
        The radius of each pass.
    init
        The starting codes, a row for each unit; by default random rows of ``data``.

    Returns
    -------
    SOMModel
    """
    if radii is None:
        raise ArgumentError("'radii' is required: one radius for each pass")
    rows = training_points(data, "data")
    grid, places = _checked_grid(grid)
    reaches = numeric_vector(radii, "radii")
    start = _starting_codes(init, rows, len(places))
    codes, units = start.values.copy(), np.arange(len(places), dtype=np.int32)
    for radius in reaches:
        winners = vote_of_nearest(stream(), to_blocks(codes), units, rows.values, True)
        average_neighbourhoods(rows.values, winners, places, radius, codes)
    return SOMModel(grid, start.labelled(codes))


def _checked_grid(grid: Any) -> tuple[SOMGrid, Floats]:
    grid = somgrid() if grid is None else grid
    if not isinstance(grid, SOMGrid):
        raise ArgumentError(f"'grid' must come from somgrid(), not be a {type(grid).__name__}")
    places = training_points(grid.pts, "grid.pts").values
    if places.shape[1] != 2:
        raise ArgumentError("'grid.pts' must have two columns")
    return grid, places


def _starting_codes(init: Any, rows: Matrix, units: int) -> Matrix:
    if init is not None:
        start = points(init, "init")
        check_same_columns(start, "init", rows, "data")
        if len(start.values) != units:
            raise DataError(f"'init' has {len(start.values)} rows, but the grid has {units} units")
        return start
    if len(rows.values) < units:
        raise DataError(
            f"'data' has {len(rows.values)} rows, too few to start {units} units; "
            "give 'init' or a smaller grid"
        )
    chosen = sample_positions(len(rows.values), units)
    index = None if rows.index is None else rows.index.take(chosen)
    return Matrix(rows.values[chosen], rows.names, index)


def _schedule(rlen: int, alpha: Any, radii: Any) -> tuple[Floats, Floats]:
    """The rate and the radius of every step, with phases joined."""
    steps = whole_number(rlen, "rlen")
    check_size("'rlen'", steps, 4)
    rates = [np.linspace(0.05, 0, steps)] if alpha is None else _phases(alpha, "alpha")
    reaches = [np.linspace(4, 1, steps)] if radii is None else _phases(radii, "radii")
    lengths = [", ".join(str(len(phase)) for phase in phases) for phases in (rates, reaches)]
    if lengths[0] != lengths[1]:
        raise ArgumentError(
            f"'alpha' and 'radii' must have the same lengths, not {lengths[0]} and {lengths[1]}"
        )
    return np.concatenate(rates), np.concatenate(reaches)


def _phases(value: Any, name: str) -> list[Floats]:
    several = isinstance(value, list | tuple) and any(map(np.iterable, value))
    return [numeric_vector(phase, name) for phase in (value if several else [value])]
