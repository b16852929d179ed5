"""Drawings of a map and of its grid."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from ...graphics._style import Style, axes_for

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from ._map import SOMGrid, SOMModel

_LONGEST_RAY = 0.5  # half the distance between units, so that stars at most touch
_UNIT_COLOURS = (("bg", "none"), ("col", "black"))


def plot_grid(grid: SOMGrid, show_units: bool, style: Style, ax: Axes | None) -> Axes:
    ax = axes_for(ax)
    x, y = np.asarray(grid.pts).T
    ax.set(xlim=(x.min() - 1, x.max() + 1), ylim=(y.min() - 1, y.max() + 1), aspect="equal")
    ax.set_axis_off()
    if show_units:
        marker, size = style.pick("pch", default={}).get("marker"), style.pick("cex", default=1.0)
        faces, edges = (_by_unit(style, name, len(x), usual) for name, usual in _UNIT_COLOURS)
        ax.scatter(x, y, s=120 * size * size, marker=marker, facecolors=faces, edgecolors=edges)
    return style.finish(ax)


def _by_unit(style: Style, name: str, count: int, default: str) -> list[Any]:
    return [style.pick(name, unit, default) for unit in range(count)]


def plot_map(model: SOMModel, style: Style, ax: Axes | None) -> Axes:
    """As in R's ``stars``, columns span 0 to 1 and run anticlockwise from three o'clock."""
    from matplotlib.collections import LineCollection, PolyCollection

    ax = plot_grid(model.grid, False, style, ax)
    codes = np.asarray(model.codes)
    spans = np.ptp(codes, axis=0)
    lengths = _LONGEST_RAY * (codes - codes.min(axis=0)) / np.where(spans > 0, spans, 1)
    angles = np.linspace(0, 2 * np.pi, codes.shape[1], endpoint=False)
    centres = np.asarray(model.grid.pts)[:, None, :]
    tips = centres + lengths[:, :, None] * np.column_stack([np.cos(angles), np.sin(angles)])
    rays = np.stack(np.broadcast_arrays(centres, tips), axis=2).reshape(-1, 2, 2)
    faces = _by_unit(style, "col", len(codes), "lightblue")
    ax.add_collection(PolyCollection(list(tips), facecolors=faces, edgecolors="black"))
    ax.add_collection(LineCollection(list(rays), colors="black", linewidths=0.5))
    return ax
