"""The training rows on the discriminants. Several panels share the space of one Axes."""

import itertools

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes

from ...base._columns import Factor
from ...base._types import Floats

_BINS = 25
_PANEL_SHARE = 0.92  # of its cell; the rest is the gap to the next


def plot_scores(
    scores: Floats, groups: Factor, cex: float, labels: tuple[str, str], ax: Axes | None
) -> Axes:
    ax = ax or plt.subplots()[1]
    if scores.shape[1] == 1:
        _histograms(ax, scores[:, 0], groups, labels[0])
    elif scores.shape[1] == 2:
        _named_points(ax, scores, groups, cex)
        ax.set(xlabel=labels[0], ylabel=labels[1])
        ax.set_aspect("equal", adjustable="datalim")
    else:
        _pairs(ax, scores, groups, cex)
    return ax


def _panel(ax: Axes, row: int, column: int, rows: int, columns: int) -> Axes:
    ax.set_axis_off()
    corner = (column / columns, 1 - (row + 1) / rows)
    return ax.inset_axes((*corner, _PANEL_SHARE / columns, _PANEL_SHARE / rows))


def _named_points(ax: Axes, points: Floats, groups: Factor, cex: float) -> None:
    size = cex * plt.rcParams["font.size"]
    for (x, y), code in zip(points, groups.codes):
        label = groups.levels.labels[code]
        ax.text(
            x,
            y,
            label,
            size=size,
            color=f"C{code}",
            ha="center",
            va="center",
            clip_on=True,
            parse_math=False,
        )
    ax.update_datalim(points)
    ax.margins(0.08)


def _histograms(ax: Axes, scores: Floats, groups: Factor, xlabel: str) -> None:
    edges = np.histogram_bin_edges(scores, _BINS).tolist()
    labels = groups.levels.labels
    panels = [_panel(ax, row, 0, len(labels), 1) for row in range(len(labels))]
    for code, panel in enumerate(panels):
        panel.hist(scores[groups.codes == code], edges, density=True, color=f"C{code}", ec="black")
        panel.set_ylabel(f"group {labels[code]}", parse_math=False)
        panel.tick_params(labelbottom=panel is panels[-1])
    tallest = max(panel.get_ylim()[1] for panel in panels)
    for panel in panels:
        panel.set_ylim(0, tallest)
    panels[-1].set_xlabel(xlabel)


def _pairs(ax: Axes, scores: Floats, groups: Factor, cex: float) -> None:
    count = scores.shape[1]
    for row, column in itertools.product(range(count), repeat=2):
        panel = _panel(ax, row, column, count, count)
        if row == column:
            panel.text(0.5, 0.5, f"LD{row + 1}", ha="center", va="center")
            panel.set(xticks=[], yticks=[])
        else:
            _named_points(panel, scores[:, [column, row]], groups, cex)
            panel.tick_params(labelbottom=row == count - 1, labelleft=column == 0)
