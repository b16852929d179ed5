"""e1071's short forms of `tune`, whose arguments are the ranges of one learner."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import rcompat

from ..base._arguments import formula_method
from ..base._call import r_function
from ..base._columns import Factor, as_column
from ..base._generics import predict
from ._tune import response_of, tune
from ._tune_control import TuneControl, tune_control
from ._tuning import Tuning


@r_function("e1071::tune.svm")
def tune_svm(
    x: Any,
    y: Any = None,
    data: Any = None,
    degree: Any = None,
    gamma: Any = None,
    coef0: Any = None,
    cost: Any = None,
    nu: Any = None,
    class_weights: Any = None,
    epsilon: Any = None,
    **arguments: Any,
) -> Tuning:
    """R's ``e1071::tune.svm``: `tune` of `svm` over the values given for its parameters."""
    ranges = _given(
        degree=degree,
        gamma=gamma,
        coef0=coef0,
        cost=cost,
        nu=nu,
        class_weights=class_weights,
        epsilon=epsilon,
    )
    return tune("svm", x, y, data, ranges=ranges, **arguments)


@r_function("e1071::tune.nnet")
def tune_nnet(
    x: Any,
    y: Any = None,
    data: Any = None,
    size: Any = None,
    decay: Any = None,
    trace: bool = False,
    tunecontrol: TuneControl | Mapping[str, Any] | None = None,
    **arguments: Any,
) -> Tuning:
    """R's ``e1071::tune.nnet``: `tune` of `nnet`, by default five fits to each training set."""
    return tune(
        "nnet",
        x,
        y,
        data,
        ranges=_given(size=size, decay=decay),
        predict_func=_predictor_for(x, y, data),
        tunecontrol=tune_control(nrepeat=5) if tunecontrol is None else tunecontrol,
        trace=trace,
        **arguments,
    )


@r_function("e1071::tune.randomForest")
def tune_randomForest(
    x: Any,
    y: Any = None,
    data: Any = None,
    nodesize: Any = None,
    mtry: Any = None,
    ntree: Any = None,
    **arguments: Any,
) -> Tuning:
    """R's ``e1071::tune.randomForest``: `tune` of `randomForest`."""
    ranges = _given(nodesize=nodesize, mtry=mtry, ntree=ntree)
    return tune("randomForest", x, y, data, ranges=ranges, **arguments)


@r_function("e1071::tune.rpart")
def tune_rpart(
    formula: str,
    data: Any,
    na_action: Any = "na.omit",
    minsplit: Any = None,
    minbucket: Any = None,
    cp: Any = None,
    maxcompete: Any = None,
    maxsurrogate: Any = None,
    usesurrogate: Any = None,
    xval: Any = None,
    surrogatestyle: Any = None,
    maxdepth: Any = None,
    predict_func: Callable[[Any, Any], Any] | None = None,
    **arguments: Any,
) -> Tuning:
    """R's ``e1071::tune.rpart``: `tune` of `rpart` over the values given for its controls."""
    ranges = _given(
        minsplit=minsplit,
        minbucket=minbucket,
        cp=cp,
        maxcompete=maxcompete,
        maxsurrogate=maxsurrogate,
        usesurrogate=usesurrogate,
        xval=xval,
        surrogatestyle=surrogatestyle,
        maxdepth=maxdepth,
    )

    def grow(formula: str, **given: Any) -> Any:
        # Unlike rpart's own, this minsplit does not follow a minbucket that is given alone.
        controls = {"minsplit": 20} | {name: given.pop(name) for name in ranges}
        return rcompat.rpart(formula, control=rcompat.rpart_control(**controls), **given)

    tuning = tune(
        grow,
        formula,
        data=data,
        ranges=ranges,
        predict_func=predict_func or _predictor_for(formula, None, data),
        na_action=na_action,
        **arguments,
    )
    return replace(tuning, method="rpart.wrapper")


@r_function("e1071::tune.knn")
def tune_knn(x: Any, y: Any, k: Any = None, l: Any = None, **arguments: Any) -> Tuning:  # noqa: E741
    """R's ``e1071::tune.knn``: `tune` of `knn`. The best model is a dict of `knn`'s arguments."""

    def remember(train: Any, cl: Any, **given: Any) -> dict[str, Any]:
        return {"train": train, "cl": cl, "k": 1, "l": 0} | given

    def classify(model: dict[str, Any], test: Any) -> Any:
        return rcompat.knn(test=test, **model)

    tuning = tune(remember, x, y, ranges=_given(k=k, l=l), predict_func=classify, **arguments)
    return replace(tuning, method="knn.wrapper")


def _given(**ranges: Any) -> dict[str, Any]:
    return {name: values for name, values in ranges.items() if values is not None}


def _predictor_for(x: Any, y: Any, data: Any) -> Callable[[Any, Any], Any]:
    """`predict`, asked for classes if the response is a factor."""
    by_formula = formula_method(x, y, None, data)
    response = as_column(response_of(*by_formula) if by_formula else y, "y")
    return partial(predict, type="class") if isinstance(response, Factor) else predict
