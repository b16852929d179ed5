"""Predictions for new rows, and out of bag."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ...base._arguments import flag, match_option, vector_by_name
from ...base._columns import Levels
from ...base._errors import ArgumentError, RDefectWarning, warn
from ...base._random import unsaved_stream
from ...base._storage import result
from ...base._sums import r_sum, row_sums
from ...base._types import Floats
from ._trees import Forest, proximities
from .kernels._votes import draw_winners

if TYPE_CHECKING:
    from ._model import RandomForest


@result
class ForestPrediction:
    """A forest's predictions with the extras that were asked for; the others are None.

    ``individual`` and ``nodes`` have a column for each tree.
    """

    predicted: Any
    individual: Any = None
    proximity: pd.DataFrame | None = None
    nodes: pd.DataFrame | None = None

    def __repr__(self) -> str:
        parts = vars(self).items()
        return "\n\n".join(f"${name}\n{value}" for name, value in parts if value is not None)

    @property
    def aggregate(self) -> Any:
        """R's name for ``predicted`` under ``predict_all``."""
        return self.predicted

    @property
    def pred(self) -> Any:
        """R's name for ``predicted`` without new data."""
        return self.predicted


def forest_of(fit: RandomForest) -> Forest:
    if fit.forest is None:
        raise ArgumentError("the trees were not kept; fit with keep_forest=True")
    return fit.forest


def checked_cutoff(cutoff: Any, levels: Levels) -> Floats:
    values = vector_by_name(cutoff, levels.labels, "cutoff")
    if r_sum(values) > 1 or (values <= 0).any():
        raise ArgumentError("'cutoff' must hold positive numbers that add up to at most 1")
    return values


def predict_forest(
    fit: RandomForest,
    newdata: Any,
    type: str,
    norm_votes: bool,
    predict_all: bool,
    proximity: bool,
    nodes: bool,
    cutoff: Any,
) -> Any:
    forest, levels = forest_of(fit), fit._levels
    type = match_option(str(type).lower(), ("response", "prob", "vote", "class"), "type")
    as_votes, as_shares = type in ("prob", "vote"), flag(norm_votes, "norm_votes") or type == "prob"
    predict_all, nodes = flag(predict_all, "predict_all"), flag(nodes, "nodes")
    proximity = flag(proximity, "proximity")
    if levels is None and (as_votes or cutoff is not None):
        raise ArgumentError("'cutoff' and the types 'prob' and 'vote' need a forest for classes")
    if newdata is None:
        return _out_of_bag(fit, as_votes, as_shares, proximity)
    if fit.type == "unsupervised":
        raise ArgumentError("an unsupervised forest cannot predict")

    cells, rows = fit._predictors.new_cells(newdata)
    with_extras = predict_all or proximity or nodes
    totals, leaves = forest._trees.run(cells, 1 if levels is None else len(levels), with_extras)
    if levels is None:
        predicted = rows.series(_corrected(totals[:, 0] / forest.ntree, fit.coefs))
    else:
        cutoff = checked_cutoff(forest.cutoff if cutoff is None else cutoff, levels)
        winners = draw_winners(unsaved_stream(), totals, cutoff)  # whatever the type, as in R
        if as_votes:
            predicted = rows.table(totals / forest.ntree if as_shares else totals, levels.labels)
        else:
            predicted = rows.factor(winners, levels)
    if not with_extras:
        return predicted

    answer = ForestPrediction(predicted)
    if predict_all:
        by_tree = forest._trees.predictions_at(leaves).T
        if levels is None:
            answer.individual = rows.pad(by_tree)
        else:
            answer.individual = np.array(levels.values or levels.labels, object)[
                by_tree.astype(np.int64)
            ]
    if proximity:
        answer.proximity = pd.DataFrame(proximities(leaves), rows.index, rows.index, copy=False)
    if nodes:
        answer.nodes = rows.table(leaves.T + 1, range(1, forest.ntree + 1), pad=False)
    return answer


def _corrected(predictions: Floats, coefs: Floats | None) -> Floats:
    if coefs is None:
        return predictions
    warn(
        "as in R, the bias correction was fitted to the centred response but is applied to "
        "uncentred predictions; add (1 - coefs[1]) * mean(y) to undo the shift",
        RDefectWarning,
    )
    return coefs[0] + coefs[1] * predictions


def _out_of_bag(fit: RandomForest, as_votes: bool, as_shares: bool, proximity: bool) -> Any:
    predicted: Any = fit._by_row(fit._predicted, pad=None)
    if fit._levels is None or fit._votes is None:
        return predicted
    if as_votes:
        with np.errstate(invalid="ignore"):
            votes = fit._votes / row_sums(fit._votes)[:, None] if as_shares else fit._votes
        predicted = fit._rows.table(votes, fit._levels.labels)
    if not proximity:
        return predicted
    if fit.proximity is None:
        warn("without 'newdata', proximities need a fit with proximity=True")
    return ForestPrediction(predicted, proximity=fit.proximity)
