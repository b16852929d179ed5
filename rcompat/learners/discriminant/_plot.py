"""The training rows on the discriminants. Several panels share the space of one Axes."""

import itertools
from collections.abc import Sized
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes

from ...base._arguments import flag, match_option, whole_number
from ...base._columns import Factor
from ...base._types import Floats
from ...graphics._style import Style, axes_for, plain

_PANEL_SHARE = 0.92  # of its cell; the rest is the gap to the next
_TEXT_SIZE = 0.7
_CURVE_POINTS = 200
_TITLES = ("main", "sub", "cex_main", "col_main")


def plot_scores(
    scores: Floats,
    groups: Factor,
    nbins: int,
    sep: bool | None,
    ax: Axes | None,
    graphics: dict[str, Any],
) -> Axes:
    kinds = ("histogram", "density", "both")
    kind = match_option(graphics.pop("type", "histogram"), kinds, "type")
    nbins = whole_number(nbins, "nbins", minimum=1, maximum=10_000)
    apart = kind != "density" if sep is None else flag(sep, "sep")
    style = Style("plot", graphics)
    ax = axes_for(ax)
    if scores.shape[1] == 2:
        _named_points(ax, scores, groups, style, graphics)
        return style.finish(ax, xlab="LD1", ylab="LD2", asp=1)
    style = Style("plot", {name: x for name, x in graphics.items() if name not in _TITLES})
    if scores.shape[1] > 2:
        _pairs(ax, scores, groups, style, graphics)
    else:
        count = len(groups.levels)
        panels = [_panel(ax, row, 0, count, 1) if apart else ax for row in range(count)]
        _distributions(panels, scores[:, 0], groups, kind, nbins, style)
    return Style("plot", {name: graphics.get(name) for name in _TITLES}).finish(ax)


def _panel(ax: Axes, row: int, column: int, rows: int, columns: int) -> Axes:
    ax.set_axis_off()
    corner = (column / columns, 1 - (row + 1) / rows)
    return ax.inset_axes((*corner, _PANEL_SHARE / columns, _PANEL_SHARE / rows))


def _named_points(
    ax: Axes, points: Floats, groups: Factor, style: Style, graphics: dict[str, Any]
) -> None:
    colours = graphics.get("col")
    by_row = isinstance(colours, Sized) and len(colours) != len(groups.levels)
    for row, ((x, y), code) in enumerate(zip(points, groups.codes)):
        size = style.pick("cex", row, _TEXT_SIZE) * plt.rcParams["font.size"]
        colour = style.pick("col", row if by_row else code, f"C{code}")
        label = plain(groups.levels.labels[code])
        ax.text(x, y, label, size=size, color=colour, ha="center", va="center", clip_on=True)
    ax.update_datalim(points)
    ax.margins(0.08)


def _distributions(
    panels: list[Axes], scores: Floats, groups: Factor, kind: str, nbins: int, style: Style
) -> None:
    """Each group's histogram or density. The panels may all be the same."""
    edges, shared = np.histogram_bin_edges(scores, nbins).tolist(), panels[0] is panels[-1]
    for code, panel in enumerate(panels):
        own, colour = scores[groups.codes == code], style.pick("col", code, f"C{code}")
        if kind != "density":
            panel.hist(own, edges, density=True, color=colour, ec="black", alpha=1 - shared / 2)
        if kind != "histogram" and np.ptp(own) > 0:
            line = style.marks(code, type="l")
            line["color"] = colour if shared else "black"
            panel.plot(*_density(own), **line)
    spans = np.array([(*panel.get_xlim(), *panel.get_ylim()) for panel in panels])
    limits = {"xlim": (spans[:, 0].min(), spans[:, 1].max()), "ylim": (0, spans[:, 3].max())}
    for label, panel in zip(groups.levels.labels[:1] if shared else groups.levels.labels, panels):
        style.finish(panel, xlab="LD1", ylab=None if shared else f"group {label}", **limits)
        if panel is not panels[-1]:
            panel.set_xlabel("")
            panel.tick_params(labelbottom=False)


def _density(values: Floats) -> tuple[Floats, Floats]:
    """A Gaussian kernel estimate, with Silverman's rule of thumb for its width."""
    from scipy.stats import gaussian_kde

    estimate = gaussian_kde(values, "silverman")
    reach = 3 * estimate.factor * values.std()
    places = np.linspace(values.min() - reach, values.max() + reach, _CURVE_POINTS)
    return places, estimate(places)


def _pairs(
    ax: Axes, scores: Floats, groups: Factor, style: Style, graphics: dict[str, Any]
) -> None:
    count = scores.shape[1]
    for row, column in itertools.product(range(count), repeat=2):
        panel = _panel(ax, row, column, count, count)
        if row == column:
            panel.text(0.5, 0.5, f"LD{row + 1}", ha="center", va="center")
            panel.set(xticks=[], yticks=[])
        else:
            _named_points(panel, scores[:, [column, row]], groups, style, graphics)
            style.finish(panel).set(xlabel="", ylabel="")
            panel.tick_params(labelbottom=row == count - 1, labelleft=column == 0)
