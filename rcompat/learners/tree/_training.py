"""From checked arrays to a fitted tree: the part of `rpart` that ensembles repeat."""

from dataclasses import replace
from typing import Any

import numpy as np

from ...base._columns import Factor
from ...base._errors import ArgumentError, FitError, RDefectWarning, warn
from ...base._sample import sample_positions
from ...base._sums import grouped_sums, r_sum, row_sums
from ...base._types import Floats, Ints
from ...formula import Rows
from ._control import RpartControl
from ._grower import Folds, Grower, Ranking, ties_matter
from ._methods import class_parms, target_of
from ._model import Rpart
from ._predictors import Predictors


def train(
    method: str,
    predictors: Predictors,
    x: Floats,
    y: Factor | Floats,
    weight: Floats,
    rows: Rows,
    control: RpartControl,
    parms: Any = None,
    cost: Floats | None = None,
    ranking: Ranking | None = None,
) -> Rpart:
    """Draw the folds, grow the tree and cross-validate it. Fits to one ``x`` may share ranks."""
    if isinstance(y, Factor):
        counts = grouped_sums(weight, y.codes, int(y.codes.max()) + 1)
        parms = class_parms(parms, y, counts)
    target = target_of(y, weight, parms)
    folds = draw_folds(control.xval, rows)

    everyone = np.arange(len(weight))
    ranking = ranking or Ranking(predictors, x)
    order = ranking.order(everyone, ties_matter(target))
    grower = Grower(ranking, control, len(target.loss), cost)
    del ranking  # as large as the data
    validated = np.ndim(control.xval) or control.xval > 1
    tree = grower.tree(target, order.copy() if validated else order, everyone)

    if len(tree.nodes) > 1 and np.isnan(tree.nodes["complexity"]).any():
        raise FitError(
            "a node's deviance is undefined; with a 'shrink' of 0, drop the rows of weight 0"
        )
    root_risk = tree.nodes["risk"][0]
    alpha = control.cp * root_risk
    table = tree.pruning_table(alpha)
    if validated and (np.ndim(control.xval) == 0 or folds[1] > 1):
        errors = np.zeros((2, 1))
        if len(tree.nodes) > 1:
            errors = np.array(grower.cross_validate(target, order, folds, alpha, table[:, 0]))
        table = np.concatenate([table, errors.T], axis=1)
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        scale = 1 / root_risk  # R multiplies by the reciprocal, which rounds unlike a division
        tree.nodes["complexity"] *= scale
        table[:, 0] *= scale
        table[:, 2:] *= scale
        if isinstance(y, Factor):
            tree = replace(tree, details=_class_details(tree.details, parms.prior, counts, weight))
    return Rpart(
        method=method,
        control=control,
        _parms=parms,
        _tree=tree,
        _cptable=table,
        _predictors=predictors,
        _rows=rows,
        _classes=y.levels if isinstance(y, Factor) else None,
        _y=y,
        _x=x,
        _weight=weight,
    )


def draw_folds(xval: int | Ints, rows: Rows) -> Folds:
    """R draws for any number of folds but 0, whether or not it then uses them."""
    count = len(rows)
    if not isinstance(xval, np.ndarray):
        folds = sample_positions(count) % xval + 1 if xval else np.empty(0, np.int64)
        return folds, min(xval, count)
    if len(xval) not in (count, rows.n_selected):
        raise ArgumentError(f"'xval' must be one number, or a fold for each of {count} rows")
    folds = xval if len(xval) == count else np.delete(xval, rows.omitted)
    distinct = np.unique(folds)
    if distinct[0] != 1 or distinct[-1] != len(distinct):
        warn(
            f"as in R, only the folds numbered 1 to {len(distinct)} are held out; "
            "number the folds in 'xval' from 1, without gaps",
            RDefectWarning,
        )
    return folds, len(distinct)


def _class_details(details: Floats, prior: Floats, counts: Floats, weight: Floats) -> Floats:
    """Each node's class weights, class probabilities and own probability."""
    weights = details[:, :-1]
    adjusted = weights * (prior / np.maximum(counts, 1))
    probabilities = adjusted / row_sums(adjusted)[:, None]
    return np.concatenate([weights, probabilities, details[:, -1:] / r_sum(weight)], axis=1)
