"""e1071's short forms of `tune`, whose arguments are the ranges of one learner."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, cast

import rcompat

from ..base._arguments import formula_method
from ..base._call import r_function
from ..base._columns import Factor, as_column
from ..base._generics import predict
from ..declarations import Predictor, learner_named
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
    """R's ``e1071::tune.svm``: `tune` of `svm` over the values given for its parameters.

    Parameters
    ----------
    x, y, data
        The predictors and the response, or a formula and its data.
    degree, gamma, coef0, cost, nu, class_weights, epsilon
        The values to try. None leaves the learner's default.
    **arguments
        For `tune`, and through it for every fit.

    Returns
    -------
    Tuning
    """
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
    """R's ``e1071::tune.nnet``: `tune` of `nnet`, by default five fits to each training set.

    Parameters
    ----------
    x, y, data
        The predictors and the response, or a formula and its data.
    size, decay
        The values to try. None leaves the learner's default.
    trace
        Whether each fit prints its progress.
    tunecontrol
        A `tune_control`, or a dict of its arguments.
    **arguments
        For `tune`, and through it for every fit.

    Returns
    -------
    Tuning
    """
    return tune(
        "nnet",
        x,
        y,
        data,
        ranges=_given(size=size, decay=decay),
        predict_func=_predictor_for("nnet", x, y, data),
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
    """R's ``e1071::tune.randomForest``: `tune` of `randomForest`.

    Parameters
    ----------
    x, y, data
        The predictors and the response, or a formula and its data.
    nodesize, mtry, ntree
        The values to try. None leaves the learner's default.
    **arguments
        For `tune`, and through it for every fit.

    Returns
    -------
    Tuning
    """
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
    """R's ``e1071::tune.rpart``: `tune` of `rpart` over the values given for its controls.

    Parameters
    ----------
    formula, data, na_action
        As for `rpart`, but incomplete rows are dropped by default.
    minsplit, minbucket, cp, maxcompete, maxsurrogate, usesurrogate, xval, surrogatestyle, maxdepth
        The values to try. None leaves the learner's default.
    predict_func
        As for `tune`; by default it gives classes if the response is a factor.
    **arguments
        For `tune`, and through it for every fit.

    Returns
    -------
    Tuning
    """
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
        predict_func=predict_func or _predictor_for("rpart", formula, None, data),
        na_action=na_action,
        **arguments,
    )
    return replace(tuning, method="rpart.wrapper")


@r_function("e1071::tune.knn")
def tune_knn(x: Any, y: Any, k: Any = None, l: Any = None, **arguments: Any) -> Tuning:  # noqa: E741
    """R's ``e1071::tune.knn``: `tune` of `knn`. The best model is a dict of `knn`'s arguments.

    Parameters
    ----------
    x, y
        The predictors and the classes.
    k, l
        The values to try. None leaves the learner's default.
    **arguments
        For `tune`, and through it for every fit.

    Returns
    -------
    Tuning
    """
    knn = learner_named("knn")
    classify = cast(Predictor, knn.predict_labels)
    tuning = tune(knn.fit, x, y, ranges=_given(k=k, l=l), predict_func=classify, **arguments)
    return replace(tuning, method="knn.wrapper")


def _given(**ranges: Any) -> dict[str, Any]:
    return {name: values for name, values in ranges.items() if values is not None}


def _predictor_for(learner: str, x: Any, y: Any, data: Any) -> Predictor:
    """The learner's labels if the response is a factor, and else `predict`."""
    by_formula = formula_method(x, y, None, data)
    response = as_column(response_of(*by_formula) if by_formula else y, "y")
    labels = learner_named(learner).predict_labels
    return labels if labels and isinstance(response, Factor) else predict
