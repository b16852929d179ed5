"""The error over a grid of one or two parameters."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ..base._arguments import match_option, number, whole_number
from ..base._errors import ArgumentError, DataError
from ..graphics._style import Style, axes_for, colour, colours, plain

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def plot_performances(
    performances: pd.DataFrame | None,
    transforms: Sequence[Callable[[Any], Any] | None],
    *,
    type: str,
    theta: float,
    col: str,
    title: str,
    style: Style,
    swapxy: bool,
    palette: Any,
    nlevels: int,
    ax: Any,
) -> Axes:
    """``transforms`` apply to the first parameter, the second and the error."""
    from matplotlib.colors import LinearSegmentedColormap

    if performances is None:
        raise DataError("there is nothing to plot: tune with performances=True")
    names = list(performances.columns[:-2])
    if len(names) > 2:
        raise DataError(f"cannot plot more than 2 parameters, and there are {len(names)}")
    solid = match_option(type, ("contour", "perspective"), "type") == "perspective"
    solid &= len(names) == 2
    theta, face = number(theta, "theta"), colour(col)
    nlevels = whole_number(nlevels, "nlevels", minimum=1, maximum=1000)
    shades = LinearSegmentedColormap.from_list(
        "error", colours(palette, nlevels + 1, "color_palette")
    )
    table = performances.copy()
    for name, transform in [*zip(names, transforms), ("error", transforms[2])]:
        if table[name].dtype == object:
            table[name] = table[name].map(str).map(plain)
        if transform is not None:
            table[name] = transform(table[name])
    ax = axes_for(ax, subplot_kw={"projection": "3d" if solid else None})
    if solid and ax.name != "3d":
        raise ArgumentError("type='perspective' needs 'ax' with projection='3d'")

    if len(names) == 1:
        line = table.sort_values(names[0])
        ax.plot(line[names[0]], line.error, **style.marks(type="b", col="black"))
        return style.finish(ax, main=title, xlab=names[0], ylab="error")
    across, up = names[::-1] if swapxy else names
    errors = table.pivot_table(values="error", index=up, columns=across, dropna=False)
    if min(errors.shape) < 2:
        raise DataError("a surface needs at least two values of each parameter")
    x, y = np.meshgrid(_places(errors.columns, ax.xaxis), _places(errors.index, ax.yaxis))
    if solid:
        ax.plot_surface(x, y, errors.to_numpy(), color=face, edgecolor="black", linewidth=0.5)
        ax.view_init(elev=15, azim=theta - 90)  # R measures the angle from the front
        ax.set_zlabel("error")
    else:
        filled = ax.contourf(x, y, errors.to_numpy(), levels=nlevels, cmap=shades)
        ax.figure.colorbar(filled, ax=ax, label="error")
    return style.finish(ax, main=title, xlab=across, ylab=up)


def _places(values: pd.Index, axis: Any) -> Any:
    """Numbers stand at their values, and anything else side by side."""
    if values.dtype.kind in "fiu":
        return values.to_numpy()
    axis.set_ticks(range(len(values)), list(map(str, values)))
    return np.arange(len(values))
