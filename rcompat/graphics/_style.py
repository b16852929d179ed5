"""R's graphical arguments in Matplotlib's terms. Matplotlib is imported only to draw.

A plot takes ``**graphics: Unpack[Graphics]`` where R's takes ``...``::

    style = Style("plot", graphics)  # checks every value before anything is drawn
    ax = axes_for(ax)
    ax.plot(x, y, **style.marks(type="b", col="black"))  # the plot's defaults, as R spells them
    return style.finish(ax, xlab="trees", ylab="Error")
"""

from __future__ import annotations

import numbers
import re
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypedDict

import numpy as np

from ..base._arguments import flag, match_option, number, numeric_vector, whole_number
from ..base._call import check_keywords
from ..base._errors import ArgumentError

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Colour = tuple[float, float, float, float]


class Graphics(TypedDict, total=False):
    """The graphical arguments that take effect. Those of marks may be vectors, as in R."""

    main: str | None
    sub: str | None
    xlab: str | None
    ylab: str | None
    xlim: Sequence[float] | None
    ylim: Sequence[float] | None
    log: str
    asp: float | None
    axes: bool
    ann: bool
    frame_plot: bool
    bty: str
    xaxt: str
    yaxt: str
    las: int
    type: str
    col: Any
    bg: Any
    pch: Any
    lty: Any
    lwd: Any
    cex: Any
    cex_main: float
    cex_lab: float
    cex_axis: float
    cex_names: float
    col_main: Any
    col_lab: Any
    col_axis: Any


#: R's arguments for its device, fonts and margins, which Matplotlib lays out by itself.
_WITHOUT_EFFECT = frozenset(
    "adj cex_sub col_sub family fg font font_axis font_lab font_main font_sub lab lend ljoin mai "
    "mar mgp oma pty srt tck tcl xaxp xaxs xpd yaxp yaxs".split()
)
_KNOWN = frozenset(Graphics.__annotations__) | _WITHOUT_EFFECT

#: R's default palette, which ``col`` counts from 1.
PALETTE = ("black", "#DF536B", "#61D04F", "#2297E6", "#28E2E5", "#CD0BBC", "#F5C710", "#9E9E9E")
#: Where R's colour of a name is not Matplotlib's.
_OWN_COLOURS = {"green": "#00FF00", "gray": "#BEBEBE", "grey": "#BEBEBE", "transparent": "none"}
#: How bright ``red1`` to ``red4`` and the like are.
_SHADES = (1.0, 0.932, 0.804, 0.548)
_LINE_TYPES: dict[str, Any] = {
    "blank": "none",
    "solid": "-",
    "dashed": "--",
    "dotted": ":",
    "dotdash": "-.",
    "longdash": (0, (7, 3)),
    "twodash": (0, (2, 2, 6, 2)),
}
#: R's symbols 0 to 25. Those up to 14 are hollow, and those from 21 are filled with ``bg``.
_SYMBOLS = "so^+xDvX*dP*sXsso^Do.osD^v"
_SOLID_SYMBOLS = range(15, 21)
_PLOT_TYPES = ("p", "l", "b", "c", "o", "h", "s", "S", "n")
_STEPS = {"s": "steps-post", "S": "steps-pre"}
_MARKER_POINTS = 6.0


def axes_for(ax: Axes | None, **figure: Any) -> Axes:
    """``ax``, or those of a new figure."""
    import matplotlib.pyplot as plt

    if ax is None:
        return plt.subplots(layout="constrained", **figure)[1]
    if not isinstance(ax, plt.Axes):
        raise ArgumentError(f"'ax' must be Matplotlib's Axes, not {type(ax).__name__}")
    return ax


def plain(text: Any) -> str:
    """Matplotlib would take text between dollar signs for mathematics."""
    return str(text).replace("$", r"\$")


def colour(value: Any, name: str = "col") -> Colour:
    """A colour by its number in R's palette, by R's name, or in any form of Matplotlib's."""
    from matplotlib.colors import to_rgba

    if value is None or (isinstance(value, float) and np.isnan(value)):
        return to_rgba("none")
    if isinstance(value, numbers.Real | np.bool_) or (isinstance(value, str) and value.isdigit()):
        position = whole_number(float(value), name, truncate=True)
        return to_rgba(PALETTE[(position - 1) % len(PALETTE)] if position else "white")
    known, shade = value, 1.0
    if isinstance(value, str) and not re.fullmatch(r"C\d+|.*:.*", value):
        known = value.replace(" ", "").lower()
        if grey := re.fullmatch(r"gr[ae]y(\d{1,2}|100)", known):
            known = str(int(grey[1]) / 100)
        elif shaded := re.fullmatch(r"([a-z]+)([1-4])", known):
            known, shade = shaded[1], _SHADES[int(shaded[2]) - 1]
        known = _OWN_COLOURS.get(known, known)
    try:
        red, green, blue, opacity = to_rgba(known)
    except (TypeError, ValueError):
        raise ArgumentError(f"'{name}' holds {value!r}, which is not a colour") from None
    return red * shade, green * shade, blue * shade, opacity


def colours(values: Any, count: int, name: str = "palette") -> list[Colour]:
    """``count`` colours from a recycled vector, a colour map, or a function of the count."""
    from matplotlib import colormaps
    from matplotlib.colors import Colormap, is_color_like

    if isinstance(values, str) and values in colormaps and not is_color_like(values):
        values = colormaps[values]
    if isinstance(values, Colormap):
        values = values(np.linspace(0, 1, count))
    elif callable(values):
        values = values(count)
    given = [colour(value, name) for value in _vector(values, name)]
    return [given[position % len(given)] for position in range(count)]


def line_type(value: Any, name: str = "lty") -> Any:
    """A line style by R's number, name or hexadecimal dashes, or by Matplotlib's name."""
    if not isinstance(value, str):
        position = whole_number(value, name, truncate=True)
        return list(_LINE_TYPES.values())[position and (position - 1) % 6 + 1]
    if value in ("-", "--", ":", "-.", "dashdot", "none"):
        return value
    if re.fullmatch(r"([1-9A-Fa-f]{2}){1,4}", value):
        return 0, tuple(int(digit, 16) for digit in value)
    return _LINE_TYPES[match_option(value, _LINE_TYPES, name)]


def symbol(value: Any, name: str = "pch") -> dict[str, Any]:
    """``Axes.plot``'s keywords for R's symbol number, a Matplotlib marker, or a character."""
    from matplotlib.markers import MarkerStyle
    from matplotlib.path import Path
    from matplotlib.textpath import TextPath

    if not isinstance(value, str):
        code = whole_number(value, name, maximum=127, truncate=True)
        if code in _SOLID_SYMBOLS:
            return {"marker": _SYMBOLS[code]}
        if code < len(_SYMBOLS):
            return {"marker": _SYMBOLS[code], "markerfacecolor": "none"}
        value = chr(code)
    if not value[:1].isprintable() or not value[:1].strip():
        return {"marker": "none"}
    if value in MarkerStyle.markers:
        return {"marker": value}
    glyph = TextPath((0, 0), plain(value[0]))
    centred = glyph.vertices - glyph.get_extents().get_points().mean(axis=0)
    return {"marker": Path(centred, glyph.codes), "markeredgewidth": 0}


class Style:
    """The graphical arguments of one call, checked. None stands for an argument not given."""

    def __init__(self, function: str, given: Mapping[str, Any], **named: Any) -> None:
        """``named`` are those that the function's own signature lists."""
        check_keywords(function, given, _KNOWN)
        self._given = _checked({**given, **named})

    def __contains__(self, name: str) -> bool:
        return name in self._given

    def pick(self, name: str, series: int = 0, default: Any = None) -> Any:
        """The translated ``col``, ``bg``, ``pch``, ``lty``, ``lwd`` or ``cex`` of a series."""
        values = self._given.get(name)
        return default if values is None else values[series % len(values)]

    def marks(self, series: int = 0, **defaults: Any) -> dict[str, Any]:
        """``Axes.plot``'s keywords for a series, counted from 0. ``type`` is "p" by default."""
        chosen = _checked({"type": "p", "pch": 1, "lty": 1, **defaults}) | self._given
        kind = chosen["type"]
        mine = {name: chosen[name][series % len(chosen[name])] for name in _MARKS if name in chosen}
        keywords = {
            "linestyle": "none" if kind in "pn" else mine["lty"],
            "drawstyle": _STEPS.get(kind, "default"),
            "markersize": _MARKER_POINTS * mine.get("cex", 1.0),
            **(mine["pch"] if kind in "pbo" else {}),
        }
        if "bg" in mine and "markerfacecolor" in keywords:
            keywords["markerfacecolor"] = mine["bg"]
        optional = {"color": "col", "linewidth": "lwd"}
        return keywords | {theirs: mine[ours] for theirs, ours in optional.items() if ours in mine}

    def finish(self, ax: Axes, **defaults: Any) -> Axes:
        """Apply the titles, limits and scales to a finished drawing."""
        chosen = _checked(defaults) | self._given
        if "main" in chosen:
            ax.set_title(plain(chosen["main"]))
        if "sub" in chosen:
            below = {"xycoords": ax.xaxis.label, "textcoords": "offset points", "xytext": (0, -4)}
            ax.annotate(plain(chosen["sub"]), (0.5, 0), ha="center", va="top", **below)  # type: ignore[arg-type]
        for letter, axis in (("x", ax.xaxis), ("y", ax.yaxis)):
            if letter in chosen.get("log", ""):
                getattr(ax, f"set_{letter}scale")("log")
            if f"{letter}lim" in chosen:
                getattr(ax, f"set_{letter}lim")(*chosen[f"{letter}lim"])
            if f"{letter}lab" in chosen:
                axis.set_label_text(plain(chosen[f"{letter}lab"]))
            if chosen.get(f"{letter}axt") == "n" or not chosen.get("axes", True):
                axis.set_ticks([])
            if "las" in chosen:
                upright = chosen["las"] in ((2, 3) if letter == "x" else (0, 3))
                axis.set_tick_params(labelrotation=90 * upright)
        if chosen.get("bty") == "n" or not chosen.get("frame_plot", chosen.get("axes", True)):
            ax.set_frame_on(False)
        if "asp" in chosen:
            ax.set_aspect(chosen["asp"], adjustable="datalim")
        _letter(ax, chosen)
        return ax


def _letter(ax: Axes, chosen: Mapping[str, Any]) -> None:
    """The size and colour of the titles and of the axes' numbers."""
    titles = {"main": [ax.title], "lab": [ax.xaxis.label, ax.yaxis.label]}
    for part, texts in titles.items():
        for text in texts:
            text.set_fontsize(float(text.get_fontsize()) * chosen.get(f"cex_{part}", 1))
            text.set_color(chosen.get(f"col_{part}", text.get_color()))
            text.set_visible(text.get_visible() and chosen.get("ann", True))
    if size := chosen.get("cex_axis", chosen.get("cex_names")):
        ax.tick_params(labelsize=10 * size)
    if "col_axis" in chosen:
        ax.tick_params(labelcolor=chosen["col_axis"])


def _vector(value: Any, name: str) -> list[Any]:
    """One value or several. A factor stands for its codes, and a tuple of fractions is a colour."""
    categorical = getattr(value, "cat", value)
    if hasattr(categorical, "categories"):
        return [code + 1 for code in np.asarray(categorical.codes).tolist()]
    is_rgb = isinstance(value, tuple) and len(value) in (3, 4)
    is_rgb = is_rgb and all(isinstance(part, numbers.Real) and part <= 1 for part in value)
    if isinstance(value, str) or not np.iterable(value) or (is_rgb and name not in _NOT_COLOURS):
        return [value]
    if not (values := list(value.values() if isinstance(value, Mapping) else value)):
        raise ArgumentError(f"'{name}' must not be empty")
    return values


def _positive(value: Any, name: str) -> float:
    return number(value, name, above=0, maximum=1000)


def _limits(value: Any, name: str) -> list[float]:
    return numeric_vector(value, name, length=2).tolist()


def _text(value: Any, name: str) -> str:
    return "\n".join(map(str, value)) if isinstance(value, list | tuple) else str(value)


def _one_of(*options: str) -> Callable[[Any, str], str]:
    return lambda value, name: match_option(value, options, name)


_MARKS: dict[str, Callable[[Any, str], Any]] = {
    "col": colour,
    "bg": colour,
    "pch": symbol,
    "lty": line_type,
    "lwd": lambda value, name: number(value, name, minimum=0, maximum=1000),
    "cex": _positive,
}
_NOT_COLOURS = ("pch", "lty", "lwd", "cex")
_CHECKS: dict[str, Callable[[Any, str], Any]] = {
    **dict.fromkeys(("main", "sub", "xlab", "ylab"), _text),
    **dict.fromkeys(("xlim", "ylim"), _limits),
    **dict.fromkeys(("axes", "ann", "frame_plot"), flag),
    **dict.fromkeys(("xaxt", "yaxt"), _one_of("s", "l", "t", "n")),
    **dict.fromkeys(("asp", "cex_main", "cex_lab", "cex_axis", "cex_names"), _positive),
    **dict.fromkeys(("col_main", "col_lab", "col_axis"), colour),
    "log": _one_of("", "x", "y", "xy", "yx"),
    "bty": _one_of(*"ol7cu[]nOLCU"),
    "las": lambda value, name: whole_number(value, name, maximum=3),
    "type": _one_of(*_PLOT_TYPES),
}


def _checked(arguments: Mapping[str, Any]) -> dict[str, Any]:
    checked = {}
    for name, value in arguments.items():
        if value is None or name in _WITHOUT_EFFECT:
            continue
        if name in _MARKS:
            checked[name] = [_MARKS[name](item, name) for item in _vector(value, name)]
        else:
            checked[name] = _CHECKS[name](value, name)
    return checked
