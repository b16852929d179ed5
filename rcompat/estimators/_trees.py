"""Trees and their ensembles. A parameter that is None has R's default."""

from dataclasses import dataclass
from typing import Any

from ._base import ProbabilisticClassifier, Regressor, Seeded, Weighted


@dataclass(eq=False, repr=False, kw_only=True)
class _Bagging(Seeded):
    _learner_name = "bagging"

    nbagg: int = 25
    control: Any = None
    coob: bool = False
    ns: int | None = None


class BaggingClassifier(ProbabilisticClassifier, _Bagging):
    """R's ``ipred::bagging`` for classes.

    Parameters
    ----------
    nbagg, control, coob, ns
        As for `rcompat.bagging`.
    random_state
        R's seed; None draws from the shared stream.
    """


class BaggingRegressor(Regressor, _Bagging):
    """R's ``ipred::bagging`` for numbers.

    Parameters
    ----------
    nbagg, control, coob, ns
        As for `rcompat.bagging`.
    random_state
        R's seed; None draws from the shared stream.
    """


@dataclass(eq=False, repr=False, kw_only=True)
class _RandomForest(Seeded, Weighted):
    _learner_name = "randomForest"

    ntree: int = 500
    mtry: int | None = None
    replace: bool = True
    sampsize: Any = None
    nodesize: int | None = None
    maxnodes: int | None = None
    importance: bool = False


@dataclass(eq=False, repr=False, kw_only=True)
class RandomForestClassifier(ProbabilisticClassifier, _RandomForest):
    """R's ``randomForest::randomForest`` for classes.

    Parameters
    ----------
    ntree, mtry, replace, sampsize, nodesize, maxnodes, importance
        As for `rcompat.randomForest`.
    classwt, cutoff
        By class label, or in the order of R's levels.
    random_state
        R's seed; None draws from the shared stream.
    """

    classwt: Any = None
    cutoff: Any = None


@dataclass(eq=False, repr=False, kw_only=True)
class RandomForestRegressor(Regressor, _RandomForest):
    """R's ``randomForest::randomForest`` for numbers.

    Parameters
    ----------
    ntree, mtry, replace, sampsize, nodesize, maxnodes, importance, nPerm, corr_bias
        As for `rcompat.randomForest`.
    random_state
        R's seed; None draws from the shared stream.
    """

    nPerm: int = 1
    corr_bias: bool = False


@dataclass(eq=False, repr=False, kw_only=True)
class _Rpart(Seeded, Weighted):
    _learner_name = "rpart"

    parms: Any = None
    cost: Any = None
    minsplit: int | None = None  # R's default is 20, or three times a given minbucket
    minbucket: int | None = None
    cp: float = 0.01
    maxcompete: int = 4
    maxsurrogate: int = 5
    usesurrogate: int = 2
    xval: int = 10
    surrogatestyle: int = 0
    maxdepth: int = 30


class RpartClassifier(ProbabilisticClassifier, _Rpart):
    """R's ``rpart::rpart`` for classes. ``X`` may have missing values.

    Parameters
    ----------
    parms, cost
        As for `rcompat.rpart`.
    minsplit, minbucket, cp, maxcompete, maxsurrogate, usesurrogate, xval, surrogatestyle, maxdepth
        As for `rcompat.rpart_control`.
    random_state
        R's seed; None draws from the shared stream.
    """


@dataclass(eq=False, repr=False, kw_only=True)
class RpartRegressor(Regressor, _Rpart):
    """R's ``rpart::rpart`` for numbers. ``X`` may have missing values.

    Parameters
    ----------
    method, parms, cost
        As for `rcompat.rpart`.
    minsplit, minbucket, cp, maxcompete, maxsurrogate, usesurrogate, xval, surrogatestyle, maxdepth
        As for `rcompat.rpart_control`.
    random_state
        R's seed; None draws from the shared stream.
    """

    method: str | None = None
