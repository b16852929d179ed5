"""Relative influence as bars, and the errors against the number of trees."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from ...base._types import Floats
from ...graphics._style import Style, axes_for
from ._model import ERROR_NAMES, GBMModel


def plot_influence(influence: pd.Series, style: Style, ax: Axes | None) -> None:
    ax = axes_for(ax)
    places = np.arange(len(influence))[::-1]
    ax.barh(places, influence.to_numpy(), color=[style.pick("col", bar, "C0") for bar in places])
    ax.set_yticks(places, influence.index, parse_math=False)
    style.finish(ax, xlab="Relative influence")


def plot_errors(model: GBMModel, best: int, with_cv: bool, ax: Axes | None) -> Axes:
    ax = axes_for(ax)
    _curve(ax, model.train_error, "black", "training")
    if model.train_fraction < 1:
        _curve(ax, model.valid_error, "red", "test")
    if with_cv and model.cv_error is not None:
        _curve(ax, model.cv_error, "green", "cross-validation")
    _finish(ax, best, ERROR_NAMES[model._loss])
    return ax


def plot_improvements(model: GBMModel, best: int, smoothed: Floats, overlaid: Axes | None) -> None:
    error_name = ERROR_NAMES[model._loss]
    if overlaid is not None:
        twin = overlaid.twinx()
        _curve(twin, smoothed.cumsum(), "blue", "out of bag")
        twin.set_ylabel(f"OOB improvement in {error_name}", color="blue")
    ax = axes_for(None)
    _curve(ax, model.oobag_improve, "black", "out of bag")
    _curve(ax, smoothed, "red", "smoothed")
    ax.axhline(0, color="blue", linewidth=1)
    _finish(ax, best, f"OOB change in {error_name}")


def _curve(ax: Axes, values: Floats, colour: str, label: str) -> None:
    ax.plot(np.arange(1, len(values) + 1), values, color=colour, label=label)


def _finish(ax: Axes, best: int, ylabel: str) -> None:
    ax.axvline(best, color="blue", linestyle="--", label=f"best: {best}")
    ax.set(xlabel="Iteration", ylabel=ylabel)
    ax.legend()
