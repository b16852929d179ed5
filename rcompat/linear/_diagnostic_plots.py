"""The six diagnostic plots of an lm or glm."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ..base._arguments import flag, number, numeric_vector, whole_number
from ..base._call import r_name
from ..base._columns import Factor
from ..base._errors import ArgumentError, DataError, warn
from ..base._labels import label
from ..base._types import Floats
from ..graphics._style import PALETTE, Style, axes_for, plain
from ._least_squares import linear_predictor
from ._lowess import lowess

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from ._model import LinearModel

_CAPTIONS = (
    "Residuals vs Fitted",
    "Q-Q Residuals",
    "Scale-Location",
    "Cook's distance",
    "Residuals vs Leverage",
    "Cook's dist vs Leverage h/(1 - h)",
)
_GUIDE: dict[str, Any] = {"color": "grey", "linestyle": ":", "linewidth": 1}
_CONTOUR: dict[str, Any] = {"color": PALETTE[7], "linestyle": "--", "linewidth": 1}
_LONGEST_CALL = 75
_PANEL_INCHES = 4.5, 3.8


class Options(NamedTuple):
    """The arguments of `LinearModel.plot` that have these names."""

    id_n: int | None
    labels_id: Sequence[Any] | None
    cex_id: float
    qqline: bool
    cook_levels: Any
    add_smooth: bool
    iter_smooth: int | None


def plot_diagnostics(
    fit: LinearModel,
    which: Any,
    caption: Sequence[str] | str | None,
    sub_caption: str | None,
    options: Options,
    ax: Any,
    graphics: Mapping[str, Any],
) -> Any:
    asked = numeric_vector(which, "which")
    if not len(asked) or not np.isin(asked, range(1, 7)).all():
        raise ArgumentError("'which' must be in 1:6")
    numbers = np.unique(asked).astype(int).tolist()
    panels = _Panels(fit, options, Style("plot", {**graphics, "main": None}))
    if 5 in numbers and panels.has_constant_leverage and not panels.factors:
        warn("the leverages are all equal and there are no factor predictors; no plot no. 5")
    if set(numbers) - {1, 4} and (full := np.flatnonzero(panels.found.hat >= 1) + 1).size:
        warn(f"not plotting observations with leverage one: {', '.join(map(str, full))}")
    captions = [caption] if isinstance(caption, str) else _CAPTIONS if caption is None else caption
    axes = _axes(ax, len(numbers), _call_line(fit) if sub_caption is None else sub_caption)
    drawers = panels.fitted, panels.normal, panels.spread, panels.cook, panels.leverage, panels.both
    for chosen, panel in zip(numbers, axes):
        title = captions[chosen - 1] if chosen <= len(captions) else ""
        if chosen == 5 and caption is None and panels.has_constant_leverage:
            title = "Constant Leverage: Residuals vs Factor Levels"
        panel.set_title(plain("\n".join(filter(None, (graphics.get("main"), title)))))
        drawers[chosen - 1](panel)
    return axes[0] if len(axes) == 1 else np.array(axes, dtype=object)


def _call_line(fit: LinearModel) -> str:
    text = "" if None in (fit.call, fit.formula) else f"{r_name(fit.call.function)}({fit.formula})"  # type: ignore[union-attr]
    return text if len(text) <= _LONGEST_CALL else f"{text[:_LONGEST_CALL]} ..."


def _axes(given: Any, count: int, footer: str) -> list[Axes]:
    import matplotlib.pyplot as plt

    if given is not None:
        axes = [axes_for(each) for each in np.ravel(np.array(given, dtype=object))]
        if len(axes) < count:
            raise ArgumentError(f"'ax' must hold an Axes for each of the {count} plots in 'which'")
        return axes[:count]
    columns = count if count <= 3 else math.ceil(count / 2)
    rows = math.ceil(count / columns)
    size = _PANEL_INCHES[0] * columns, _PANEL_INCHES[1] * rows
    figure = plt.figure(figsize=size, layout="constrained")
    figure.supxlabel(plain(footer), fontsize="medium")
    return [figure.add_subplot(rows, columns, place + 1) for place in range(count)]


class _Panels:
    """Each public method draws one plot, of the rows that have weight."""

    def __init__(self, fit: LinearModel, options: Options, style: Style) -> None:
        self.found = found = fit._scaled_influence
        self._style, self._is_glm = style, fit._is_generalised
        offset = np.zeros(len(found.used)) if fit._offset is None else fit._offset
        self._predicted = linear_predictor(fit._columns, fit._estimates, offset)[found.used]
        self._residuals = found.pearson if self._is_glm else fit.residuals.to_numpy()[found.used]  # type: ignore[attr-defined]
        self._standardised, self._cook = found.standardised(found.pearson), found.cooks_distances()
        if not np.isfinite(self._standardised).any():
            raise DataError("a fit without residual variation has no diagnostic plots")
        self._x_name = "Predicted values" if self._is_glm else "Fitted values"
        self._y_name = "Std. Pearson resid." if self._is_glm else "Standardized residuals"
        self.has_constant_leverage = bool(np.ptp(found.hat) <= 1e-10 * found.hat.mean())
        variables = fit._source.variables[1] if fit._source and fit._source.variables else {}
        self.factors = {
            name: value[np.flatnonzero(found.used)]
            for name, value in variables.items()
            if isinstance(value, Factor) and value.levels.kind != "logical"
        }
        self._check(options, fit)

    def _check(self, options: Options, fit: LinearModel) -> None:
        used, passes = self.found.used, options.iter_smooth
        names = fit._rows.index if options.labels_id is None else options.labels_id
        if isinstance(names, str) or not hasattr(names, "__len__") or len(names) != len(used):
            raise ArgumentError(f"'labels_id' must have a label for each of the {len(used)} rows")
        self._names = np.fromiter(names, object, len(used))[used]
        self._count = whole_number(options.id_n or 0, "id_n", maximum=int(used.sum()))
        self._text_size = 10 * number(options.cex_id, "cex_id", above=0, maximum=100)
        self._has_line = flag(options.qqline, "qqline")
        self._smooths = flag(options.add_smooth, "add_smooth")
        usual = 0 if self._is_glm else 3
        self._passes = whole_number(usual if passes is None else passes, "iter_smooth", maximum=100)
        levels = () if options.cook_levels is None else options.cook_levels
        self._levels = np.empty(0)
        if np.size(levels):
            self._levels = numeric_vector(levels, "cook_levels", minimum=0)

    def fitted(self, ax: Axes) -> None:
        self._scatter(ax, self._predicted, self._residuals, np.abs(self._residuals))
        ax.axhline(0, **_GUIDE)
        y_name = "Pearson Residuals" if self._is_glm else "Residuals"
        self._style.finish(ax, xlab=self._x_name, ylab=y_name)

    def normal(self, ax: Axes) -> None:
        """A glm's absolute deviance residuals are held against the half-normal distribution."""
        from scipy.special import ndtri

        values = self.found.standardised(self.found.residuals)
        values = np.abs(values) if self._is_glm else values
        known = np.flatnonzero(np.isfinite(values))
        n = len(known)
        trim = 3 / 8 if n <= 10 else 1 / 2
        chances = np.append((np.arange(1, n + 1) - trim) / (n + 1 - 2 * trim), [0.25, 0.75])
        quantiles = ndtri((chances + 1) / 2 if self._is_glm else chances)
        expected = np.full(len(values), np.nan)
        expected[known[np.argsort(values[known], kind="stable")]] = quantiles[:n]
        self._scatter(ax, expected, values, np.abs(values), smooths=False)
        if self._has_line:
            ax.axline(*zip(quantiles[n:], np.quantile(values[known], [0.25, 0.75])), **_GUIDE)
        y_name = "|Std. Deviance resid.|" if self._is_glm else self._y_name
        self._style.finish(ax, xlab="Theoretical Quantiles", ylab=y_name)

    def spread(self, ax: Axes) -> None:
        roots = np.sqrt(np.abs(self._standardised))
        self._scatter(ax, self._predicted, roots, roots)
        ax.set_ylim(bottom=0)
        self._style.finish(ax, xlab=self._x_name, ylab=f"√|{self._y_name}|")

    def cook(self, ax: Axes) -> None:
        rows = np.arange(1.0, len(self._cook) + 1)
        ax.vlines(rows, 0, self._cook, self._style.pick("col", default="black"), linewidth=1)
        self._name_largest(ax, rows, self._cook, self._cook)
        ax.set_ylim(bottom=0)
        self._style.finish(ax, xlab="Obs. number", ylab="Cook's distance")

    def leverage(self, ax: Axes) -> None:
        if self.has_constant_leverage:
            return self._by_level(ax) if self.factors else ax.set_axis_off()
        self._scatter(ax, self._partial_leverages, self._standardised, self._cook)
        ax.axhline(0, **_GUIDE)
        right = min(ax.get_xlim()[1], 0.99)
        ax.set(xlim=(0, ax.get_xlim()[1]), ylim=ax.get_ylim())
        grid = np.linspace(right / 100, right, 101)
        for level in self._levels:
            heights = np.sqrt(level * self.found.rank * (1 - grid) / grid)
            for sign in (1, -1):
                ax.plot(grid, sign * heights, label="Cook's distance", **_CONTOUR)
                self._write(ax, label(level), right, sign * heights[-1], False, color=PALETTE[7])
        if len(self._levels):
            ax.legend(handles=ax.lines[-1:], loc="lower left", frameon=False, fontsize="small")
        self._style.finish(ax, xlab="Leverage", ylab=self._y_name)
        return None

    def both(self, ax: Axes) -> None:
        """Rays from the origin are contours of the absolute standardised residual."""
        from matplotlib.ticker import MaxNLocator

        hat = self._partial_leverages
        self._scatter(ax, hat / (1 - hat), self._cook, self._cook)
        right, top = ax.get_xlim()[1], ax.get_ylim()[1]
        round_values = MaxNLocator(5, steps=[1, 2, 5, 10]).tick_values
        ticks = [h for h in round_values(0, np.nanmax(hat)) if h < 1]
        ax.set_xticks([h / (1 - h) for h in ticks], [f"{h:g}" for h in ticks])
        for size in round_values(0, np.nanmax(np.abs(self._standardised)))[1:]:
            slope = size**2 / max(self.found.rank, 1)
            end = min(right, top / slope)
            ax.plot([0, end], [0, slope * end], **_CONTOUR)
            self._write(ax, f"{size:g}", 0.96 * end, 0.96 * slope * end, False)
        ax.set(xlim=(0, right), ylim=(0, top))
        self._style.finish(ax, xlab="Leverage", ylab="Cook's distance")

    @property
    def _partial_leverages(self) -> Floats:
        return np.where(self.found.hat < 1, self.found.hat, np.nan)

    def _by_level(self, ax: Axes) -> None:
        """The cells of a balanced design, with the first factor varying slowest."""
        factors = list(self.factors.values())
        sizes = [len(factor.levels) for factor in factors]
        cells = np.ravel_multi_index([factor.codes for factor in factors], sizes).astype(float)
        self._scatter(ax, cells, self._standardised, self._cook)
        borders = np.linspace(0, math.prod(sizes), sizes[0] + 1) - 0.5
        for border in borders:
            ax.axvline(border, **_GUIDE)
        ax.axhline(0, **_GUIDE)
        ax.set_xticks((borders[1:] + borders[:-1]) / 2, map(plain, factors[0].levels.labels))
        x_name = f"Factor Level Combinations: {next(iter(self.factors))}"
        self._style.finish(ax, xlab=x_name, ylab=self._y_name)

    def _scatter(self, ax: Axes, x: Floats, y: Floats, sizes: Floats, smooths: bool = True) -> None:
        kinds: dict[str, tuple[dict[str, Any], list[int]]] = {}
        is_plain = not any(name in self._style for name in ("col", "bg", "pch", "cex"))
        for row in range(1 if is_plain else len(x)):  # as in R, these are recycled over the rows
            marks = self._style.marks(row, col="black")
            kinds.setdefault(repr(marks), (marks, []))[1].append(row)
        for marks, rows in kinds.values():
            chosen = slice(None) if is_plain else rows
            ax.plot(x[chosen], y[chosen], **marks)
        if smooths and self._smooths:
            known = np.isfinite(x) & np.isfinite(y)
            ax.plot(*lowess(x[known], y[known], self._passes), color=PALETTE[1], linewidth=1)
        self._name_largest(ax, x, y, sizes)

    def _name_largest(self, ax: Axes, x: Floats, y: Floats, sizes: Floats) -> None:
        middle = (np.nanmin(x) + np.nanmax(x)) / 2
        for row in np.argsort(-sizes, kind="stable")[: self._count]:
            if np.isfinite(sizes[row]):
                self._write(ax, self._names[row], x[row], y[row], x[row] <= middle)

    def _write(self, ax: Axes, text: Any, x: float, y: float, to_right: bool, **how: Any) -> None:
        side, shift = ("left", 5) if to_right else ("right", -5)
        place: dict[str, Any] = {"textcoords": "offset points", "ha": side, "va": "center"}
        ax.annotate(plain(text), (x, y), (shift, 0), fontsize=self._text_size, **place, **how)
