"""Partial dependence (Friedman 2001): the mean prediction with one variable held at a value."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from ...base import _maths
from ...base._arguments import check_finite, flag, match_option, numeric_vector, whole_number
from ...base._call import r_function
from ...base._columns import Column, Factor
from ...base._errors import DataError
from ...base._labels import label
from ...base._storage import result
from ...base._sums import column_means, r_sum
from ...base._table import Table
from ...base._types import Floats
from ...graphics._style import Style
from ._model import RandomForest, checked_forest
from ._plot import plot_dependence
from ._predictors import table_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_POINTS = 51
_MOST_RUG_VALUES = 10


@result
class PartialDependence:
    """What R's ``partialPlot`` returns: a variable's values or levels, and the mean at each."""

    x: Floats | list[str]
    y: Floats

    def __repr__(self) -> str:
        return f"$x\n{self.x}\n\n$y\n{self.y}"


@r_function("randomForest::partialPlot")
def partialPlot(
    x: RandomForest,
    pred_data: Any,
    x_var: str | int,
    which_class: Any = None,
    w: Any = None,
    plot: bool = True,
    add: bool = False,
    n_pt: int | None = None,
    rug: bool = True,
    xlab: str | None = None,
    ylab: str = "",
    main: str | None = None,
    *,
    ax: Axes | None = None,
    **graphics: Any,
) -> Axes | PartialDependence:
    """R's ``randomForest::partialPlot``. With ``plot=False`` it gives the numbers instead.

    Parameters
    ----------
    x, pred_data
        A forest, and the rows to average over.
    x_var
        A column's name, or its number from 1.
    which_class
        The class, by default the first, whose log share of votes less the mean log share of all is
        averaged.
    w
        The rows' weights.
    plot, add
        Whether to draw, and whether into the current axes.
    n_pt, rug
        The number of points along a numeric variable, and whether to mark its deciles.
    xlab, ylab, main
        The titles.
    ax, **graphics
        Where to draw, and R's graphical arguments.

    Returns
    -------
    Axes or PartialDependence
    """
    fit, table = checked_forest(x), table_of(pred_data, "pred_data")
    if not isinstance(x_var, str):
        x_var = table.names[whole_number(x_var, "x_var", minimum=1, maximum=len(table.names)) - 1]
    style = Style("partialPlot", graphics, xlab=xlab, ylab=ylab, main=main)
    rows, column = len(table), table.column(x_var)
    weights = np.ones(rows) if w is None else numeric_vector(w, "w", length=rows)
    focus = 0
    if fit.classes and which_class is not None:
        focus = fit.classes.index(match_option(label(which_class), fit.classes, "which_class"))

    points: Floats | list[str]
    held: list[Column]
    ticks = None
    if isinstance(column, Factor) and not column.levels.ordered and column.levels.kind != "logical":
        points = list(column.levels.labels)
        held = [Factor(np.array([code], np.int32), column.levels) for code in range(len(points))]
        if x_var in fit._predictors.text:
            held = [_as_trained(fit, x_var, level) for level in held]
    else:
        values = _as_trained(fit, x_var, column)
        check_finite(values, x_var)
        distinct = np.unique(values)
        count = min(len(distinct), _MOST_POINTS) if n_pt is None else n_pt
        count = whole_number(count, "n_pt", minimum=1, maximum=10**6)
        points = np.linspace(distinct[0], distinct[-1], count)
        held = list(points[:, None])
        if flag(rug, "rug"):
            deciles = np.quantile(values, np.arange(1, 10) / 10)
            ticks = deciles if count > _MOST_RUG_VALUES else distinct
    everywhere = np.zeros(rows, np.intp)
    means = np.array(
        [
            _mean_effect(fit, _with_column(table, x_var, value[everywhere]), focus, weights)
            for value in held
        ]
    )

    if flag(add, "add"):
        import matplotlib.pyplot as plt

        return plot_dependence(ax or plt.gca(), points, means, ticks, style)
    if not flag(plot, "plot"):
        return PartialDependence(points, means)
    ax = plot_dependence(ax, points, means, ticks, style)
    return style.finish(ax, xlab=x_var, main=f"Partial Dependence on {x_var}")


def _as_trained(fit: RandomForest, name: str, column: Column) -> Floats:
    """An ordered factor's codes under the training levels, or a logical's 0 and 1."""
    if not isinstance(column, Factor):
        return column
    levels = dict(zip(fit._predictors.names, fit._predictors.levels)).get(name)
    return (column if levels is None else column.recode(levels, name)).numeric()


def _with_column(table: Table, name: str, column: Column) -> Table:
    def read(position: int) -> Column:
        return column if table.names[position] == name else table.column(table.names[position])

    return Table(table.names, table.index, read)


def _mean_effect(fit: RandomForest, table: Table, focus: int, weights: Floats) -> float:
    if fit.classes is None:
        effects = np.asarray(fit.predict(table))
    else:
        shares = np.asarray(fit.predict(table, type="prob"))
        logs = _maths.log(np.where(shares == 0, np.finfo(float).eps, shares))
        effects = logs[:, focus] - column_means(logs.T)
    known = ~np.isnan(effects)
    if r_sum(weights[known]) == 0:
        raise DataError("no complete row of 'pred_data' has any weight")
    return r_sum(effects[known] * weights[known]) / r_sum(weights[known])
