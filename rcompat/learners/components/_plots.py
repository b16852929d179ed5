"""The components' variances, and the rows and variables in the plane of two components."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from ...base import _maths
from ...base._arguments import flag, match_option, number, positions, whole_number
from ...base._call import r_function
from ...base._errors import ArgumentError, DataError, warn
from ...base._types import Floats
from ...graphics._style import Style, axes_for, plain
from ._model import Prcomp

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_ARROW_SHARE = 0.8  # of the way to its label
_MARGIN = 1.1


def _check_fit(x: Any, function: str) -> None:
    if not isinstance(x, Prcomp):
        raise TypeError(f"{function}() does not apply to {type(x).__name__}")


@r_function("stats::screeplot")
def screeplot(
    x: Prcomp,
    npcs: int | None = None,
    type: str = "barplot",
    main: str | None = None,
    *,
    ax: Axes | None = None,
    **graphics: Any,
) -> Axes:
    """R's ``screeplot``: the variance of each component.

    Parameters
    ----------
    x
        What `prcomp` gave.
    npcs
        How many components to show; by default up to 10.
    type
        "barplot" or "lines".
    main, **graphics
        R's graphical arguments.
    ax
        The axes to draw on.

    Returns
    -------
    Axes
    """
    _check_fit(x, "screeplot")
    count = 10 if npcs is None else whole_number(npcs, "npcs", minimum=1)
    type = match_option(type, ("barplot", "lines"), "type")
    style, variances = Style("screeplot", graphics, main=main), x.sdev[:count] ** 2
    ax, places = axes_for(ax), np.arange(1, len(variances) + 1)
    if type == "barplot":
        colours = [style.pick("col", bar, "0.75") for bar in range(len(places))]
        ax.bar(places, variances, color=colours, edgecolor="black")
    else:
        ax.plot(places, variances, **style.marks(type="b", col="black"))
    ax.set_xticks(places)
    return style.finish(ax, ylab="Variances")


@r_function("stats::biplot")
def biplot(
    x: Prcomp,
    choices: Sequence[int] = (1, 2),
    scale: float = 1,
    pc_biplot: bool = False,
    *,
    ax: Axes | None = None,
    **graphics: Any,
) -> Axes:
    """R's ``biplot``: rows by their names, and variables as arrows on the top and right axes.

    Parameters
    ----------
    x
        What `prcomp` gave, with its scores.
    choices
        The two components, counted from 1.
    scale
        From 0 to 1: how much of the components' spread goes from the rows to the variables.
    pc_biplot
        Whether to scale the rows up by the root of their number, and the variables down.
    ax
        The axes to draw on.
    **graphics
        R's graphical arguments. ``col`` and ``cex`` may have a second value for the variables.

    Returns
    -------
    Axes
    """
    import matplotlib.pyplot as plt

    _check_fit(x, "biplot")
    if x.x is None:
        raise DataError("the fit has no scores: refit with 'retx=True'")
    pair = positions(choices, x.rotation.shape[1], "choices")
    if len(pair) != 2:
        raise ArgumentError("length of choices must be 2")
    if not 0 <= (scale := number(scale, "scale")) <= 1:
        warn("'scale' is outside [0, 1]")
    if scale and not x.sdev[pair].all():
        raise DataError("a chosen component has no variance")
    root = np.sqrt(len(x.x))
    spread = _maths.pow(x.sdev[pair] * root, scale) / (root if flag(pc_biplot, "pc_biplot") else 1)
    points, arrows = x.x.to_numpy()[:, pair] / spread, x.rotation.to_numpy()[:, pair] * spread
    limits = _span(points)
    with np.errstate(divide="ignore", invalid="ignore"):
        ratios = np.abs(_span(arrows) / limits)
    ratio = ratios[np.isfinite(ratios)].max(initial=0.0) or 1.0
    style, ax = Style("biplot", graphics), axes_for(ax)

    def write(places: Floats, labels: Sequence[Any], series: int, colour: str) -> Any:
        size = style.pick("cex", series, 1.0) * plt.rcParams["font.size"]
        colour = style.pick("col", series, colour)
        for (across, up), label in zip(places, labels):
            if np.isfinite(across + up):
                ax.text(across, up, plain(label), size=size, color=colour, ha="center", va="center")
        return colour

    write(points, list(x.x.index), 0, "black")
    names = x._names or [f"Var {place + 1}" for place in range(len(arrows))]
    arrow = {"arrowstyle": "->", "color": write(arrows / ratio, names, 1, "#DF536B")}
    for tip in arrows / ratio * _ARROW_SHARE:
        ax.annotate("", tuple(tip), (0, 0), arrowprops=arrow)
    scales = (lambda value: value * ratio, lambda value: value / ratio)
    ax.secondary_xaxis("top", functions=scales)
    ax.secondary_yaxis("right", functions=scales)
    shown = tuple(limits * _MARGIN) if limits.any() else (-1, 1)
    xlab, ylab = x.rotation.columns[pair]
    return style.finish(ax, xlab=xlab, ylab=ylab, xlim=shown, ylim=shown, asp=1)


def _span(values: Floats) -> Floats:
    """One range for both axes, which takes in the origin."""
    return np.array([-abs(np.nanmin(values)), abs(np.nanmax(values))])
