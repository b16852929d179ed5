import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone, is_classifier
from sklearn.inspection import permutation_importance
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import parity
import rcompat as rc
from rcompat import estimators as est
from tests.parity.support import r_eval

pytestmark = pytest.mark.filterwarnings("ignore::rcompat.RCompatWarning")

# Each estimator, with the R code that must give its predictions.
IN_R = [
    (
        est.NnetClassifier(size=3, decay=0.1, trace=False),
        "predict(nnet(f, d, size=3, decay=0.1, trace=FALSE), d, type='class')",
    ),
    (
        est.NnetRegressor(size=3, decay=0.1, trace=False),
        "predict(nnet(f, d, size=3, decay=0.1, trace=FALSE, linout=TRUE), d)",
    ),
    (
        est.LvqClassifier(k=1),
        "x <- model.matrix(f, d)[, -1]; lvqtest(lvq1(x, d$y, lvqinit(x, d$y, k=1)), x)",
    ),
    (est.SvmClassifier(cost=2), "predict(svm(f, d, cost=2), d)"),
    (est.SvmRegressor(), "predict(svm(f, d), d)"),
    (est.BaggingClassifier(nbagg=7), "predict(bagging(f, d, nbagg=7), d)"),
    (est.BaggingRegressor(nbagg=7), "predict(bagging(f, d, nbagg=7), d)"),
    (est.RandomForestClassifier(ntree=31), "predict(randomForest(f, d, ntree=31), d)"),
    (est.RandomForestRegressor(ntree=31), "predict(randomForest(f, d, ntree=31), d)"),
    (est.LdaClassifier(), "predict(lda(f, d), d)$class"),
    (est.QdaClassifier(), "predict(qda(f, d), d)$class"),
    (est.NaiveBayesClassifier(laplace=1), "predict(naiveBayes(f, d, laplace=1), d)"),
    (est.GlmClassifier(), "levels(d$y)[1 + (fitted(glm(f, binomial, d)) > 0.5)]"),
    (est.GlmRegressor(), "fitted(glm(f, gaussian, d))"),
    (est.RpartClassifier(minbucket=3), "predict(rpart(f, d, minbucket=3), d, type='class')"),
    (est.RpartRegressor(minbucket=3), "predict(rpart(f, d, minbucket=3), d)"),
]
PACKAGES = ["nnet", "class", "e1071", "ipred", "randomForest", "MASS", "rpart"]


def expected_failures(estimator):
    equivalence = "check_sample_weight_equivalence_on_dense_data"
    name = type(estimator).__name__
    if name.startswith("RandomForest"):
        return {
            equivalence: "R's weights are sampling probabilities, not counts",
            "check_classifiers_one_label_sample_weights": "R refuses a weight of 0",
        }
    if name.startswith("Rpart"):
        return {equivalence: "R's minsplit and minbucket count rows, whatever their weights"}
    if name == "GlmClassifier":
        return {equivalence: "the check's classes are separable, so the fit has no optimum"}
    return {}


@parametrize_with_checks(
    [estimator for estimator, _ in IN_R], expected_failed_checks=expected_failures
)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.fixture(scope="module")
def heart():
    table = rc.datasets.load("Heart").dropna()
    # Not in sorted order, so that R's levels and scikit-learn's classes differ.
    labels = table.pop("disease")
    return table, labels.cat.reorder_categories(labels.cat.categories[::-1])


@pytest.mark.live
@pytest.mark.parametrize("estimator, code", IN_R, ids=lambda x: type(x).__name__)
def test_random_state_is_rs_seed(estimator, code, heart):
    X, y = heart if is_classifier(estimator) else (heart[0].drop(columns="age"), heart[0]["age"])
    if isinstance(estimator, est.QdaClassifier):
        X = X.select_dtypes("number")  # a rare level is constant within a class
    shared = rc.get_random_seed()
    predicted = clone(estimator).set_params(random_state=7).fit(X, y).predict(X)
    np.testing.assert_array_equal(rc.get_random_seed(), shared)
    code = f"f <- y ~ .; harness$use_seed(7); as.vector({{{code}}})"
    expected = r_eval(code, PACKAGES, d=X.assign(y=y))["values"]
    if is_classifier(estimator):
        assert list(predicted) == expected
    else:
        np.testing.assert_allclose(predicted, expected, rtol=1e-10)


@pytest.mark.live
def test_columns_of_probabilities_follow_the_sorted_classes():
    glass = rc.datasets.load("Glass").iloc[::-1]
    X, y = glass.drop(columns="Type"), glass["Type"].cat.reorder_categories(list("571263"))
    ours = est.SvmClassifier(probability=True, random_state=2).fit(X, y).predict_proba(X)
    code = """harness$use_seed(2)
        p <- attr(predict(svm(y ~ ., d, probability=TRUE), d, probability=TRUE), "probabilities")
        p[, sort(colnames(p))]"""
    expected = r_eval(code, ["e1071"], d=X.assign(y=y))["values"]
    np.testing.assert_allclose(ours.ravel("F"), expected, rtol=1e-10)


def test_grid_search_in_two_processes_equals_the_serial_one(heart):
    forest = est.RandomForestClassifier(ntree=20, random_state=1)
    scores = [
        GridSearchCV(forest, {"mtry": [2, 6]}, cv=3, n_jobs=jobs, scoring="roc_auc")
        .fit(*heart)
        .cv_results_["mean_test_score"]
        for jobs in (1, 2)
    ]
    np.testing.assert_array_equal(*scores)
    assert min(scores[0]) > 0.8


@pytest.mark.parametrize("kind", [est.LdaClassifier, est.QdaClassifier])
@pytest.mark.parametrize("labels", [["b", "a"], [10, 2], [True, False]])
def test_a_prior_goes_by_label(kind, labels, heart):
    X, y = heart[0][["age"]], heart[1].cat.codes.map(dict(enumerate(labels)))
    for prior in (dict(zip(labels, (0.999, 0.001))), pd.Series([0.999, 0.001], labels)):
        assert set(kind(prior=prior).fit(X, y).predict(X)) == {labels[0]}


def test_pipeline_and_permutation_importance():
    iris = rc.datasets.load("iris")
    X, y = iris.drop(columns="Species"), iris["Species"]
    pipeline = make_pipeline(StandardScaler(), est.LdaClassifier()).fit(X, y)
    drops = permutation_importance(pipeline, X, y, random_state=0).importances_mean
    assert X.columns[drops.argmax()] == "Petal.Length"


def test_the_splitter_gives_the_benchmarks_folds(heart):
    accuracy = cross_val_score(est.LdaClassifier(), *heart, cv=est.BenchmarkFolds(n_repeats=2))
    tasks = parity.benchmark("Heart", "lda", repeats=2, engine="python", jobs=1).tasks
    np.testing.assert_allclose(100 * (1 - accuracy), tasks["error"])


def test_a_row_with_a_gap_is_refused_rather_than_dropped(heart):
    X, y = heart
    with pytest.raises(rc.DataError, match="'age' of X has missing"):
        est.SvmClassifier().fit(X, y).predict(X.assign(age=np.nan))
