"""Drawings of a forest's errors, importances, margins and proximities."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ...base._arguments import match_option
from ...base._columns import Factor
from ...base._errors import ArgumentError
from ...base._types import Floats

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from ._model import RandomForest

#: R's plot types as Matplotlib's formats.
_FORMATS = {"l": "-", "p": "o", "b": "o-", "o": "o-"}
_DASHES = ("--", ":", "-.")
_PURITY_MEASURES = ("IncNodePurity", "MeanDecreaseGini")


def axes_for(ax: Axes | None, **figure: Any) -> Axes:
    import matplotlib.pyplot as plt

    return ax or plt.subplots(layout="constrained", **figure)[1]


def _plain(text: Any) -> str:
    """Matplotlib would take text between dollar signs for mathematics."""
    return str(text).replace("$", r"\$")


def _legend(ax: Axes, artists: Sequence[Any], labels: Sequence[str]) -> None:
    ax.legend(artists, list(map(_plain, labels)), ncols=len(labels) // 10 + 1, fontsize="small")


def plot_errors(fit: RandomForest, type: str, main: str | None, ax: Axes | None) -> Axes:
    if fit._errors is None:
        raise ArgumentError("an unsupervised or combined forest has no errors to plot")
    style, ax = _FORMATS[match_option(type, _FORMATS, "type")], axes_for(ax)
    overall, *by_class = lines = ax.plot(
        np.arange(1, fit.ntree + 1), fit._errors, style, markersize=3
    )
    overall.set(color="black", zorder=3)
    if fit.classes:
        for position, line in enumerate(by_class if "-" in style else ()):
            line.set(linestyle=_DASHES[position % len(_DASHES)])
        _legend(ax, lines, ["OOB", *fit.classes])
    ax.set(xlabel="trees", ylabel="Error", title=main or "")
    return ax


def plot_importance(
    measures: pd.DataFrame, sort: bool, shown: int, main: str | None, ax: Axes | None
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
        panel.plot(top.to_numpy(), range(shown), "o", color="black", markerfacecolor="white")
        panel.set_yticks(range(shown), list(map(_plain, top.index)))
        panel.grid(axis="y", linestyle=":")
        panel.set_xlabel(_plain(name))
        if name in _PURITY_MEASURES:
            panel.set_xlim(left=0)
    ax.set_title(main or "")
    return ax


def plot_by_class(
    ax: Axes, points: Floats, classes: Factor, palette: Sequence[Any] | None, marker: str
) -> list[Any]:
    from matplotlib import colormaps

    count = len(classes.levels)
    if palette is None:
        palette = list(
            colormaps["Set1"](range(count))
            if count < 10
            else colormaps["hsv"](np.arange(count) / count)
        )
    if len(palette) < count:
        raise ArgumentError(f"'palette' needs a colour for each of the {count} levels")
    groups = (points[classes.codes == code] for code in range(count))
    return [
        ax.scatter(group[:, 0], group[:, 1], color=colour, marker=marker, s=36)
        for group, colour in zip(groups, palette)
    ]


def plot_margins(margins: Floats, classes: Factor, ax: Axes | None) -> Axes:
    ax = axes_for(ax)
    points = np.column_stack([np.arange(1, len(margins) + 1), margins])
    _legend(ax, plot_by_class(ax, points, classes, None, "."), classes.levels.labels)
    ax.set(xlabel="Index", ylabel="Margin")
    return ax


def plot_scaling(
    points: pd.DataFrame,
    classes: Factor,
    palette: Sequence[Any] | None,
    marker: str,
    ax: Axes | None,
) -> Axes:
    """A scatter plot, or one for each pair of more than two dimensions."""
    ax, values, sides = axes_for(ax, figsize=(6, 6)), points.to_numpy(), points.shape[1] - 1
    if sides == 0:
        values = np.column_stack([np.arange(1, len(values) + 1), values])
        groups = plot_by_class(ax, values, classes, palette, marker)
        ax.set(xlabel="Index", ylabel=points.columns[0])
    if sides > 1:
        ax.set_axis_off()
    for across, up in zip(*np.triu_indices(sides + 1, 1)):
        place = (across / sides, 1 - up / sides, 0.95 / sides, 0.95 / sides)
        panel = ax if sides == 1 else ax.inset_axes(place)
        groups = plot_by_class(panel, values[:, [across, up]], classes, palette, marker)
        panel.set_xlabel(points.columns[across], visible=up == sides)
        panel.set_ylabel(points.columns[up], visible=across == 0)
        panel.tick_params(labelbottom=up == sides, labelleft=across == 0)
    _legend(ax, groups, classes.levels.labels)
    return ax


def plot_dependence(ax: Axes, x: Any, y: Floats, ticks: Floats | None, **titles: str) -> Axes:
    if isinstance(x, list):
        ax.bar(range(len(x)), y, tick_label=list(map(_plain, x)), color="tab:blue")
    else:
        ax.plot(x, y)
    if ticks is not None:
        on_the_axis = ax.get_xaxis_transform()
        ax.vlines(ticks, 0, 0.03, transform=on_the_axis, color="black", linewidth=0.8)
    ax.set(**{name: _plain(text) for name, text in titles.items()})
    return ax


def plot_tuning(table: pd.DataFrame, ax: Axes | None) -> Axes:
    ax = axes_for(ax)
    ax.plot(table["mtry"], table["OOBError"], "o-", color="black", markerfacecolor="white")
    ax.set(xscale="log", xlabel="$m_{try}$", ylabel="OOB Error")
    ax.set_xticks(table["mtry"], [f"{mtry:g}" for mtry in table["mtry"]])
    ax.minorticks_off()
    return ax
