"""One, two and seven threads give the same bits, and leave the stream at the same place."""

import multiprocessing
import os
import signal
import threading

import numpy as np
import pandas as pd
import pytest

import rcompat as rc
from rcompat import datasets
from rcompat.base import _blocks, _threads
from rcompat.jit import _threads as pool
from rcompat.learners.forest import _trees
from rcompat.learners.tree import _grower

pytestmark = pytest.mark.filterwarnings("ignore::rcompat.RCompatWarning")

GLASS = datasets.load("Glass").rename(columns={"Type": "y"})
AIR = datasets.load("airquality").rename(columns={"Temp": "y"})
HOUSES = datasets.load("BostonHousing").rename(columns={"medv": "y"}).iloc[:200]
X, Y = GLASS.drop(columns="y").round(0), GLASS.y  # rounded, so that there are ties to draw for


def bagging(data, **arguments):
    fit = rc.bagging("y ~ .", data, nbagg=10, **arguments)
    return fit.err, fit.predict(data), fit.predict(data, aggregation="average")


def svm(data, **arguments):
    fit = rc.svm("y ~ .", data, cross=4, probability=True, **arguments)
    scores = fit.MSE if data is HOUSES else fit.accuracies
    return fit.coefs, fit.rho, fit.probA, fit.sigma, scores, fit.predict(data)


def ksvm():
    fit = rc.ksvm("y ~ .", GLASS, cross=3)
    return fit.cross, fit.predict(GLASS, type="decision")


def rpart(data):
    fit = rc.rpart("y ~ .", data, cp=0, minsplit=4)
    return fit.cptable, fit.predict(data), rc.xpred_rpart(fit, cp=[0.1, 0.01])


def forest(data):
    fit = rc.randomForest("y ~ .", data, ntree=9, importance=True, proximity=True)
    new = fit.predict(data, nodes=True)
    return fit.importance, fit.importanceSD, fit.proximity, new.predicted, new.nodes


def errorest(model, data, estimator, **arguments):
    settings = rc.control_errorest(k=4, nboot=9, predictions=True)
    found = rc.errorest(
        "y ~ .", data, model=model, estimator=estimator, est_para=settings, **arguments
    )
    return found.error, found.predictions


CASES = {
    "tune": lambda: [rc.tune_svm("y ~ .", data=GLASS[::2], cost=[1, 4]).performances],
    "tune, where some fits draw": lambda: [
        rc.tune(rc.rpart, "y ~ .", data=HOUSES, ranges={"xval": [0, 2, 0]}).performances
    ],
    "errorest": lambda: errorest(rc.svm, GLASS, "cv"),
    "errorest by bootstrap": lambda: errorest(rc.rpart, HOUSES, "boot", xval=0),
    "errorest, where predictions draw": lambda: errorest(
        rc.knn3, X.assign(y=Y), "boot", predict=lambda fit, new: fit.predict(new, type="class")
    ),
    "bagging": lambda: bagging(GLASS, coob=True),
    "bagging with gaps": lambda: bagging(AIR, keepX=False),
    "svm": lambda: svm(GLASS),
    "svm for numbers": lambda: svm(HOUSES),
    "ksvm": ksvm,
    "rpart": lambda: rpart(GLASS),
    "rpart with gaps": lambda: rpart(AIR),
    "forest": lambda: forest(GLASS),
    "forest for numbers": lambda: forest(HOUSES),
    "gbm": lambda: [rc.gbm("y ~ .", "gaussian", AIR, n_trees=9).predict(AIR, n_trees=9)],
    "nnet": lambda: [rc.nnet("y ~ .", GLASS, size=2, maxit=5, trace=False).predict(GLASS)],
    "knn": lambda: vars(rc.knn(X[::2], X, Y[::2], k=4, l=2, prob=True)).values(),
    "knn_cv": lambda: [rc.knn_cv(X, Y, k=2)],
    "knn1": lambda: [rc.knn1(X[::2], X, Y[::2])],
    "knnreg": lambda: [rc.knnreg(X, GLASS.Na).predict(X)],
}


@pytest.fixture(autouse=True)
def pools(monkeypatch):
    """All work counts as long, and blocks are short. Lists the number of threads of each pool."""
    sizes, start = [], pool.ThreadPoolExecutor
    monkeypatch.setattr(_threads, "_LEAST_SHARE", 1.0)
    monkeypatch.setattr(pool, "ThreadPoolExecutor", lambda n, **k: sizes.append(n) or start(n, **k))
    yield sizes
    rc.set_threads(None)


def outcome(case, threads):
    rc.set_threads(threads)
    rc.set_seed(1)
    return [*case(), rc.get_random_seed()]


def assert_same(found, expected):
    for ours, theirs in zip(found, expected, strict=True):
        pd.testing.assert_frame_equal(
            *(pd.DataFrame(x if np.ndim(x) else [x]) for x in (ours, theirs)), check_exact=True
        )


@pytest.mark.parametrize("name", CASES)
def test_the_same_bits(name, pools, monkeypatch):
    expected = outcome(CASES[name], 1)
    assert not pools
    monkeypatch.setattr(_blocks, "_BLOCK_ROWS", 13)
    monkeypatch.setattr(_blocks, "_FEWEST_ROWS_UNCOPIED", 1)
    monkeypatch.setattr(_trees, "_BLOCK", 13)
    monkeypatch.setattr(_grower, "_STEPS_AT_ONCE", 5)
    for threads in (2, 7):
        assert_same(outcome(CASES[name], threads), expected)
        assert threads in pools


def test_a_fold_whose_splits_an_earlier_one_makes_negligible(monkeypatch):
    """The rule is widened, as real data hardly ever comes near it."""
    expected = outcome(lambda: rpart(GLASS), 1)
    monkeypatch.setattr(_grower, "NEGLIGIBLE", 1.0)
    assert_same(outcome(lambda: rpart(GLASS), 7), expected)


def test_a_users_learner_stays_in_the_users_thread():
    seen = set()

    def learner(formula, data):
        seen.add(threading.current_thread())
        return rc.rpart(formula, data, xval=0)

    outcome(lambda: errorest(learner, HOUSES, "cv"), 7)
    assert seen == {threading.current_thread()}


def test_small_fits_start_no_thread(pools, monkeypatch):
    monkeypatch.setattr(_threads, "_LEAST_SHARE", 4e6)
    for name in ("bagging with gaps", "svm", "rpart", "forest", "gbm", "knn"):
        outcome(CASES[name], 7)
    assert not pools


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
def test_ctrl_c_ends_every_thread():
    noise = np.random.RandomState(1).normal(size=(3000, 5))
    rc.svm(noise[:50], noise[:50, 0], cross=2)  # compiled before the clock runs
    rc.set_threads(2)
    before = threading.active_count()
    alarm = threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT))
    alarm.start()
    with pytest.raises(KeyboardInterrupt):
        rc.svm(noise, noise[:, 0] ** 2, probability=True, kernel="linear", cost=1e9)
    alarm.join()
    assert threading.active_count() == before


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_fork_after_threads_uses_threads_too():
    expected = outcome(CASES["bagging"], 2)
    child = multiprocessing.get_context("fork").Process(
        target=lambda: assert_same(outcome(CASES["bagging"], 2), expected)
    )
    child.start()
    child.join(60)
    assert child.exitcode == 0
