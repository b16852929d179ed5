"""Several forests as one."""

import dataclasses
from collections.abc import Sequence
from typing import Any

import numpy as np

from ...base._arguments import whole_number
from ...base._call import r_function
from ...base._errors import ArgumentError, warn
from ...base._max_col import largest_columns
from ._fit import randomForest
from ._model import ForestTest, RandomForest, checked_forest
from ._trees import Forest, join_trees


@r_function("randomForest::combine")
def combine(*forests: RandomForest) -> RandomForest:
    """R's ``randomForest::combine``: one forest with the trees of all.

    As in R, it has no error rates, its votes are the sums of the forests' votes, normalised or not,
    and a field that some forest lacks is the first one's.

    Parameters
    ----------
    *forests
        Forests with the same predictors and response.

    Returns
    -------
    RandomForest
    """
    if not forests:
        raise ArgumentError("there is no forest to combine")
    _check_alike(list(map(checked_forest, forests)))
    first, sizes = forests[0], [fit.ntree for fit in forests]
    both = dataclasses.replace(
        first, ntree=sum(sizes), forest=_joined(forests), rsq=None, _errors=None
    )

    def of_all(name: str) -> list[Any] | None:
        values = [getattr(fit, name) for fit in forests]
        return None if any(value is None for value in values) else values

    if first.type == "classification":
        both._votes = _total([np.nan_to_num(votes) for votes in of_all("_votes") or ()], "votes")
        both.oob_times = _total([fit.oob_times for fit in forests], "votes")
        both._predicted = largest_columns(both._votes)
    elif first.type == "regression":
        predictions = of_all("_predicted")
        if predictions and len(set(map(len, predictions))) == 1:
            both._predicted = _mean(predictions, sizes, "predictions")
        else:
            warn("the forests were grown on different rows, so 'predicted' is None")
            both._predicted = None
    if tests := of_all("test"):
        both.test = _joined_tests(tests, sizes)

    for name in ("_importance", "_local_importance", "_proximity"):
        if values := of_all(name):
            setattr(both, name, _mean(values, sizes, name.replace("_", " ").strip()))
    if spreads := of_all("_importance_sd"):
        both._importance_sd = np.sqrt(_mean([sd * sd for sd in spreads], sizes, "importance"))
    if bags := of_all("inbag"):
        _check_shapes([bag[:, 0] for bag in bags], "inbag")
        both.inbag = np.hstack(bags)
    return both


@r_function("randomForest::grow")
def grow(x: RandomForest, how_many: int, **arguments: Any) -> RandomForest:
    """R's ``randomForest::grow``: repeat the call with ``how_many`` trees, and `combine` both.

    Parameters
    ----------
    x
        A forest.
    how_many
        The number of trees to add.
    **arguments
        Replace those of the call. A stored model has lost its data: give ``data=frame``.

    Returns
    -------
    RandomForest
    """
    call = checked_forest(x).call
    if call is None:
        raise ArgumentError("this forest does not know the call that made it")
    if lost := [name for name in call._left_out if name not in arguments]:
        raise ArgumentError(f"a stored forest needs {', '.join(map(repr, lost))} again to grow")
    ntree = whole_number(how_many, "how_many", minimum=1)
    arguments = {**call.arguments, **arguments, "ntree": ntree}
    return combine(x, randomForest(**arguments))


def _check_alike(forests: Sequence[RandomForest]) -> None:
    def coding(fit: RandomForest) -> list[Any]:
        return [levels and (levels.labels, levels.ordered) for levels in fit._predictors.levels]

    first = forests[0]
    for fit in forests[1:]:
        if (fit.type, fit.classes) != (first.type, first.classes):
            raise ArgumentError("the forests differ in their type or their classes")
        if fit._predictors.names != first._predictors.names or coding(fit) != coding(first):
            raise ArgumentError("the forests differ in their predictors or in the levels of those")


def _check_shapes(arrays: Sequence[Any], what: str) -> None:
    if len({array.shape for array in arrays}) > 1:
        raise ArgumentError(f"cannot combine the forests' {what}, as their sizes differ")


def _total(arrays: Sequence[Any], what: str) -> Any:
    _check_shapes(arrays, what)
    return sum(arrays)


def _mean(arrays: Sequence[Any], sizes: Sequence[int], what: str) -> Any:
    return _total([array * size for array, size in zip(arrays, sizes)], what) / sum(sizes)


def _joined(fits: Sequence[RandomForest]) -> Forest | None:
    forests = [fit.forest for fit in fits if fit.forest is not None]
    if len(forests) < len(fits):
        return None
    return dataclasses.replace(
        forests[0],
        _trees=join_trees([forest._trees for forest in forests]),
        _padding=tuple(part for forest in forests for part in forest._padding),
    )


def _joined_tests(tests: Sequence[ForestTest], sizes: Sequence[int]) -> ForestTest:
    both = dataclasses.replace(tests[0], _y=None)
    if both._votes is None:
        both._predicted = _mean([test._predicted for test in tests], sizes, "test predictions")
        both._errors = both.rsq = None
    else:
        votes: list[Any] = [test._votes for test in tests]
        both._votes = _total([part * size for part, size in zip(votes, sizes)], "test votes")
        both._predicted = largest_columns(both._votes)
    return both
