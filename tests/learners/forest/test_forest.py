"""What needs no R: refusals, warnings, differences from R, storage and labels."""

import math
import pickle
import signal
import threading

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal, assert_series_equal

import rcompat as rc
from rcompat import datasets, randomForest

iris = datasets.load("iris")
x, y = iris.iloc[:, :4], iris["Species"]
cars = datasets.load("mtcars")
breaks = datasets.load("warpbreaks")


def seeded_fit(*args, **arguments):
    with rc.seeded(1):
        return randomForest(*args, **{"ntree": 8} | arguments)


def assert_same_trees(fit, other):
    np.testing.assert_array_equal(fit.forest.xbestsplit, other.forest.xbestsplit)
    np.testing.assert_array_equal(fit.forest.nodepred, other.forest.nodepred)


@pytest.mark.parametrize(
    "arguments, message",
    [
        ({"x": x[:0], "y": y[:0]}, "no rows"),
        ({"x": x.iloc[:, :0]}, "no predictors"),
        ({"x": x.assign(bad=np.inf)}, "'bad' of 'x' has infinite"),
        ({"x": x.assign(bad=np.nan)}, "'bad' of 'x' has missing"),
        ({"x": x.assign(id=pd.Categorical(range(150)))}, "'id' has 150 levels"),
        ({"y": y[:9]}, "9 values"),
        ({"y": ["a"] * 150}, "two classes"),
        ({"y": y.mask(y.index == 3)}, "missing"),
        ({"y": np.full(150, np.inf)}, "infinite"),
        ({"xtest": x.iloc[:, :3]}, "3 columns"),
        ({"xtest": x, "ytest": y[:9]}, "9 values"),
        ({"xtest": x, "ytest": ["rose"] * 150}, "new level rose"),
        ({"ytest": y}, "needs 'xtest'"),
        ({"ntree": 0}, "ntree"),
        ({"ntree": 2**31 - 1}, "GiB"),
        ({"ntree": 2**31 - 1, "keep_forest": False}, "GiB"),
        ({"sampsize": 151}, "at most"),
        ({"sampsize": 0}, "sampsize"),
        ({"sampsize": [5, 5]}, "length 3"),
        ({"sampsize": [5, 5], "strata": [1, 2]}, "2 values"),
        ({"weights": np.zeros(150)}, "positive"),
        ({"classwt": {"rose": 1}}, "names of 'classwt'"),
        ({"classwt": [1, 1, 0]}, "positive"),
        ({"cutoff": [0.5, 0.5, 0]}, "positive"),
        ({"y": None, "weights": np.ones(150)}, "unsupervised"),
    ],
)
def test_bad_input_is_refused(arguments, message):
    with pytest.raises(rc.RCompatError, match=message):
        randomForest(**{"x": x, "y": y} | arguments)


@pytest.mark.parametrize(
    "arguments, message",
    [
        ({"x": x * 0}, "constant"),
        ({"maxnodes": 1}, "maxnodes"),
    ],
)
def test_errors_where_r_hangs(arguments, message):
    with pytest.raises(rc.RCompatError, match=message):
        randomForest(**{"x": x, "y": y} | arguments)


def test_samples_that_never_split_end_in_an_error():
    with pytest.raises(rc.FitError, match="could not be split"):
        randomForest([0, 0, 1], list("aba"), weights=[1, 1, 1e-300], sampsize=[1, 1])


def test_new_factors_are_recoded_by_label():
    fit = seeded_fit(breaks[["wool", "tension"]], breaks["breaks"])
    expected = fit.predict(breaks)
    rotated = breaks.assign(tension=breaks["tension"].cat.reorder_categories(["M", "H", "L"]))
    assert_series_equal(fit.predict(rotated), expected)
    assert_series_equal(fit.predict(breaks.tail(2).astype({"tension": str})), expected.tail(2))
    with pytest.raises(rc.DataError, match="new level X"):
        fit.predict(breaks.assign(tension="X"))
    with pytest.raises(rc.DataError, match="was a factor"):
        fit.predict(np.array([[1.0, 7.0]]))


def test_new_ordered_factors_are_recoded_by_label():
    esoph = datasets.load("esoph")
    fit, oldest = seeded_fit("ncases ~ .", esoph), esoph.tail(5)
    fewer = oldest.assign(agegp=oldest["agegp"].cat.remove_unused_categories())
    assert_series_equal(fit.predict(fewer), fit.predict(oldest))


def test_test_columns_are_matched_by_name():
    straight, reversed_ = (seeded_fit(x, y, xtest) for xtest in (x, x.iloc[:, ::-1]))
    assert_frame_equal(reversed_.test.votes, straight.test.votes)


def test_formula_may_transform_and_quote():
    by_formula = seeded_fit("mpg ~ log(wt) + `gross hp`", cars.rename(columns={"hp": "gross hp"}))
    logged = pd.DataFrame({"wt": list(map(math.log, cars["wt"])), "hp": cars["hp"]})
    assert_same_trees(by_formula, seeded_fit(logged, cars["mpg"]))


def test_vectors_for_all_rows_follow_the_subset():
    kept, strata, weights = np.arange(150) % 5 > 0, np.arange(150) % 2, np.arange(150) + 1
    by_subset = seeded_fit(
        "Species ~ .", iris, subset=kept, strata=strata, weights=weights, sampsize=[9, 20]
    )
    by_hand = seeded_fit(
        x[kept], y[kept], strata=strata[kept], weights=weights[kept], sampsize=[9, 20]
    )
    assert_same_trees(by_subset, by_hand)


def test_unsupervised_extras_cover_the_real_rows():
    fit = seeded_fit(x, xtest=x[:5], localImp=True)
    assert fit.localImportance.shape == (4, 150)
    assert list(np.diag(fit.test.proximity.iloc[:, 5:10])) == [1.0] * 5


def test_helpers_give_nan_where_r_stops():
    fit = seeded_fit(x, y, ntree=2)
    assert list(rc.margin(fit).isna()) == list(fit.oob_times == 0)
    assert rc.outlier(np.eye(2), ["a", "b"]).isna().all()


def test_combine_refuses_unlike_forests():
    fit = seeded_fit("breaks ~ .", breaks)
    with pytest.raises(rc.ArgumentError, match="levels"):
        rc.combine(fit, seeded_fit("breaks ~ .", breaks.astype({"tension": str})))
    with pytest.raises(rc.ArgumentError, match="type"):
        rc.combine(fit, seeded_fit(x, y))
    with pytest.warns(rc.RCompatWarning, match="different rows"):
        assert rc.combine(fit, seeded_fit("breaks ~ .", breaks[1:])).predicted is None


@pytest.mark.parametrize(
    "action, message",
    [
        (lambda: seeded_fit(x, y, strata=y), "no effect"),
        (lambda: seeded_fit(x, sampsize=[9, 9]), "one class only"),
        (lambda: seeded_fit("mpg ~ .", cars, corr_bias=True).predict(cars), "uncentred"),
        (lambda: seeded_fit(x, x.sum(axis=1), x, proximity=True), "twice"),
        (lambda: rc.rfcv(x, y, ntree=3, recursive=True), "wrong variables"),
        (lambda: rc.rfImpute("Wind ~ . - Day", datasets.load("airquality"), 1, 3), "'Day'"),
    ],
)
def test_misleading_behaviour_of_r_warns(action, message):
    with pytest.warns(rc.RDefectWarning, match=message):
        action()


def test_results_carry_the_index_and_inputs_are_untouched():
    frame = iris.set_axis(["row"] * 100 + list(map(str, range(50)))).sample(frac=1, random_state=1)
    before = frame.copy()
    fit = seeded_fit("Species ~ .", frame, localImp=True, proximity=True)
    extras = fit.predict(frame, type="prob", proximity=True, nodes=True)
    for labelled in (fit.y, fit.predicted, fit.votes, fit.localImportance.T, fit.proximity.T):
        assert labelled.index.equals(frame.index)
    for labelled in (extras.predicted, extras.proximity, extras.nodes, rc.outlier(fit)):
        assert labelled.index.equals(frame.index)
    assert_frame_equal(frame, before)


def test_one_row_and_no_complete_row():
    by_matrix = seeded_fit(x.to_numpy(), y)
    assert list(by_matrix.predict(x.iloc[0].to_list())) == ["setosa"]
    assert seeded_fit("Species ~ .", iris).predict(x[:3] * np.nan).isna().all()


def test_the_trace_does_not_change_the_forest(capsys):
    for data in (("Species ~ .", iris), ("mpg ~ .", cars)):
        assert_same_trees(seeded_fit(*data, do_trace=3), seeded_fit(*data))
    assert len(capsys.readouterr().out.splitlines()) == 3 + 4


@pytest.mark.parametrize("response", [y, x.sum(axis=1)], ids=["classes", "numbers"])
def test_pickles_predict_and_print_alike(response):
    fit = seeded_fit(x, response, x[:9], response[:9], keep_forest=True, importance=True)
    stored = pickle.loads(pickle.dumps(fit))
    assert str(stored) == str(fit)
    assert_frame_equal(stored.predict(x, nodes=True).nodes, fit.predict(x, nodes=True).nodes)
    assert_frame_equal(rc.importance(stored), rc.importance(fit))
    assert_series_equal(stored.test.predicted, fit.test.predicted)


def test_a_stored_forest_grows_once_it_has_its_data():
    stored = pickle.loads(pickle.dumps(seeded_fit("Species ~ .", iris)))
    with pytest.raises(rc.ArgumentError, match="'data' again"):
        rc.grow(stored, 2)
    assert rc.grow(stored, 2, data=iris).forest.ntree == 10


def test_ctrl_c_stops_a_fit():
    seeded_fit("mpg ~ .", cars, importance=True)
    timer = threading.Timer(0.1, signal.raise_signal, [signal.SIGINT])
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        randomForest("mpg ~ .", cars, importance=True, nPerm=10**9)
    timer.join()
