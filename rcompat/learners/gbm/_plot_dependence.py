"""Drawings of a grid of partial dependence: curves, maps, surfaces, and panels of those."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from ...base._arguments import flag, number, whole_number
from ...base._errors import ArgumentError
from ...graphics._style import Style, axes_for, colours, plain

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_SHADES, _MOST_PANELS = 100, 64


class Layout(NamedTuple):
    """The arguments of `GBMModel.plot` that only the drawing needs."""

    level_plot: bool
    contour: bool
    slices: int
    overlap: float
    col_regions: Any
    style: Style

    @staticmethod
    def checked(
        level_plot: bool,
        contour: bool,
        slices: int,
        overlap: float,
        col_regions: Any,
        graphics: Mapping[str, Any],
    ) -> Layout:
        return Layout(
            flag(level_plot, "level_plot"),
            flag(contour, "contour"),
            whole_number(slices, "number", minimum=1, maximum=_MOST_PANELS),
            number(overlap, "overlap", minimum=0, maximum=0.99),
            col_regions,
            Style("plot", graphics),
        )


def plot_dependence(grid: pd.DataFrame, count: int, layout: Layout, ax: Axes | None) -> Axes:
    """The first ``count`` columns are variables. Two numbers make a map; the rest make panels."""
    grid = grid.set_axis(_distinct(list(grid.columns)), axis=1)
    effects = list(grid.columns[count:])
    variables = sorted(grid.columns[:count], key=lambda name: _is_factor(grid[name]))
    is_map = count > 1 and not _is_factor(grid[variables[1]])
    shown = variables[: 1 + is_map]
    panels = list(_panels(grid, variables[len(shown) :], layout))
    if is_map:
        cells = [
            (title + [effect] * (len(effects) > 1), part, [effect])
            for title, part in panels
            for effect in effects
        ]
    else:
        cells = [(title, part, effects) for title, part in panels]
    if len(cells) > _MOST_PANELS:
        raise ArgumentError(f"{len(cells)} panels are too many to draw; use return_grid=True")
    limits = grid[effects].min(axis=None), grid[effects].max(axis=None)
    axes = _divided(axes_for(ax), len(cells), is_map and not layout.level_plot)
    for panel, (title, part, columns) in zip(axes, cells):
        means = part.groupby(shown, observed=True)[columns].mean()
        if is_map:
            _draw_map(panel, means[columns[0]].unstack(0), limits, layout)
        else:
            _draw_curves(panel, means, limits, layout.style)
        layout.style.finish(
            panel, main=", ".join(title) or None, xlab=shown[0], ylab=shown[1] if is_map else "y"
        )
    return axes[0]


def _distinct(names: list[str]) -> list[str]:
    """A variable may itself be called y."""
    return [name + " " * names[:place].count(name) for place, name in enumerate(names)]


def _is_factor(column: pd.Series | pd.Index) -> bool:
    return isinstance(column.dtype, pd.CategoricalDtype)


def _panels(
    grid: pd.DataFrame, given: list[str], layout: Layout
) -> Iterator[tuple[list[str], pd.DataFrame]]:
    if not given:
        yield [], grid
        return
    name, column = given[0], grid[given[0]]
    if _is_factor(column):
        parts = [(f"{name} = {level}", column == level) for level in column.cat.categories]
    else:
        points = np.unique(column)
        width = len(points) / (layout.slices * (1 - layout.overlap) + layout.overlap)
        starts = np.arange(layout.slices) * (1 - layout.overlap) * width
        ends = np.minimum(np.ceil(starts + width) - 1, len(points) - 1)
        parts = [
            (f"{name} in [{low:.3g}, {high:.3g}]", column.between(low, high))
            for low, high in zip(points[starts.astype(np.int64)], points[ends.astype(np.int64)])
        ]
    for title, rows in parts:
        for titles, part in _panels(grid[rows], given[1:], layout):
            yield [title, *titles], part


def _divided(ax: Axes, count: int, in_space: bool) -> list[Any]:
    if count == 1 and (ax.name == "3d") == in_space:
        return [ax]
    across = math.ceil(math.sqrt(count))
    if (room := ax.get_subplotspec()) is None:
        raise ArgumentError("'ax' must be a subplot, to be divided into panels")
    figure, cells = ax.figure, room.subgridspec(math.ceil(count / across), across)
    ax.remove()
    projection = "3d" if in_space else None
    return [figure.add_subplot(cells[place], projection=projection) for place in range(count)]


def _draw_curves(ax: Axes, means: pd.DataFrame, limits: tuple[Any, Any], style: Style) -> None:
    by_level = _is_factor(means.index)
    places = np.arange(len(means)) if by_level else means.index.to_numpy()
    for series, name in enumerate(means):
        marks = style.marks(series, type="p" if by_level else "l", pch=16)
        ax.plot(places, means[name].to_numpy(), label=plain(name.removeprefix("y.")), **marks)
    if by_level:
        ax.set_xticks(places, map(plain, means.index))
    ax.update_datalim([(places[0], limit) for limit in limits])  # all panels get one scale
    ax.autoscale_view()
    if means.shape[1] > 1:
        ax.legend()


def _draw_map(ax: Any, heights: pd.DataFrame, limits: tuple[Any, Any], layout: Layout) -> None:
    from matplotlib.colors import ListedColormap

    x, y = np.meshgrid(heights.columns, heights.index)
    shades = ListedColormap(colours(layout.col_regions, _SHADES, "col_regions"))
    scale = {"cmap": shades, "vmin": limits[0], "vmax": limits[1]}
    z = heights.to_numpy()
    if not layout.level_plot:
        ax.plot_surface(x, y, z, **scale)
        return
    ax.figure.colorbar(ax.pcolormesh(x, y, z, shading="nearest", **scale), ax=ax)
    if layout.contour and min(z.shape) > 1 and np.ptp(z) > 0:
        ax.contour(x, y, z, colors="white", linewidths=0.7)
