"""The result of `tune`, and its text."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ..base._call import Printed, r_name
from ..base._labels import label
from ..base._storage import result
from ..base._types import Ints
from ..base.text import cat, print_data_frame
from ..graphics._style import Style
from ._tuning_plot import plot_performances

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Transform = Callable[[Any], Any]


@result
class Tuning(Printed):
    """What `tune` returns: R's ``tune`` object.

    ``performances`` has a row for each combination that was tried, numbered as in the full grid,
    with its ``error`` and ``dispersion``. ``train_ind`` holds each training set's rows, from 1.
    """

    best_parameters: pd.DataFrame
    best_performance: float
    method: str
    nparcomb: int
    train_ind: list[Ints]
    sampling: str
    performances: pd.DataFrame | None
    best_model: Any

    def summary(self) -> TuningSummary:
        """R's ``summary.tune``: the same fields; its text adds the table of performances.

        Returns
        -------
        TuningSummary
        """
        return TuningSummary(**vars(self))

    def plot(
        self,
        type: str = "contour",
        theta: float = 60,
        col: str = "lightblue",
        main: str | None = None,
        xlab: str | None = None,
        ylab: str | None = None,
        swapxy: bool = False,
        transform_x: Transform | None = None,
        transform_y: Transform | None = None,
        transform_z: Transform | None = None,
        color_palette: Any = "Blues_r",
        nlevels: int = 20,
        *,
        ax: Axes | None = None,
        **graphics: Any,
    ) -> Axes:
        """R's ``plot.tune``: the error as a line over one parameter, or a surface over two.

        Parameters
        ----------
        type
            For two parameters, "contour" or "perspective".
        theta, col
            The angle of view and the colour of a perspective.
        main, xlab, ylab
            The titles.
        swapxy
            Whether the second parameter runs across.
        transform_x, transform_y, transform_z
            Functions of the first parameter, the second, and the error.
        color_palette, nlevels
            The contours' colours and their rough number. A palette is a Matplotlib colour map, a
            list of colours, or a function of their count.
        ax
            The Matplotlib axes to draw on.
        **graphics
            R's graphical arguments, such as ``log``, ``ylim`` and ``pch``.

        Returns
        -------
        matplotlib.axes.Axes
        """
        return plot_performances(
            self.performances,
            (transform_x, transform_y, transform_z),
            type=type,
            theta=theta,
            col=col,
            title=f"Performance of ‘{self.method}’",
            style=Style("plot", graphics, main=main, xlab=xlab, ylab=ylab),
            swapxy=swapxy,
            palette=color_palette,
            nlevels=nlevels,
            ax=ax,
        )

    def __str__(self) -> str:
        best = cat(self.best_performance)
        if self.nparcomb <= 1:
            return f"\nError estimation of ‘{self.method}’ using {self.sampling}: {best}\n\n"
        return (
            f"\nParameter tuning of ‘{self.method}’:\n\n"
            f"- sampling method: {self.sampling} \n\n"
            f"- best parameters:\n{_table_text(self.best_parameters, row_names=False)}\n"
            f"- best performance: {best} \n\n"
        )


@result
class TuningSummary(Tuning):
    """What ``summary`` makes of a `Tuning`."""

    def __str__(self) -> str:
        text = Tuning.__str__(self)
        if self.performances is None or self.nparcomb <= 1:
            return text
        table = _table_text(self.performances, row_names=True)
        return f"{text}- Detailed performance results:\n{table}\n"


def _table_text(table: pd.DataFrame, row_names: bool) -> str:
    shown = table.apply(lambda x: x.map(_cell_text) if x.dtype == object else x)
    return print_data_frame(shown.rename(columns=r_name), row_names=row_names)


def _cell_text(value: Any) -> str:
    """A parameter value of any type, such as a dict of class weights."""
    if isinstance(value, Mapping):
        value = list(value.values())
    several = np.iterable(value) and not isinstance(value, str)
    return ", ".join(map(label, value)) if several else label(value)
