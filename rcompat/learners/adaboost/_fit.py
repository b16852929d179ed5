"""The rounds of AdaBoost."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from ...base import _maths
from ...base._arguments import check_size, flag, whole_number
from ...base._call import Call, r_function
from ...base._columns import is_na
from ...base._errors import DataError, FitError, warn
from ...base._sample import sample_positions
from ...base._sums import r_sum
from ...formula import NaAction, Rows, build_frame
from ..tree._control import RpartControl, as_control, rpart_control
from ..tree._grower import Ranking
from ..tree._predictors import training_predictors
from ..tree._training import train
from ._model import AdaBoost


@r_function("adaboost")
def adaboost(
    formula: str,
    data: Any = None,
    subset: Any = None,
    na_action: NaAction | None = "na.rpart",
    *,
    n_rounds: int = 50,
    resample: bool = False,
    control: RpartControl | Mapping[str, Any] | None = None,
) -> AdaBoost:
    """AdaBoost over `rpart`; it equals the same loop in R around R's ``rpart``.

    Weights start at 1/n. Each round fits a tree to the weighted rows or, with ``resample``, to n
    rows drawn by weight. With weighted error e, the tree's vote is b = log((1 - e)/e); the weights
    of misclassified rows are multiplied by exp(b), and all are renormalised.

    At e = 0 the vote is infinite: boosting ends, and that tree alone decides. At e >= 1/2, or with
    a sample of one class, the round is discarded and boosting ends with a warning, or with an error
    if it is the first. ``control`` defaults to ``rpart_control(xval=0)``.

    Parameters
    ----------
    formula, data, subset, na_action
        As in `rpart`. The response has two classes or more.
    n_rounds
        The most trees.
    resample
        Draw rows by their weights, in place of weighting them.
    control
        The trees' settings.

    Returns
    -------
    AdaBoost
    """
    n_rounds, resample = whole_number(n_rounds, "n_rounds", minimum=1), flag(resample, "resample")
    control = rpart_control(xval=0) if control is None else as_control(control)
    frame = build_frame(formula, data, subset=subset, na_action=na_action or "na.rpart")
    predictors, x = training_predictors(frame)
    y, name, count = frame.response_factor(), frame.terms.names[0], len(frame)
    if is_na(y).any() or np.count_nonzero(y.counts()) < 2:
        raise DataError(f"'{name}' must have two classes or more, and no missing values")
    if frame.offset is not None:
        raise DataError("no offset is allowed in a classification tree")
    check_size("the trees", n_rounds, max(count, 1000))

    ranking = None if resample else Ranking(predictors, x)
    weight = np.full(count, 1 / count)
    trees, errors, votes = [], [], []
    for number in range(1, n_rounds + 1):
        if resample:
            drawn = sample_positions(count, count, replace=True, prob=weight)
            if np.ptp(y.codes[drawn]) == 0:
                _stop_early(number, "its sample has only one class")
                break
            rows = Rows(frame.rows.source, frame.rows.kept[drawn], np.empty(0, np.int64))
            sample = x.take(drawn, axis=1), y[drawn], np.ones(count), rows
        else:
            sample = x, y, weight, frame.rows
        tree = train("class", predictors, *sample, control, ranking=ranking)
        tree.call, tree._x = Call("rpart", {"formula": formula, "control": control}), None
        wrong = tree._predicted_codes(x) != y.codes
        error = r_sum(weight[wrong])
        if error >= 0.5:
            _stop_early(number, f"its tree's weighted error, {error:.3g}, is not below 1/2")
            break
        trees.append(tree)
        errors.append(error)
        votes.append(_maths.log((1 - error) / error) if error else math.inf)
        if votes[-1] == math.inf:
            break
        weight = np.where(wrong, weight * _maths.exp(votes[-1]), weight)
        weight /= r_sum(weight)
    return AdaBoost(trees, np.array(votes), np.array(errors), resample, weight, y, x, frame.rows)


def _stop_early(number: int, reason: str) -> None:
    if number == 1:
        raise FitError(f"boosting cannot start: {reason}; allow larger trees through 'control'")
    warn(f"boosting stopped at round {number}, as {reason}")
