"""caret's ``varImp``, and its result."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ...base._arguments import flag, whole_number
from ...base._call import Printed, r_function
from ...base._distributions import runif
from ...base._errors import ArgumentError
from ...base._storage import result
from ...base.text import as_nan, print_data_frame
from ...declarations import learner_of_model
from ...graphics._style import Style, axes_for, plain
from ._cases import OUTCOME
from ._importance_filters import filter_importance
from ._importance_models import BY_LEARNER
from ._result import Train
from .methods import METHODS

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_USUALLY_SHOWN = 20


@result
class VariableImportance(Printed):
    """What `varImp` makes of a `Train`. ``model`` says how ``importance`` was measured.

    As in R, its text breaks ties at random, so printing one that has ties moves the stream.
    """

    importance: pd.DataFrame
    model: str

    def print(self, top: int | None = None, digits: int = 4) -> None:
        """caret's ``print.varImp.train`` with its options; ``print(x)`` takes the defaults.

        Parameters
        ----------
        top
            How many variables to show; by default up to 20.
        digits
            The number of significant digits.
        """
        print(
            self._text(
                self._count(top, _USUALLY_SHOWN),
                whole_number(digits, "digits", minimum=1, maximum=22),
            )
        )

    def __str__(self) -> str:
        return self._text(self._count(None, _USUALLY_SHOWN), 4)

    def plot(self, top: int | None = None, *, ax: Axes | None = None, **graphics: Any) -> Axes:
        """caret's ``plot.varImp.train``: a needle for each variable, the most important on top.

        Parameters
        ----------
        top
            How many variables to show; by default all.
        ax
            The Matplotlib axes to draw on.
        **graphics
            R's graphical arguments, such as ``main`` and ``col``.

        Returns
        -------
        matplotlib.axes.Axes
        """
        style, count = Style("plot", graphics), self._count(top, len(self.importance))
        table, ax = self._leaders(count).iloc[::-1], axes_for(ax)
        width = table.shape[1]
        for series, (name, values) in enumerate(table.items()):
            heights = np.arange(count) + 0.7 * (series - (width - 1) / 2) / width
            marks = style.marks(series, col=f"C{series}", pch=16)
            (dots,) = ax.plot(values.to_numpy(), heights, label=plain(name), **marks)
            ax.hlines(heights, 0, values.to_numpy(), color=dots.get_color(), linewidth=1)
        ax.set_yticks(np.arange(count), list(map(plain, table.index)))
        if width > 1:
            ax.legend()
        return style.finish(ax, xlab="Importance", ylab="")

    def _count(self, top: int | None, usual: int) -> int:
        return min(
            len(self.importance), usual if top is None else whole_number(top, "top", minimum=1)
        )

    def _leaders(self, count: int) -> pd.DataFrame:
        ranks = (-self.importance.max(axis=1).fillna(-np.inf)).rank().to_numpy(copy=True)
        values, counts = np.unique(ranks, return_counts=True)
        for rank, ties in zip(values[counts > 1], counts[counts > 1]):
            ranks[ranks == rank] += runif(ties, 0.001, 0.999)
        table = self.importance.take(np.argsort(ranks, kind="stable")[:count])
        return table.iloc[:, :1].set_axis(["Importance"], axis=1) if table.shape[1] == 2 else table

    def _text(self, count: int, digits: int) -> str:
        text, (total, width) = f"{self.model} variable importance\n\n", self.importance.shape
        if width > 2:
            text += "  variables are sorted by maximum importance across the classes\n"
        if count < total:
            text += f"  only {count} most important variables shown (out of {total})\n\n"
        table = self._leaders(count)
        if table.isna().all(axis=None):  # equal values were scaled by 0 / 0
            table = pd.DataFrame(as_nan(table.to_numpy()), table.index, table.columns)
        return (text + print_data_frame(table, digits=digits)).removesuffix("\n")


@r_function("caret::varImp")
def varImp(
    object: Any, useModel: bool = True, nonpara: bool = True, scale: bool = True, **arguments: Any
) -> VariableImportance | pd.DataFrame:
    """caret's ``varImp``: how much each predictor matters.

    Parameters
    ----------
    object
        What `train` returned; or a randomForest, rpart, bagging, gbm, nnet, multinom, glm or lm.
    useModel
        Whether to use the model's own measure, if it has one. Otherwise each predictor is judged
        alone: by its area under the ROC curve for classes, and by a curve's R squared for numbers.
    nonpara
        For numbers, whether that curve is a loess; if not, the measure is a line's t value.
    scale
        Whether to stretch the values from 0 to 100.
    **arguments
        ``type`` and ``class_`` for a forest, ``surrogates`` and ``competes`` for a tree, and
        ``numTrees`` for gbm.

    Returns
    -------
    VariableImportance or pandas.DataFrame
        For a model that does not come from `train`, the table alone, not stretched.
    """
    if not isinstance(object, Train):
        learner = learner_of_model(object)
        if learner is None or learner.name not in BY_LEARNER:
            raise ArgumentError(f"varImp does not apply to {type(object).__name__}")
        if learner.name == "randomForest":
            arguments["scale"] = scale
        return BY_LEARNER[learner.name](object, **arguments)
    method = METHODS[object.method]
    if flag(useModel, "useModel") and method.has_own_importance:
        table, name = BY_LEARNER[method.learner_name](object.finalModel, **arguments), method.name
        if method.name == "nnet" and len(table) == len(object._model_inputs):
            table.index = list(object._model_inputs)
    elif arguments:
        raise TypeError(f"varImp() has no argument '{next(iter(arguments))}' for this model")
    elif (data := object.trainingData) is None:
        raise ArgumentError("this measure needs the data: train with returnData=True")
    else:
        table, name = filter_importance(
            data.drop(columns=OUTCOME), data[OUTCOME], flag(nonpara, "nonpara")
        )
    if flag(scale, "scale"):
        table = table - table.min(axis=None)
        table = table / table.max(axis=None) * 100
    return VariableImportance(table, name)
