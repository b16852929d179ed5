"""A measure over the tuning grid."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from ...base._errors import ArgumentError
from ...graphics._style import Style, axes_for, plain
from ._grids import formatted
from .methods import METHODS

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from ._result import Train

_RESAMPLING = {
    "boot": "(Bootstrap)",
    "boot632": "(Bootstrap 632 Rule)",
    "cv": "(Cross-Validation)",
    "repeatedcv": "(Repeated Cross-Validation)",
    "lgocv": "(Repeated Train/Test Splits)",
    "loocv": "Leave-One-Out Cross-Validation",
    "oob": "Out of Bag Resampling",
    "timeslice": "Rolling Forecasting Origin Resampling",
}


def plot_results(fit: Train, kind: str, metric: str, style: Style, ax: Axes | None) -> Axes:
    results, labels = fit.results, METHODS[fit.method].parameters
    counts = {name: results[name].nunique() for name in fit.bestTune if name in labels}
    varied = sorted((name for name in counts if counts[name] > 1), key=lambda name: -counts[name])
    if not varied:
        raise ArgumentError("There are no tuning parameters with more than 1 value.")
    if metric not in results or metric in labels:
        raise ArgumentError(f"'metric' must be one of {', '.join(fit.perfNames)}, not {metric!r}")
    if kind == "level" and len(varied) != 2:
        raise ArgumentError(f"a level plot needs two parameters that vary, not {len(varied)}")
    across, *others = varied
    measure = f"{metric} {_RESAMPLING.get(fit.control.method.lower(), '')}".strip()
    ax = axes_for(ax)
    if kind == "level":
        _heat_map(ax, results.pivot(index=others[0], columns=across, values=metric), measure)
        return style.finish(ax, xlab=labels[across], ylab=labels[others[0]])
    groups: Any = results.groupby(others) if others else [((), results)]
    for series, (settings, rows) in enumerate(groups):
        line = rows.sort_values(across)
        name = ", ".join(formatted([value], 4)[0] for value in settings)
        marks = style.marks(series, type="o" if kind == "scatter" else "l", col=f"C{series}")
        ax.plot(line[across].astype(float), line[metric], label=name, **marks)
    if others:
        ax.legend(title=", ".join(labels[name] for name in others))
    return style.finish(ax, xlab=labels[across], ylab=measure)


def _heat_map(ax: Axes, table: Any, measure: str) -> None:
    image = ax.imshow(table.to_numpy(), origin="lower", aspect="auto")
    ax.set_xticks(np.arange(table.shape[1]), formatted(table.columns, 4))
    ax.set_yticks(np.arange(table.shape[0]), formatted(table.index, 4))
    ax.figure.colorbar(image, ax=ax, label=plain(measure))
