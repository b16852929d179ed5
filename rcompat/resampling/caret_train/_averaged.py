"""caret's ``avNNet``: the mean of networks that start from different weights (Ripley 1996)."""

from __future__ import annotations

import functools
from typing import Any

import numpy as np
import pandas as pd

from ...base._arguments import flag, match_option, numeric_vector, whole_number
from ...base._call import Model
from ...base._columns import Factor, Levels
from ...base._errors import ArgumentError
from ...base._random import set_seed
from ...base._sample import sample_positions
from ...base._storage import result
from ...base._sums import r_mean, row_sums
from ...base._table import Matrix
from ...base._types import Ints
from ...declarations import ANY_RESPONSE, Learner, predicting, public
from ...formula import DesignSpec, build_frame, design_matrix

_LARGEST_SEED = 100_000


@result
class AvNNet(Model):
    """The final model of ``train(method="avNNet")``: ``model`` lists the networks."""

    model: list[Any]
    repeats: int
    bag: bool
    seeds: Ints
    _design: DesignSpec
    _levels: Levels | None

    @property
    def names(self) -> list[str]:
        return list(self._design.names)

    def predict(self, newdata: Any, type: str = "raw") -> pd.Series | pd.DataFrame:
        """caret's ``predict.avNNet``.

        Parameters
        ----------
        newdata
            The predictors, as the networks saw them. Incomplete rows are dropped.
        type
            "raw" for the mean outputs, "prob" for their shares, or "class".

        Returns
        -------
        pandas.Series or pandas.DataFrame
        """
        type = match_option(type, ("raw", "class", "prob"), "type")
        design = self._design.matrix_for(newdata, "na.omit")
        outputs = [np.asarray(network.predict(design.values)) for network in self.model]
        if self._levels is None:
            return design.rows.series(np.array([r_mean(row) for row in np.hstack(outputs)]))
        scores = functools.reduce(np.add, outputs) / self.repeats
        if type == "class":
            return design.rows.factor(scores.argmax(axis=1), self._levels)
        if type == "prob":
            with np.errstate(invalid="ignore"):
                scores = scores / row_sums(scores)[:, None]
        return design.rows.table(scores, self._levels.labels)

    def __str__(self) -> str:
        bagging = "and Bagging" if self.bag else ""
        title = f"Model Averaged Neural Network with {self.repeats} Repeats {bagging} "
        return f"{title}\n\n{self.model[0]}\n"


def fit_averaged(
    formula: str,
    data: Any,
    weights: Any = None,
    repeats: int = 5,
    bag: bool = False,
    allowParallel: bool = True,
    seeds: Any = None,
    **arguments: Any,
) -> AvNNet:
    """Each network sets the stream's seed. As in caret, a bag's rows do not take their weights."""
    repeats, bag = whole_number(repeats, "repeats", minimum=1), flag(bag, "bag")
    frame = build_frame(formula, data, weights=weights)
    design = design_matrix(
        frame, contrasts=arguments.pop("contrasts", None), intercept_column=False
    )
    y: Any = frame.response
    levels = y.levels if isinstance(y, Factor) else None
    targets = y[:, None] if levels is None else np.eye(len(levels))[y.codes]
    if seeds is None:
        seeds = sample_positions(_LARGEST_SEED, repeats) + 1
    elif len(seeds := numeric_vector(seeds, "seeds").astype(np.int64)) < repeats:
        raise ArgumentError(f"'seeds' must hold a seed for each of the {repeats} repeats")
    networks = []
    for number, seed in enumerate(seeds[:repeats], start=1):
        if arguments.get("trace", True):
            print("\n" * ("trace" in arguments) + f"Fitting Repeat {number} \n")
        set_seed(seed)
        rows = sample_positions(len(frame), replace=True) if bag else slice(None)
        outputs = Matrix(targets[rows], levels.labels if levels else None)
        inputs = Matrix(design.values[rows])
        networks.append(public("nnet")(inputs, outputs, frame.weights, **arguments))
    return AvNNet(networks, repeats, bag, seeds, design.spec, levels)


AVERAGED = Learner(
    name="avNNet",
    result=None,
    responses=ANY_RESPONSE,
    fitter=fit_averaged,
    predict_labels=predicting(type="class"),
    predict_probabilities=predicting(type="prob"),
    predict_numbers=predicting(),
)
