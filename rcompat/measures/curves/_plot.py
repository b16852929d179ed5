"""pROC's plot of a curve."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from ...base._arguments import flag, number, numeric_vector
from ...base._call import check_keywords
from ...base._errors import ArgumentError
from ...graphics._style import Graphics, Style, axes_for, colour, line_type, plain, symbol
from ._area import AREA_KEYWORDS
from ._coords import coords
from ._intervals import with_area
from ._results import Roc
from ._subjects import picked

if TYPE_CHECKING:
    from matplotlib.axes import Axes

#: pROC's own arguments. Where None, the default depends on the curve or on another argument.
_DEFAULTS: dict[str, Any] = {
    **dict.fromkeys(("legacy_axes", "print_auc", "print_thres", "grid"), False),
    **dict.fromkeys(("auc_polygon", "max_auc_polygon"), False),
    **dict.fromkeys(("identity", "ci", "grid_v", "grid_h", "print_thres_pattern")),
    **dict.fromkeys(("print_auc_pattern", "print_auc_x", "print_auc_y", "print_auc_col")),
    **dict.fromkeys(("identity_lty", "identity_lwd", "grid_lwd"), 1),
    **dict.fromkeys(("print_auc_cex", "print_thres_cex"), 1),
    "reuse_auc": True,
    "identity_col": "darkgrey",
    "print_auc_adj": (0, 1),
    "print_thres_adj": (-0.05, 1.25),
    "print_thres_pch": 20,
    "print_thres_col": "black",
    "print_thres_pattern_cex": None,
    "print_thres_best_method": "youden",
    "print_thres_best_weights": (1, 0.5),
    "grid_lty": 3,
    "grid_col": "#DDDDDD",
    "auc_polygon_col": "gainsboro",
    "auc_polygon_border": None,
    "max_auc_polygon_col": "#EEEEEE",
    "max_auc_polygon_border": None,
}
_POINTS_PER_CEX = 10


def plot_curve(curve: Roc, add: bool, ax: Axes | None, given: dict[str, Any]) -> Axes:
    import matplotlib.pyplot as plt

    own = {*_DEFAULTS, *AREA_KEYWORDS}
    prefixed = {name: None for name in given if name.startswith(("print", "auc", "legacy", "max"))}
    check_keywords("plot", prefixed, frozenset({*own, *Graphics.__annotations__}))
    style = Style("plot", {name: value for name, value in given.items() if name not in own})
    options, add, full = _DEFAULTS | picked(given, _DEFAULTS), flag(add, "add"), curve._full
    legacy = flag(options["legacy_axes"], "legacy_axes")
    curve = with_area(curve, options["reuse_auc"], picked(given, AREA_KEYWORDS))
    ax = plt.gca() if add and ax is None else axes_for(ax)
    _shade(ax, curve, options)
    _draw_grid(ax, full, options)
    if (not add) if options["identity"] is None else flag(options["identity"], "identity"):
        ax.plot([full, 0], [0, full], **_line(options, "identity"))
    marks = style.marks(type="l", col="black", lwd=2)
    ax.plot(curve.specificities, curve.sensitivities, **marks)
    if options["print_thres"] is not False:
        _label_thresholds(ax, curve, options)
    if flag(options["print_auc"], "print_auc"):
        _label_area(ax, curve, options, marks["color"])
    if add:
        return ax
    if legacy:
        ax.xaxis.set_major_formatter(lambda value, _: f"{full - value:.{int(full == 1)}f}")
    unit = " (%)" if curve.percent else ""
    across = f"{full:g} - Specificity" if legacy else "Specificity"
    limits = {"xlim": (1.04 * full, -0.04 * full), "ylim": (-0.04 * full, 1.04 * full)}
    style.finish(ax, xlab=across + unit, ylab="Sensitivity" + unit, **limits)
    if "asp" not in given:
        ax.set_aspect(1, adjustable="box")
    return ax


def _line(options: dict[str, Any], part: str) -> dict[str, Any]:
    return {
        "color": colour(options[f"{part}_col"], f"{part}_col"),
        "linestyle": line_type(options[f"{part}_lty"], f"{part}_lty"),
        "linewidth": number(options[f"{part}_lwd"], f"{part}_lwd", minimum=0, maximum=1000),
    }


def _shade(ax: Axes, curve: Roc, options: dict[str, Any]) -> None:
    """The area, over the largest that it could be."""
    assert curve._area is not None
    upper, lower = curve._area.limits or (curve._full, 0.0)
    points = coords(curve, "all")
    assert points is not None
    edge = points[["specificity", "sensitivity"]].to_numpy()
    best = np.array([[lower, curve._full], [upper, curve._full]])
    base = np.array([[upper, 0.0], [lower, 0.0]])
    if curve._area.focus == "sensitivity":
        best, base = best[::-1, ::-1], base[::-1, ::-1]
    for part, outline in (("max_auc_polygon", best), ("auc_polygon", edge)):
        if flag(options[part], part):
            fill, border = (colour(options[f"{part}_{it}"], part) for it in ("col", "border"))
            ax.fill(*np.vstack([outline, base]).T, facecolor=fill, edgecolor=border)


def _draw_grid(ax: Axes, full: float, options: dict[str, Any]) -> None:
    """``grid`` is a switch or a spacing, for both directions or for each."""
    both = list(options["grid"]) if np.iterable(options["grid"]) else [options["grid"]] * 2
    for setting, name, draw in zip(both, ("grid_v", "grid_h"), (ax.axvline, ax.axhline)):
        places = options[name]
        if places is None and setting is not False:
            step = full / 10 if setting is True else number(setting, "grid", minimum=full / 1000)
            places = np.arange(0, full + step / 2, step)
        for place in () if places is None else numeric_vector(places, name):
            draw(place, zorder=1.5, **_line(options, "grid"))


def _filled(pattern: Any, name: str, values: tuple[float, ...]) -> str:
    """As R's ``sprintf``, which leaves spare values out."""
    for count in range(len(values), -1, -1):
        try:
            return plain(str(pattern) % values[:count])
        except (TypeError, ValueError):
            continue
    raise ArgumentError(f"'{name}' must be a pattern for at most {len(values)} numbers")


def _write(ax: Axes, x: float, y: float, text: str, adj: Any, cex: Any, tint: Any) -> None:
    across, up = numeric_vector(adj, "adj", length=2)
    ax.text(
        x,
        y,
        text,
        color=tint,
        fontsize=_POINTS_PER_CEX * number(cex, "cex", above=0, maximum=100),
        ha=("left", "center", "right")[int(np.clip(round(2 * across), 0, 2))],
        va=("bottom", "center", "top")[int(np.clip(round(2 * up), 0, 2))],
    )


def _label_thresholds(ax: Axes, curve: Roc, options: dict[str, Any]) -> None:
    which = options["print_thres"]
    if isinstance(which, str) and which == "no":
        return
    points = coords(
        curve,
        "best" if which is True else which,
        best_method=options["print_thres_best_method"],
        best_weights=options["print_thres_best_weights"],
    )
    usual = "%.1f (%.1f%%, %.1f%%)" if curve.percent else "%.3f (%.3f, %.3f)"
    tint = colour(options["print_thres_col"], "print_thres_col")
    size = options["print_thres_pattern_cex"] or options["print_thres_cex"]
    for point in () if points is None else points.itertuples(index=False):
        ax.plot(*point[1:], color=tint, **symbol(options["print_thres_pch"], "print_thres_pch"))
        text = _filled(options["print_thres_pattern"] or usual, "print_thres_pattern", (*point,))
        _write(ax, point[1], point[2], text, options["print_thres_adj"], size, tint)


def _label_area(ax: Axes, curve: Roc, options: dict[str, Any], tint: Any) -> None:
    area = curve._area
    assert area is not None
    figure = "%.1f%%" if curve.percent else "%.3f"
    values: tuple[float, ...] = (area.value,)
    kind = "" if area.limits is None else "Corrected partial " if area.correct else "Partial "
    usual = f"{kind}AUC: {figure}"
    if curve.ci is not None and options["ci"] is not False:
        usual, values = f"{usual} ({figure}\N{EN DASH}{figure})", (*values, *curve.ci[::2])
    x, y = (
        area.full / 2 if options[name] is None else number(options[name], name)
        for name in ("print_auc_x", "print_auc_y")
    )
    if options["print_auc_col"] is not None:
        tint = colour(options["print_auc_col"], "print_auc_col")
    text = _filled(options["print_auc_pattern"] or usual, "print_auc_pattern", values)
    _write(ax, x, y, text, options["print_auc_adj"], options["print_auc_cex"], tint)
