"""The drawing of a classifier's regions."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ...base._arguments import flag, whole_number
from ...base._columns import Factor, as_factor
from ...base._errors import ArgumentError, DataError
from ...base._named import labelled_values
from ...base._table import Table, as_table
from ...base._types import Floats
from ...formula import build_frame, expand_terms
from ...graphics._style import Style, axes_for, colours, plain, symbol
from ._machine import ONE_CLASS

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from ._model import SvmModel

_FINEST_GRID = 2000
_REGION_OPACITY = 0.18


class Look(NamedTuple):
    """The colours of the points and of the regions, the two symbols, and R's other arguments."""

    palette: Any
    shades: Any
    data_symbol: Any
    vector_symbol: Any
    style: Style


def plot_regions(
    fit: SvmModel,
    data: Any,
    formula: str | None,
    fill: bool,
    grid: int,
    slice: Any,
    look: Look,
    ax: Axes | None,
) -> Axes:
    import matplotlib.pyplot as plt
    from matplotlib.colors import ListedColormap
    from matplotlib.patches import Patch

    if fit.terms is None or fit.type > ONE_CLASS:
        raise ArgumentError("plot() needs a classifier that was fitted with a formula")
    table = as_table(data)
    vertical, horizontal = names = _axis_names(fit.terms.used_names, formula, table)
    x, y = np.asarray(table.column(horizontal)), np.asarray(table.column(vertical))
    labels: tuple[str, ...]
    if fit._levels is None:
        labels, codes = ("FALSE", "TRUE"), np.ones(len(table), np.int32)
    else:
        observed = build_frame(fit.terms.formula, table, na_action="na.pass").response_factor()
        labels, codes = fit._levels.labels, observed.recode(fit._levels).codes
    cycle = plt.rcParams["axes.prop_cycle"].by_key()["color"]
    inks = colours(cycle if look.palette is None else look.palette, len(labels), "symbolPalette")
    shades = inks if look.shades is None else colours(look.shades, len(labels), "col")
    markers = _marker(look.data_symbol, "dataSymbol"), _marker(look.vector_symbol, "svSymbol")
    held = _held_values(slice)

    ax = axes_for(ax)
    if flag(fill, "fill"):
        size = whole_number(grid, "grid", minimum=2, maximum=_FINEST_GRID)
        ys, xs = (np.linspace(np.nanmin(values), np.nanmax(values), size) for values in (y, x))
        mesh = dict(zip(names, (axis.ravel() for axis in np.meshgrid(ys, xs, indexing="ij"))))
        regions = _regions(fit, table, mesh, held).reshape(size, size)
        opacity = _REGION_OPACITY if look.shades is None else None
        limits: dict[str, Any] = {"vmin": -0.5, "vmax": len(labels) - 0.5}
        ax.pcolormesh(xs, ys, regions, cmap=ListedColormap(shades), alpha=opacity, **limits)
    supports = np.isin(np.arange(len(table)), _support_positions(fit, table))
    for marker, chosen in zip(markers, (~supports, supports)):
        size = 5 * look.style.pick("cex", default=1.0)
        for code, ink in enumerate(inks):
            shown = chosen & (codes == code)
            ax.plot(x[shown], y[shown], ls="none", color=ink, markersize=size, **marker)
    ax.legend([Patch(color=shade) for shade in shades], list(map(plain, labels)))
    return look.style.finish(ax, xlab=horizontal, ylab=vertical, main="SVM classification plot")


def _marker(value: Any, name: str) -> dict[str, Any]:
    """R draws the letter, which is hollow."""
    return symbol(1 if isinstance(value, str) and value == "o" else value, name)


def _held_values(slice: Any) -> dict[str, Any]:
    if slice is None:
        return {}
    if (labelled := labelled_values(slice)) is None:
        raise ArgumentError("'slice' must be a dict from variables to their values")
    return dict(zip(*labelled))


def _axis_names(predictors: Sequence[str], formula: str | None, table: Table) -> Sequence[str]:
    names = predictors if formula is None else expand_terms(formula, table.names).names
    if len(names) != 2:
        raise ArgumentError("choose two variables with formula='vertical ~ horizontal'")
    for name in names:
        if isinstance(table.column(name), Factor):
            raise DataError(f"'{name}' must be numeric to serve as an axis")
    return names


def _regions(
    fit: SvmModel, table: Table, mesh: dict[str, Floats], held: Mapping[str, Any]
) -> Floats:
    for name in held:
        table.column(name)  # refuses a misspelt name
    count = len(next(iter(mesh.values())))
    others: dict[str, Any] = {}
    for name in set(table.names) - set(mesh) - {fit.terms and fit.terms.response_name}:
        column = table.column(name)
        if name in held:
            others[name] = held[name]
        elif isinstance(column, Factor):
            others[name] = Factor(np.zeros(count, np.int32), column.levels)
        else:
            others[name] = 0.0
    predicted = fit.predict(mesh | others, na_action="na.exclude")
    if fit.type == ONE_CLASS:
        return predicted.to_numpy(np.float64, na_value=np.nan)
    return as_factor(predicted, "predicted").numeric() - 1


def _support_positions(fit: SvmModel, table: Table) -> Any:
    """``index`` counts among the rows that were kept, which may be fewer than were given."""
    given_as_in_fit = len(table) == len(fit._rows.source)
    return fit._rows.kept[fit.index - 1] if given_as_in_fit else fit.index - 1
