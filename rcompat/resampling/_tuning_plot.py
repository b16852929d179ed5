"""The error over a grid of one or two parameters."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ..base._arguments import match_option
from ..base._errors import ArgumentError, DataError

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
    labels: tuple[str | None, str | None],
    swapxy: bool,
    palette: Any,
    nlevels: int,
    ax: Any,
) -> Axes:
    """``transforms`` apply to the first parameter, the second and the error."""
    import matplotlib.pyplot as plt

    if performances is None:
        raise DataError("there is nothing to plot: tune with performances=True")
    names = list(performances.columns[:-2])
    if len(names) > 2:
        raise DataError(f"cannot plot more than 2 parameters, and there are {len(names)}")
    solid = match_option(type, ("contour", "perspective"), "type") == "perspective"
    solid &= len(names) == 2
    table = performances.copy()
    for name, transform in [*zip(names, transforms), ("error", transforms[2])]:
        if table[name].dtype == object:
            table[name] = table[name].map(str)
        if transform is not None:
            table[name] = transform(table[name])
    if ax is None:
        ax = plt.figure(layout="constrained").add_subplot(projection="3d" if solid else None)
    elif solid and ax.name != "3d":
        raise ArgumentError("type='perspective' needs 'ax' with projection='3d'")

    if len(names) == 1:
        line = table.sort_values(names[0])
        ax.plot(line[names[0]], line.error, marker="o", color="black", markerfacecolor="white")
        return _labelled(ax, title, labels, (names[0], "error"))
    across, up = names[::-1] if swapxy else names
    errors = table.pivot_table(values="error", index=up, columns=across, dropna=False)
    if min(errors.shape) < 2:
        raise DataError("a surface needs at least two values of each parameter")
    x, y = np.meshgrid(_places(errors.columns, ax.xaxis), _places(errors.index, ax.yaxis))
    if solid:
        ax.plot_surface(x, y, errors.to_numpy(), color=col, edgecolor="black", linewidth=0.5)
        ax.view_init(elev=15, azim=theta - 90)  # R measures the angle from the front
        ax.set_zlabel("error")
    else:
        filled = ax.contourf(x, y, errors.to_numpy(), levels=nlevels, cmap=palette)
        ax.figure.colorbar(filled, ax=ax, label="error")
    return _labelled(ax, title, labels, (across, up))


def _places(values: pd.Index, axis: Any) -> Any:
    """Numbers stand at their values, and anything else side by side."""
    if values.dtype.kind in "fiu":
        return values.to_numpy()
    axis.set_ticks(range(len(values)), list(map(str, values)))
    return np.arange(len(values))


def _labelled(ax: Axes, title: str, given: Sequence[str | None], names: Sequence[str]) -> Axes:
    xlabel, ylabel = (name if text is None else text for text, name in zip(given, names))
    ax.set(title=title, xlabel=xlabel, ylabel=ylabel)
    return ax
