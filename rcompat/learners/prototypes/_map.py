"""Self-organising maps and their grids."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np
import pandas as pd

from ...base._arguments import check_size, match_option, whole_number
from ...base._call import Model, Printed, r_function
from ...base._storage import result
from ...base._types import Floats
from ...graphics._style import Graphics, Style
from ._plot import plot_grid, plot_map
from ._text import grid_text, map_text

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@result
class SOMGrid(Printed):
    """R's ``somgrid``: ``pts`` holds the ``x`` and ``y`` of each unit, ``x`` varying fastest."""

    pts: pd.DataFrame
    xdim: int
    ydim: int
    topo: str

    def plot(self, type: str = "p", *, ax: Axes | None = None, **graphics: Any) -> Axes:
        """R's ``plot.somgrid``: a circle for each unit, or with ``type="n"`` only the axes.

        Parameters
        ----------
        type
            "p" or "n".
        ax
            The axes to draw on; by default those of a new figure.
        **graphics
            R's graphical arguments, such as ``main`` and ``col``.

        Returns
        -------
        matplotlib.axes.Axes
        """
        show_units = match_option(type, ("p", "n"), "type") == "p"
        return plot_grid(self, show_units, Style("plot", graphics), ax)

    def __str__(self) -> str:
        return grid_text(self)

    def _r_text(self) -> str:
        return f'somgrid({self.xdim}, {self.ydim}, "{self.topo}")'


@result
class SOMModel(Model):
    """What `SOM` and `batchSOM` return: the ``grid``, and in ``codes`` a row for each unit."""

    grid: SOMGrid
    codes: Floats | pd.DataFrame

    def plot(self, *, ax: Axes | None = None, **graphics: Unpack[Graphics]) -> Axes:
        """R's ``plot.SOM``: a star for each unit, with a ray for each column.

        Parameters
        ----------
        ax
            The axes to draw on; by default those of a new figure.
        **graphics
            R's graphical arguments, such as ``main`` and ``col``.

        Returns
        -------
        matplotlib.axes.Axes
        """
        return plot_map(self, Style("plot", graphics), ax)

    def __str__(self) -> str:
        return map_text(self)


@r_function("class::somgrid")
def somgrid(xdim: int = 8, ydim: int = 6, topo: str = "rectangular") -> SOMGrid:
    """R's ``class::somgrid``: the units of a map, on a "rectangular" or "hexagonal" grid.

    Parameters
    ----------
    xdim, ydim
        The numbers of columns and of rows.
    topo
        "rectangular" or "hexagonal".

    Returns
    -------
    SOMGrid
    """
    xdim, ydim = whole_number(xdim, "xdim", minimum=1), whole_number(ydim, "ydim", minimum=1)
    topo = match_option(topo, ("rectangular", "hexagonal"), "topo")
    check_size("the grid", xdim, ydim, 16)
    y, x = np.indices((ydim, xdim), dtype=np.float64).reshape(2, -1) + 1
    if topo == "hexagonal":
        x, y = x + 0.5 * (y % 2), math.sqrt(3) / 2 * y
    return SOMGrid(pd.DataFrame({"x": x, "y": y}), xdim, ydim, topo)
