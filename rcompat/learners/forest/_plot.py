"""Drawings of a forest's errors, importances, margins and proximities."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ...base._columns import Factor
from ...base._errors import ArgumentError
from ...base._types import Floats
from ...graphics._style import Style, axes_for, colours, plain

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from ._model import RandomForest

_DASHES = ("dashed", "dotted", "dotdash")
_PURITY_MEASURES = ("IncNodePurity", "MeanDecreaseGini")


def _legend(ax: Axes, artists: Sequence[Any], labels: Sequence[str]) -> None:
    ax.legend(artists, list(map(plain, labels)), ncols=len(labels) // 10 + 1, fontsize="small")


def plot_errors(fit: RandomForest, style: Style, ax: Axes | None) -> Axes:
    if fit._errors is None:
        raise ArgumentError("an unsupervised or combined forest has no errors to plot")
    ax, trees, lines = axes_for(ax), np.arange(1, fit.ntree + 1), []
    for series, errors in enumerate(fit._errors.reshape(fit.ntree, -1).T):
        of_class = {"col": f"C{series}", "lty": _DASHES[(series - 1) % len(_DASHES)]}
        marks = style.marks(series, pch=16, cex=0.5, **of_class if series else {"col": "black"})
        lines += ax.plot(trees, errors, zorder=2 if series else 3, **marks)
    if fit.classes:
        _legend(ax, lines, ["OOB", *fit.classes])
    return style.finish(ax, xlab="trees", ylab="Error")


def plot_importance(
    measures: pd.DataFrame, sort: bool, shown: int, main: str | None, style: Style, ax: Axes | None
) -> Axes:
    """A dot chart for each column; two of them share the space of ``ax``."""
    ax = axes_for(ax, figsize=(4.5 * measures.shape[1], max(3.0, 1.2 + 0.22 * shown)))
    panels = [ax]
    if measures.shape[1] == 2:
        ax.set_axis_off()
        panels = [ax.inset_axes((left, 0.0, 0.48, 1.0)) for left in (0.0, 0.52)]
        panels[1].yaxis.tick_right()
    for panel, (name, values) in zip(panels, measures.items()):
        top = values.iloc[np.argsort(-values.to_numpy(), kind="stable")[:shown][::-1]]
        top = top if sort else values.iloc[:shown]
        panel.plot(top.to_numpy(), range(shown), **style.marks(col="black", pch=21, bg="white"))
        panel.set_yticks(range(shown), list(map(plain, top.index)))
        panel.grid(axis="y", linestyle=":")
        if name in _PURITY_MEASURES:
            panel.set_xlim(left=0)
        style.finish(panel, xlab=name)
    ax.set_title(plain(main or ""))
    return ax


def plot_by_class(
    ax: Axes, points: Floats, classes: Factor, palette: Any, style: Style
) -> list[Any]:
    """As in R, ``pch`` is recycled over the rows. Colours and sizes go by class."""
    from matplotlib import colormaps
    from matplotlib.markers import MarkerStyle

    count = len(classes.levels)
    if palette is None:
        by_default = colormaps["Set1"](range(count)) if count < 10 else "hsv"
        palette = colours(by_default, count + 1)
    elif isinstance(palette, list | tuple) and len(palette) < count:
        raise ArgumentError(f"'palette' needs a colour for each of the {count} levels")
    artists = []
    for code, colour in enumerate(colours(palette, count)):
        rows = np.flatnonzero(classes.codes == code)
        looks = [style.pick("pch", int(row), {"marker": "."}) for row in rows]
        kinds = [look for at, look in enumerate(looks) if at == looks.index(look)]
        colour = style.pick("col", code, colour)
        for look in kinds or [{"marker": "."}]:
            x, y = points[rows[[other == look for other in looks]]].T
            is_hollow = "markerfacecolor" in look and MarkerStyle(look["marker"]).is_filled()
            fill: dict[str, Any] = (
                {"facecolors": style.pick("bg", code, "none")} if is_hollow else {}
            )
            size = 36 * style.pick("cex", code, 1.0) ** 2
            drawn = ax.scatter(x, y, size, color=colour, marker=look["marker"], **fill)
        artists.append(drawn)
    return artists


def plot_margins(margins: Floats, classes: Factor, style: Style, ax: Axes | None) -> Axes:
    ax = axes_for(ax)
    points = np.column_stack([np.arange(1, len(margins) + 1), margins])
    _legend(ax, plot_by_class(ax, points, classes, None, style), classes.levels.labels)
    return style.finish(ax, xlab="Index", ylab="Margin")


def plot_scaling(
    points: pd.DataFrame,
    classes: Factor,
    palette: Any,
    style: Style,
    ax: Axes | None,
) -> Axes:
    """A scatter plot, or one for each pair of more than two dimensions."""
    ax, values, sides = axes_for(ax, figsize=(6, 6)), points.to_numpy(), points.shape[1] - 1
    if sides == 0:
        values = np.column_stack([np.arange(1, len(values) + 1), values])
        groups = plot_by_class(ax, values, classes, palette, style)
        ax.set(xlabel="Index", ylabel=points.columns[0])
    if sides > 1:
        ax.set_axis_off()
    for across, up in zip(*np.triu_indices(sides + 1, 1)):
        place = (across / sides, 1 - up / sides, 0.95 / sides, 0.95 / sides)
        panel = ax if sides == 1 else ax.inset_axes(place)
        groups = plot_by_class(panel, values[:, [across, up]], classes, palette, style)
        panel.set_xlabel(points.columns[across], visible=up == sides)
        panel.set_ylabel(points.columns[up], visible=across == 0)
        panel.tick_params(labelbottom=up == sides, labelleft=across == 0)
    _legend(ax, groups, classes.levels.labels)
    return style.finish(ax)


def plot_dependence(ax: Axes | None, x: Any, y: Floats, ticks: Floats | None, style: Style) -> Axes:
    ax = axes_for(ax)
    if isinstance(x, list):
        fills = [style.pick("col", bar, "tab:blue") for bar in range(len(x))]
        ax.bar(range(len(x)), y, tick_label=list(map(plain, x)), color=fills)
    else:
        ax.plot(x, y, **style.marks(type="l"))
    if ticks is not None:
        on_the_axis = ax.get_xaxis_transform()
        ax.vlines(ticks, 0, 0.03, transform=on_the_axis, color="black", linewidth=0.8)
    return ax


def plot_tuning(table: pd.DataFrame, ax: Axes | None) -> Axes:
    ax = axes_for(ax)
    ax.plot(table["mtry"], table["OOBError"], "o-", color="black", markerfacecolor="white")
    ax.set(xscale="log", xlabel="$m_{try}$", ylabel="OOB Error")
    ax.set_xticks(table["mtry"], [f"{mtry:g}" for mtry in table["mtry"]])
    ax.minorticks_off()
    return ax
