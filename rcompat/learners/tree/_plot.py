"""Drawings of a tree and of its cross-validated errors."""

from __future__ import annotations

import textwrap
from typing import TYPE_CHECKING, Any

import numpy as np

from ...base._arguments import flag, match_option
from ...base._call import r_function
from ...base._errors import DataError
from ...base._labels import label
from ...base._types import Floats
from ...base.text import signif
from ._model import Rpart, as_rpart
from ._text import branch_labels, general

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_FONT_POINTS = 9
#: The room for a leaf and for a level of depth, and the largest figure, in inches.
_LEAF_WIDTH, _LEVEL_HEIGHT, _LARGEST_FIGURE = 1.45, 1.15, 40.0
_LABEL_CHARACTERS, _LABEL_LINES = 18, 3
_MOST_COUNTS_SHOWN = 4
_LINE_TYPES = ("none", "solid", "dashed", "dotted", "dashdot", (0, (7, 3)), (0, (2, 2, 6, 2)))
_COLOURS = ("white", "black", "#DF536B", "#61D04F", "#2297E6", "#28E2E5", "#CD0BBC", "#F5C710")


def draw_tree(fit: Rpart, uniform: bool, use_n: bool, digits: int, ax: Axes | None) -> Axes:
    """Each node is a box, coloured by its prediction, below the condition that leads to it."""
    import matplotlib.pyplot as plt

    tree = fit._tree
    across, down = _layout(fit, uniform)
    leaves, levels = int((~tree.is_inner).sum()), down.max() + 1
    wanted = np.array([max(leaves, 3) * _LEAF_WIDTH, max(levels, 2) * _LEVEL_HEIGHT])
    if ax is None:
        ax = plt.subplots(figsize=np.minimum(wanted, _LARGEST_FIGURE), layout="constrained")[1]
    ax.set(xlim=(-0.5, leaves - 0.5), ylim=(levels - 0.6, -0.4))
    ax.set_axis_off()
    inches = np.array(ax.bbox.size) / ax.figure.dpi
    points = _FONT_POINTS * min(1.0, *(1.3 * inches / wanted))

    text: dict[str, Any] = {"ha": "center", "va": "center", "size": points, "parse_math": False}
    conditions, colours = branch_labels(fit, digits + 1), _node_colours(fit)
    for index, parent in enumerate(tree.parents()):
        x, y = across[index], down[index]
        box = {"boxstyle": "round", "facecolor": colours[index], "edgecolor": "0.4"}
        ax.text(x, y, _node_text(fit, index, use_n, digits), bbox=box, **text)
        if index:
            ax.plot([across[parent], x, x], [down[parent], down[parent], y], color="0.5", lw=1)
            backing = {"facecolor": "white", "edgecolor": "none", "pad": 1}
            ax.text(x, y - 0.55, _wrapped(conditions[index]), bbox=backing, **text)
    return ax


@r_function("rpart::plotcp")
def plotcp(
    x: Rpart,
    minline: bool = True,
    lty: Any = 3,
    col: Any = 1,
    upper: str = "size",
    *,
    ax: Axes | None = None,
) -> Axes:
    """R's ``plotcp``: each subtree's cross-validated error, with a line one error above the least.

    ``lty`` and ``col`` style that line, by R's numbers or by Matplotlib's names.
    """
    import matplotlib.pyplot as plt

    upper = match_option(upper, ("size", "splits", "none"), "upper")
    if as_rpart(x)._cptable.shape[1] < 5:
        raise DataError("the cptable has no cross-validation results; fit with 'xval' above 1")
    cp, splits, _, errors, spreads = x._cptable.T
    places = np.arange(1, len(cp) + 1)
    ax = ax or plt.subplots(layout="constrained")[1]
    ax.errorbar(places, errors, spreads, color="black", marker="o", mfc="white", linewidth=1)
    with np.errstate(invalid="ignore"):
        typical = np.sqrt(cp * np.append(np.inf, cp[:-1]))
    ticked = slice(None, None, -(-len(cp) // 10))
    ax.set_xticks(places[ticked], [label(value) for value in signif(typical[ticked], 2)])
    ax.set(xlabel="cp", ylabel="X-val Relative Error")
    if upper != "none":
        top = ax.secondary_xaxis("top")
        top.set_xticks(places[ticked], map(label, splits[ticked] + (upper == "size")))
        top.set_xlabel("size of tree" if upper == "size" else "number of splits")
    if flag(minline, "minline"):
        ax.axhline(
            (errors + spreads)[errors.argmin()],
            linestyle=_LINE_TYPES[lty % len(_LINE_TYPES)] if isinstance(lty, int) else lty,
            color=_COLOURS[col % len(_COLOURS)] if isinstance(col, int) else col,
        )
    return ax


def _layout(fit: Rpart, uniform: bool) -> tuple[Floats, Floats]:
    """Leaves stand side by side, and a parent midway above its children."""
    nodes, inner = fit._tree.nodes, np.flatnonzero(fit._tree.is_inner)
    across, down = np.cumsum(~fit._tree.is_inner, dtype=np.float64) - 1, np.zeros(len(nodes))
    for index in inner[::-1]:
        across[index] = (across[index + 1] + across[nodes["right"][index]]) / 2
    for index in inner:
        children = [index + 1, nodes["right"][index]]
        gain = (nodes["risk"][index] - nodes["risk"][children].sum()) / nodes["risk"][0]
        down[children] = down[index] + (1 if uniform else 1 + 4 * max(gain, 0))
    return across, down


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
