"""Each learner's parameters, and the calls that fit and predict. None stands for R's default."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.utils.metaestimators import available_if

import rcompat as rc

from ..base._columns import Factor
from ..base._errors import DataError
from ..base._types import Floats
from ..formula import build_frame, design_matrix
from ._base import Classifier, Columns, Estimator, ProbabilisticClassifier, Regressor, Weighted


@dataclass(eq=False, repr=False, kw_only=True)
class _Seeded(Estimator):
    random_state: Any = None


@dataclass(eq=False, repr=False, kw_only=True)
class _Nnet(_Seeded, Weighted):
    size: int | None = None
    Wts: Any = None
    mask: Any = None
    skip: bool = False
    rang: float = 0.7
    decay: Any = 0
    maxit: int = 100
    trace: bool = True
    MaxNWts: int = 1000
    abstol: float = 1e-4
    reltol: float = 1e-8

    def _fit_model(self, formula: str, data: Columns, **arguments: Any) -> Any:
        return rc.nnet(formula, data, **arguments)


class NnetClassifier(ProbabilisticClassifier, _Nnet):
    """R's ``nnet::nnet``. ``size`` is required."""

    def _predict_labels(self, data: Columns) -> Any:
        return self.model_.predict(data, type="class")

    def _predict_probabilities(self, data: Columns) -> Any:
        return self.model_.predict(data, type="raw")


@dataclass(eq=False, repr=False, kw_only=True)
class NnetRegressor(Regressor, _Nnet):
    """R's ``nnet::nnet``, but with ``linout=True``: R's default keeps outputs within 0 and 1."""

    linout: bool = True


@dataclass(eq=False, repr=False, kw_only=True)
class LvqClassifier(Classifier, _Seeded):
    """R's ``class::lvqinit``, ``lvq1`` and ``lvqtest``, on the model matrix without intercept."""

    size: int | None = None
    prior: Any = None
    k: int = 5
    niter: int | None = None
    alpha: float = 0.03

    def _fit_model(self, formula: str, data: Columns, **arguments: Any) -> Any:
        frame = build_frame(formula, data)
        design = design_matrix(frame, intercept_column=False)
        self._design = design.spec
        start = rc.lvqinit(design.values, frame.response, self.size, self.prior, self.k)
        return rc.lvq1(design.values, frame.response, start, self.niter, self.alpha)

    def _predict_labels(self, data: Columns) -> Any:
        return rc.lvqtest(self.model_, self._design.matrix_for(data).values)


@dataclass(eq=False, repr=False, kw_only=True)
class _Svm(_Seeded):
    scale: Any = True
    type: str | None = None
    kernel: str = "radial"
    degree: int = 3
    gamma: float | None = None
    coef0: float = 0
    cost: float = 1
    nu: float = 0.5
    cachesize: float = 40
    tolerance: float = 0.001
    shrinking: bool = True

    def _fit_model(self, formula: str, data: Columns, **arguments: Any) -> Any:
        return rc.svm(formula, data, **arguments)


@dataclass(eq=False, repr=False, kw_only=True)
class SvmClassifier(Classifier, _Svm):
    """R's ``e1071::svm``. As in R, labels go by votes even if ``probability`` is set."""

    class_weights: Any = None
    probability: bool = False

    @available_if(lambda self: self.probability)
    def predict_proba(self, X: Any) -> Floats:
        with self._predicting(X) as data:
            table = self.model_.predict(data, probability=True).probabilities
        return self._in_class_order(np.asarray(table)[:, np.argsort(self.model_.labels)])

    def decision_function(self, X: Any) -> Floats:
        """R's decision value, signed for ``classes_[1]``; with more classes, their votes."""
        with self._predicting(X) as data:
            values = np.asarray(self.model_.predict(data, decision_values=True).decision_values)
        classes = self._class_of_level[np.asarray(self.model_.labels) - 1]  # by first appearance
        if len(classes) == 2:
            return values[:, 0] * (1 if classes[0] == 1 else -1)
        earlier, later = (classes[side] for side in np.triu_indices(len(classes), 1))
        winners = np.where(values > 0, earlier, later)
        votes = (winners[:, :, None] == np.arange(len(classes))).sum(axis=1)
        return votes - np.argsort(classes) / len(classes) / 2  # a tie goes to the earliest class


@dataclass(eq=False, repr=False, kw_only=True)
class SvmRegressor(Regressor, _Svm):
    """R's ``e1071::svm``."""

    epsilon: float = 0.1


@dataclass(eq=False, repr=False, kw_only=True)
class _Bagging(_Seeded):
    nbagg: int = 25
    control: Any = None
    coob: bool = False
    ns: int | None = None

    def _fit_model(self, formula: str, data: Columns, **arguments: Any) -> Any:
        return rc.bagging(formula, data, **arguments)


class BaggingClassifier(ProbabilisticClassifier, _Bagging):
    """R's ``ipred::bagging``."""


class BaggingRegressor(Regressor, _Bagging):
    """R's ``ipred::bagging``."""


@dataclass(eq=False, repr=False, kw_only=True)
class _RandomForest(_Seeded, Weighted):
    ntree: int = 500
    mtry: int | None = None
    replace: bool = True
    sampsize: Any = None
    nodesize: int | None = None
    maxnodes: int | None = None
    importance: bool = False

    def _fit_model(self, formula: str, data: Columns, **arguments: Any) -> Any:
        return rc.randomForest(formula, data, **arguments)


@dataclass(eq=False, repr=False, kw_only=True)
class RandomForestClassifier(ProbabilisticClassifier, _RandomForest):
    """R's ``randomForest::randomForest``."""

    classwt: Any = None
    cutoff: Any = None


@dataclass(eq=False, repr=False, kw_only=True)
class RandomForestRegressor(Regressor, _RandomForest):
    """R's ``randomForest::randomForest``."""

    nPerm: int = 1
    corr_bias: bool = False


@dataclass(eq=False, repr=False, kw_only=True)
class LdaClassifier(ProbabilisticClassifier, _Seeded):
    """R's ``MASS::lda``."""

    prior: Any = None
    tol: float = 1e-4
    method: str = "moment"
    nu: float = 5

    def _fit_model(self, formula: str, data: Columns, **arguments: Any) -> Any:
        return rc.lda(formula, data, **arguments)

    def _predict_labels(self, data: Columns) -> Any:
        return self.model_.predict(data).class_

    def _predict_probabilities(self, data: Columns) -> Any:
        return self.model_.predict(data).posterior


@dataclass(eq=False, repr=False, kw_only=True)
class _Glm(_Seeded, Weighted):
    start: Any = None
    epsilon: float = 1e-8
    maxit: int = 25
    contrasts: Any = None

    def _fit_model(self, formula: str, data: Columns, **arguments: Any) -> Any:
        return rc.glm(formula, data=data, **arguments)

    def _mean_response(self, data: Columns) -> Any:
        return self.model_.predict(data, type="response")


@dataclass(eq=False, repr=False, kw_only=True)
class GlmClassifier(ProbabilisticClassifier, _Glm):
    """R's binomial ``stats::glm``: the second level where its probability is above one half."""

    family: Any = "binomial"

    _predict_probabilities = _Glm._mean_response

    def _response(self, y: Any) -> Factor:
        response = super()._response(y)
        if len(response.levels) > 2:
            raise DataError(
                "Only binary classification is supported. For more classes see multinom"
            )
        return response

    def _predict_labels(self, data: Columns) -> Any:
        return Factor((np.asarray(self._mean_response(data)) > 0.5).astype(np.int32), self._levels)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags


@dataclass(eq=False, repr=False, kw_only=True)
class GlmRegressor(Regressor, _Glm):
    """R's ``stats::glm``. It predicts on the scale of the response."""

    family: Any = "gaussian"

    _predict_values = _Glm._mean_response


@dataclass(eq=False, repr=False, kw_only=True)
class _Rpart(_Seeded, Weighted):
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

    _takes_missing_values = True

    def _fit_model(self, formula: str, data: Columns, **arguments: Any) -> Any:
        return rc.rpart(formula, data, **arguments)


class RpartClassifier(ProbabilisticClassifier, _Rpart):
    """R's ``rpart::rpart``, with the settings of ``rpart.control``."""

    def _predict_labels(self, data: Columns) -> Any:
        return self.model_.predict(data, type="class")


@dataclass(eq=False, repr=False, kw_only=True)
class RpartRegressor(Regressor, _Rpart):
    """R's ``rpart::rpart``, with the settings of ``rpart.control``."""

    method: str | None = None
