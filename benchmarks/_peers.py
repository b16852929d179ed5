"""Other libraries' learners, set to do like work. Their data is coded before the clock starts."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import statsmodels.api as sm
from sklearn import (
    discriminant_analysis,
    ensemble,
    linear_model,
    naive_bayes,
    neighbors,
    neural_network,
    svm,
)
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from ._workloads import Inputs

_RPART_SIZES = {"min_samples_split": 20, "min_samples_leaf": 7}


def _network(classes: int, iterations: int) -> Any:
    kind = neural_network.MLPClassifier if classes else neural_network.MLPRegressor
    return kind(
        hidden_layer_sizes=(5,),
        activation="logistic",
        solver="lbfgs",
        alpha=0.2 if classes else 0.1,  # nnet's decay of 0.1, on scikit-learn's scale
        max_iter=iterations,
    )


def _bagging(classes: int, trees: int) -> Any:
    if classes:
        return ensemble.BaggingClassifier(DecisionTreeClassifier(), trees)
    # The response has variance 1, so this is rpart's cp.
    tree = DecisionTreeRegressor(min_impurity_decrease=0.01, **_RPART_SIZES)
    return ensemble.BaggingRegressor(tree, trees)


def _glm(classes: int, _: int) -> Any:
    if classes:
        return linear_model.LogisticRegression(C=np.inf, solver="newton-cholesky", max_iter=25)
    return linear_model.LinearRegression()


def _gbm(classes: int, trees: int) -> Any:
    kind = ensemble.GradientBoostingClassifier if classes else ensemble.GradientBoostingRegressor
    return kind(n_estimators=trees, max_depth=1, subsample=0.5, min_samples_leaf=10)


def _machine(classes: int, _: int) -> Any:
    return (svm.SVC if classes else svm.SVR)(gamma="auto")


def _tree(classes: int, _: int) -> Any:
    return (DecisionTreeClassifier if classes else DecisionTreeRegressor)(**_RPART_SIZES)


# scikit-learn has no LVQ, and no tree that cross-validates itself as rpart's default does.
_ESTIMATORS: dict[str, Callable[[int, int], Any]] = {
    "nnet": _network,
    "svm": _machine,
    "bagging": _bagging,
    "randomForest": lambda _, trees: ensemble.RandomForestClassifier(trees),
    "randomForest-regression": lambda _, trees: ensemble.RandomForestRegressor(
        trees, max_features=1 / 3, min_samples_split=6
    ),
    "lda": lambda *_: discriminant_analysis.LinearDiscriminantAnalysis(),
    "naiveBayes": lambda *_: naive_bayes.GaussianNB(),
    "glm": _glm,
    "rpart-unpruned": _tree,
    "knn": lambda *_: neighbors.KNeighborsClassifier(5),
    "multinom": lambda _, iterations: linear_model.LogisticRegression(C=5, max_iter=iterations),
    "gbm": _gbm,
    "adaboost": lambda _, rounds: ensemble.AdaBoostClassifier(n_estimators=rounds),
    "ksvm": _machine,
}


def _response(data: Inputs) -> Any:
    return (data.y.cat.codes if data.classes else data.y).to_numpy()


def fitted_scikit_learn(name: str, data: Inputs, effort: int) -> Callable[[], Any]:
    """Fit, and give the prediction that is still to be made."""
    return partial(_estimator(name, data, effort).fit(data.x, _response(data)).predict, data.new)


def _estimator(name: str, data: Inputs, effort: int) -> Any:
    estimator = _ESTIMATORS[name](data.classes, effort)
    if "random_state" in estimator.get_params():
        estimator.set_params(random_state=1)
    return estimator


def python_peers(name: str, data: Inputs, effort: int) -> dict[str, Callable[[], Any]]:
    """Each peer's fit and prediction, by the name of its library."""
    response = _response(data)
    peers: dict[str, Callable[[], Any]] = {}
    if name in _ESTIMATORS:
        estimator = _estimator(name, data, effort)
        peers["scikit-learn"] = lambda: estimator.fit(data.x, response).predict(data.new)
    if name == "glm":
        x, new = data.x.assign(intercept=1.0), data.new.assign(intercept=1.0)
        family = sm.families.Binomial() if data.classes else sm.families.Gaussian()
        model = partial(sm.GLM, response, x, family)
        peers["statsmodels"] = lambda: model().fit(maxiter=25).predict(new)
    return peers
