"""caret's ``resamples``: several models' measures, resample by resample (Hothorn et al. 2005)."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ...base._arguments import match_option, number
from ...base._call import Printed, r_function
from ...base._collation import sorted_labels
from ...base._errors import ArgumentError, warn
from ...base._storage import result
from ...base._sums import r_mean
from ...base._types import Floats
from ...base.text import as_nan, print_matrix
from ...conversion import RList
from ...graphics._style import Style, axes_for, plain
from ..splits import numbered
from ._result import Train, as_train
from ._tables import is_at, numbered_frame

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_STATISTICS = ("Min.", "1st Qu.", "Median", "Mean", "3rd Qu.", "Max.", "NA's")
_TIMES = {"Everything": "everything", "FinalModel": "final", "Prediction": "prediction"}
_TIMED = ("everything", "final model fit", "prediction")

Metrics = str | Sequence[str] | None


@result
class Resamples(Printed):
    """What `resamples` returns. ``values`` has a column ``model~metric`` for each pair."""

    values: pd.DataFrame
    models: list[str]
    metrics: list[str]
    timings: pd.DataFrame
    methods: pd.Series

    def summary(self, metric: Metrics = None) -> ResamplesSummary:
        """caret's ``summary.resamples``: each model's quartiles and mean.

        Parameters
        ----------
        metric
            The measures; by default all.

        Returns
        -------
        ResamplesSummary
        """
        metrics = self._chosen(metric)
        statistics = RList(
            (name, pd.DataFrame(map(_statistics, self._of(name)), self.models, list(_STATISTICS)))
            for name in metrics
        )
        values = self.values.drop(columns="Resample")
        return ResamplesSummary(values, statistics, self.models, metrics, self.methods)

    def plot(
        self,
        kind: str = "bwplot",
        metric: Metrics = None,
        conf_level: float = 0.95,
        *,
        ax: Axes | None = None,
        **graphics: Any,
    ) -> Axes:
        """caret's ``bwplot`` and ``dotplot``: the models in a column, in a panel for each measure.

        Parameters
        ----------
        kind
            "bwplot" for boxes, or "dotplot" for means with their confidence intervals.
        metric
            The measures; by default all or, with ``ax``, the first.
        conf_level
            The level of a dot plot's intervals, from Student's t.
        ax
            The Matplotlib axes to draw one measure on.
        **graphics
            R's graphical arguments, such as ``main`` and ``xlim``.

        Returns
        -------
        matplotlib.axes.Axes
            The first panel; its ``figure`` has them all.
        """
        kind, style = match_option(kind, ("bwplot", "dotplot"), "kind"), Style("plot", graphics)
        level, metrics = number(conf_level, "conf_level", above=0, maximum=1), self._chosen(metric)
        if ax is not None and metric is not None and len(metrics) > 1:
            raise ArgumentError("'ax' holds one measure; give one 'metric'")
        panels = [ax] if ax else np.ravel(axes_for(None, ncols=len(metrics), sharey=True))  # type: ignore[call-overload]
        centres = [_statistics(x)[2 if kind == "bwplot" else 3] for x in self._of(metrics[0])]
        order, heights = np.argsort(centres, kind="stable"), np.arange(len(self.models))
        for panel, name in zip(panels, metrics):
            samples = [values[~np.isnan(values)] for values in self._of(name)[order]]
            (_draw_boxes if kind == "bwplot" else _draw_means)(panel, samples, level, style)
            panel.set_yticks(heights, [plain(self.models[place]) for place in order])
            style.finish(panel, xlab=name)
        return panels[0]

    def __str__(self) -> str:
        timed = [name for name, known in zip(_TIMED, self.timings.notna().any()) if known]
        text = _heading("resamples.default(x = models)", self.models, len(self.values))
        text += f"Performance metrics: {', '.join(self.metrics)} "
        return f"{text}\nTime estimates for: {', '.join(timed)} " if timed else text

    def _of(self, metric: str) -> Floats:
        """A row for each model."""
        return self.values[[f"{model}~{metric}" for model in self.models]].to_numpy(float).T

    def _chosen(self, metric: Metrics) -> list[str]:
        names = self.metrics if metric is None else [metric] if isinstance(metric, str) else metric
        if not len(names) or not set(names) <= set(self.metrics):
            raise ArgumentError(f"'metric' must be among {', '.join(self.metrics)}, not {metric!r}")
        return list(names)


@result
class ResamplesSummary(Printed):
    """What ``summary`` makes of `Resamples`. ``statistics`` has a table for each measure."""

    values: pd.DataFrame
    statistics: dict[str, pd.DataFrame]
    models: list[str]
    metrics: list[str]
    methods: pd.Series

    @property
    def call(self) -> str:
        """As the printed text shows it."""
        return "summary.resamples(object = resamples)"

    def __str__(self) -> str:
        text = _heading(self.call, self.models, len(self.values))
        for name, table in self.statistics.items():
            cells = table.to_numpy(copy=True)
            cells[:, 3] = as_nan(cells[:, 3])
            text += f"\n{name} \n{print_matrix(cells, self.models, _STATISTICS)}"
        return text


def _heading(call: str, models: list[str], count: int) -> str:
    return f"\nCall:\n{call}\n\nModels: {', '.join(models)} \nNumber of resamples: {count} \n"


def _statistics(values: Floats) -> list[float]:
    known = values[~np.isnan(values)]
    if not len(known):
        return [*[np.nan] * 6, len(values)]
    ordered, places = np.sort(known), np.linspace(0, 1, 5) * (len(known) - 1)
    below, above, share = (
        ordered[places.astype(int)],
        ordered[np.ceil(places).astype(int)],
        places % 1,
    )
    quartiles = np.where(below == above, below, (1 - share) * below + share * above)
    return [*quartiles[:3], r_mean(known), *quartiles[3:], float(len(values) - len(known))]


def _draw_boxes(ax: Axes, samples: list[Floats], level: float, style: Style) -> None:
    from matplotlib.cbook import boxplot_stats

    colour = style.pick("col", 0, "C0")
    for height, box in enumerate(boxplot_stats(samples)):
        ax.hlines(height, box["whislo"], box["whishi"], color=colour, linestyle="--", zorder=1)
        ax.barh(height, box["q3"] - box["q1"], 0.5, box["q1"], color="white", edgecolor=colour)
        ax.plot(box["med"], height, "o", color="black")
        ax.plot(box["fliers"], [height] * len(box["fliers"]), "o", color=colour, fillstyle="none")
    ax.use_sticky_edges = False


def _draw_means(ax: Axes, samples: list[Floats], level: float, style: Style) -> None:
    from scipy.special import stdtrit

    each = [pd.Series(values) for values in samples]
    margins = [stdtrit(len(values) - 1, (1 + level) / 2) * values.sem() for values in each]
    means, colour = [values.mean() for values in each], style.pick("col", 0, "C0")
    ax.errorbar(means, range(len(each)), xerr=margins, fmt="o", color=colour, capsize=3)


@r_function("caret::resamples")
def resamples(
    x: Mapping[str, Train] | Sequence[Train], modelNames: Sequence[str] | None = None
) -> Resamples:
    """caret's ``resamples``: collect the chosen models' measures in each resample.

    Train each model after the same ``set_seed``, or with the same ``index``, to pair the values.

    Parameters
    ----------
    x
        Two or more results of `train`, as a dict by name or as a list.
    modelNames
        Their names; by default the dict's keys, or Model1, Model2 and so on.

    Returns
    -------
    Resamples
    """
    if not isinstance(x, Mapping | list | tuple) or len(x) < 2:
        raise ArgumentError("at least two train objects are needed, in a dict or list")
    fits = list(map(as_train, x.values() if isinstance(x, Mapping) else x))
    own = list(map(str, x)) if isinstance(x, Mapping) else numbered("Model", len(fits))
    names = own if modelNames is None else list(map(str, modelNames))
    if len(set(names)) != len(fits) or len(names) != len(fits):
        raise ArgumentError(f"'modelNames' must hold {len(fits)} different names")
    tables = [_chosen_measures(fit, name) for fit, name in zip(fits, names)]
    if len({len(fit.control.index or ()) for fit in fits}) > 1:
        raise ArgumentError("There are different numbers of resamples in each model")
    every = sorted_labels(list({metric for table in tables for metric in table}))
    metrics = [metric for metric in every if all(metric in table for table in tables)]
    if partial := [metric for metric in every if metric not in metrics]:
        warn(f"Some performance measures were not computed for each model: {', '.join(partial)}")
    shared = sorted_labels(list(set.intersection(*(set(table.index) for table in tables))))
    if not shared or not metrics:
        raise ArgumentError(f"the models have no {'measure' if shared else 'resample'} in common")
    values = {
        f"{name}~{metric}": table[metric].loc[shared].to_numpy()
        for name, table in zip(names, tables)
        for metric in metrics
    }
    timings = {title: [fit.times.get(key) for fit in fits] for title, key in _TIMES.items()}
    return Resamples(
        numbered_frame({"Resample": shared, **values}),
        names,
        metrics,
        pd.DataFrame(timings, own, dtype=float),
        pd.Series([fit.method for fit in fits], own),
    )


def _chosen_measures(fit: Train, name: str) -> pd.DataFrame:
    if fit.resample is None:
        raise ArgumentError(
            f"'{name}' has no measures by resample, as after LOOCV, oob or returnResamp='none'"
        )
    if fit.control.returnResamp == "all":
        warn(f"'{name}' did not have returnResamp='final'; the optimal tuning parameters are used")
    return fit.resample[is_at(fit.resample, fit.bestTune)].set_index("Resample")[fit.perfNames]


def bwplot(x: Resamples, metric: Metrics = None, **arguments: Any) -> Axes:
    """caret's ``bwplot`` of `resamples`: a box for each model.

    Parameters
    ----------
    x
        What `resamples` returned.
    metric, **arguments
        As for `Resamples.plot`.

    Returns
    -------
    matplotlib.axes.Axes
    """
    return _as_resamples(x).plot("bwplot", metric, **arguments)


def dotplot(x: Resamples, metric: Metrics = None, **arguments: Any) -> Axes:
    """caret's ``dotplot`` of `resamples`: each model's mean, with a confidence interval.

    Parameters
    ----------
    x
        What `resamples` returned.
    metric, **arguments
        As for `Resamples.plot`.

    Returns
    -------
    matplotlib.axes.Axes
    """
    return _as_resamples(x).plot("dotplot", metric, **arguments)


def _as_resamples(x: Any) -> Resamples:
    if not isinstance(x, Resamples):
        raise ArgumentError(f"'x' must come from resamples(), not be {type(x).__name__}")
    return x
