"""Drawings of a tree and of its cross-validated errors."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ...base._arguments import flag, match_option
from ...base._call import r_function
from ...base._errors import ArgumentError, DataError, warn
from ...base._labels import label
from ...base._types import Floats
from ...base.text import signif
from ...graphics._style import Style, axes_for
from ._model import Rpart, as_rpart, printcp
from ._text import branch_labels, general

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_FONT_POINTS = 9
#: The room for a leaf and for a level of depth, and the largest figure, in inches.
_LEAF_WIDTH, _LEVEL_HEIGHT, _LARGEST_FIGURE = 1.45, 1.15, 40.0
_LABEL_CHARACTERS, _LABEL_LINES = 18, 3
_MOST_COUNTS_SHOWN = 4
_USUAL_MINBRANCH = 0.3
_CURVE: dict[str, Any] = {"type": "o", "col": "black", "pch": 21, "bg": "white", "lwd": 1}


class Shape(NamedTuple):
    """The arguments of `Rpart.plot` that place nodes and branches."""

    uniform: bool
    branch: float
    compress: bool
    nspace: float
    margin: float
    minbranch: float


def draw_tree(
    fit: Rpart,
    shape: Shape,
    use_n: bool,
    digits: int,
    lines: dict[str, Any],
    style: Style,
    ax: Axes | None,
) -> Axes:
    """Each node is a box, coloured by its prediction, below the condition that leads to it."""
    tree = fit._tree
    across, down = _layout(fit, shape)
    leaves, levels = across.max() + 1, down.max() + 1
    wanted = np.array([max(leaves, 3) * _LEAF_WIDTH, max(levels, 2) * _LEVEL_HEIGHT])
    ax = axes_for(ax, figsize=np.minimum(wanted, _LARGEST_FIGURE))
    beside, above = shape.margin * leaves, shape.margin * levels
    ax.set(xlim=(-0.5 - beside, leaves - 0.5 + beside), ylim=(levels - 0.6 + above, -0.4 - above))
    ax.set_axis_off()
    inches = np.array(ax.bbox.size) / ax.figure.dpi
    points = _FONT_POINTS * min(1.0, *(1.3 * inches / wanted / (1 + 2 * shape.margin)))
    points *= style.pick("cex", default=1.0)

    text: dict[str, Any] = {"ha": "center", "va": "center", "size": points, "parse_math": False}
    text["color"] = style.pick("col")
    conditions, colours = branch_labels(fit, digits + 1), _node_colours(fit)
    for index, parent in enumerate(tree.parents()):
        x, y = across[index], down[index]
        box = {"boxstyle": "round", "facecolor": colours[index], "edgecolor": "0.4"}
        ax.text(x, y, _node_text(fit, index, use_n, digits), bbox=box, **text)
        if index:
            shoulder = across[parent] + shape.branch * (x - across[parent])
            ax.plot([across[parent], shoulder, x], [down[parent], down[parent], y], **lines)
            aside = (shoulder - x) * 0.55 / max(y - down[parent], 0.55)
            backing = {"facecolor": "white", "edgecolor": "none", "pad": 1}
            ax.text(x + aside, y - 0.55, _wrapped(conditions[index]), bbox=backing, **text)
    return style.finish(ax)


@r_function("rpart::plotcp")
def plotcp(
    x: Rpart,
    minline: bool = True,
    lty: Any = 3,
    col: Any = 1,
    upper: str = "size",
    *,
    ax: Axes | None = None,
    **graphics: Any,
) -> Axes:
    """R's ``plotcp``: each subtree's cross-validated error, with a line one error above the least.

    Parameters
    ----------
    x
        A cross-validated tree.
    minline, lty, col
        Whether to draw that line, and its type and colour.
    upper
        What the top axis counts: "size", "splits" or "none".
    ax, **graphics
        Where to draw, and R's graphical arguments.

    Returns
    -------
    Axes
    """
    upper = match_option(upper, ("size", "splits", "none"), "upper")
    style, rule = Style("plotcp", graphics), Style("plotcp", {}, lty=lty, col=col).marks(type="l")
    cp, splits, _, errors, spreads = _validated(x)
    places = np.arange(1, len(cp) + 1)
    ax = axes_for(ax)
    ax.errorbar(places, errors, spreads, **style.marks(**_CURVE))
    with np.errstate(invalid="ignore"):
        typical = np.sqrt(cp * np.append(np.inf, cp[:-1]))
    ticked = slice(None, None, -(-len(cp) // 10))
    ax.set_xticks(places[ticked], [label(value) for value in signif(typical[ticked], 2)])
    if upper != "none":
        top = ax.secondary_xaxis("top")
        top.set_xticks(places[ticked], map(label, splits[ticked] + (upper == "size")))
        top.set_xlabel("size of tree" if upper == "size" else "number of splits")
    if flag(minline, "minline"):
        ax.axhline((errors + spreads)[errors.argmin()], **rule)
    return style.finish(ax, xlab="cp", ylab="X-val Relative Error")


@r_function("rpart::rsq.rpart")
def rsq_rpart(x: Rpart, *, ax: Sequence[Axes] | None = None) -> tuple[Axes, Axes]:
    """R's ``rsq.rpart``: prints the table of subtrees, and draws their fit against their size.

    Parameters
    ----------
    x
        A cross-validated regression tree. Other methods give a warning.
    ax
        Two axes to draw on.

    Returns
    -------
    tuple of Axes
        The apparent and cross-validated R-square; and the cross-validated error with its spread.
    """
    import matplotlib.pyplot as plt

    _, splits, apparent, errors, spreads = _validated(x)
    if ax is None:
        ax = plt.subplots(1, 2, figsize=(9, 4.5), layout="constrained")[1]
    if np.shape(np.asarray(ax, object)) != (2,):
        raise ArgumentError("'ax' must be two of Matplotlib's Axes")
    left, right, style = axes_for(ax[0]), axes_for(ax[1]), Style("rsq_rpart", {})
    printcp(x)
    if x.method != "anova":
        warn("R-square is meant for regression trees, and may mislead for this method")
    left.plot(splits, 1 - apparent, label="Apparent", **style.marks(**_CURVE))
    left.plot(splits, 1 - errors, label="X Relative", **style.marks(lty=2, **_CURVE))
    left.legend()
    right.errorbar(splits, errors, spreads, **style.marks(**_CURVE))
    return (
        style.finish(left, xlab="Number of Splits", ylab="R-square", ylim=(0, 1)),
        style.finish(right, xlab="Number of Splits", ylab="X Relative Error"),
    )


def _validated(fit: Rpart) -> Floats:
    """The five columns of the ``cptable``."""
    if as_rpart(fit)._cptable.shape[1] < 5:
        raise DataError("the cptable has no cross-validation results; fit with 'xval' above 1")
    return fit._cptable.T


def _layout(fit: Rpart, shape: Shape) -> tuple[Floats, Floats]:
    """Leaves stand side by side, and a parent midway above its children."""
    nodes, inner = fit._tree.nodes, np.flatnonzero(fit._tree.is_inner)
    across, down = np.cumsum(~fit._tree.is_inner, dtype=np.float64) - 1, np.zeros(len(nodes))
    for index in inner[::-1]:
        across[index] = (across[index + 1] + across[nodes["right"][index]]) / 2
    shortest = shape.minbranch / _USUAL_MINBRANCH
    for index in inner:
        children = [index + 1, nodes["right"][index]]
        gain = (nodes["risk"][index] - nodes["risk"][children].sum()) / nodes["risk"][0]
        down[children] = down[index] + (1 if shape.uniform else shortest + 4 * max(gain, 0))
    return _compressed(fit, shape.nspace) if shape.compress else across, down


def _compressed(fit: Rpart, nspace: float) -> Floats:
    """Sibling subtrees move together until they are one column apart at some depth.

    This is the method of Reingold and Tilford (1981). An outline has, for each depth, the least and
    greatest place relative to the subtree's root.
    """
    rights, inner = fit._tree.nodes["right"], np.flatnonzero(fit._tree.is_inner)
    outlines, across = [np.zeros((1, 2))] * len(rights), np.zeros(len(rights))
    half_gaps = np.zeros(len(rights))
    for index in inner[::-1]:
        left, right = outlines[index + 1], outlines[rights[index]]
        shared = min(len(left), len(right))
        half = half_gaps[index] = (1 + (left[:shared, 1] - right[:shared, 0]).max()) / 2
        below = left - half if len(left) > shared else right + half
        below[:shared] = np.column_stack([left[:shared, 0] - half, right[:shared, 1] + half])
        outlines[index] = np.vstack([[-nspace * half, nspace * half], below])
    for index in inner:
        across[index + 1] = across[index] - half_gaps[index]
        across[rights[index]] = across[index] + half_gaps[index]
    return across - across.min()


def _node_colours(fit: Rpart) -> Any:
    from matplotlib import colormaps

    if fit._classes is not None:
        return colormaps["tab20"]((2 * fit._tree.codes() + 1) % 20)
    values = np.nan_to_num(fit._tree.nodes["value"])
    return colormaps["Blues"](0.05 + 0.45 * (values - values.min()) / (np.ptp(values) or 1))


def _node_text(fit: Rpart, index: int, use_n: bool, digits: int) -> str:
    node, details = fit._tree.nodes[index], fit._tree.details[index]
    counts = f"n={node['size']}"
    if fit._classes is not None:
        value = _wrapped(fit._classes.labels[int(node["value"]) - 1])
        if (classes := len(fit._parms.prior)) <= _MOST_COUNTS_SHOWN:
            counts = "/".join(label(signif(weight, 6)) for weight in details[:classes])
    else:
        value = label(signif(node["value"], digits))
        if fit.method != "anova":
            counts = f"{general(details[0], 7)}/{node['size']}"
    return f"{value}\n{counts}" if use_n else value


def _wrapped(text: str) -> str:
    spaced = text.replace(",", ", ")
    return textwrap.fill(spaced, _LABEL_CHARACTERS, max_lines=_LABEL_LINES, placeholder=" ...")
