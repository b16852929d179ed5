import pickle

import numpy as np
import pandas as pd
import pytest

from rcompat import (
    ArgumentError,
    DataError,
    FormulaError,
    RDefectWarning,
    bagging,
    datasets,
    ipredbagg,
    seeded,
)

iris, mtcars, cars = map(datasets.load, ("iris", "mtcars", "cu.summary"))


@pytest.fixture(autouse=True)
def private_stream():
    with seeded(1):
        yield


def mean_of_trees(fit, newdata, **options):
    return np.mean([member.btree.predict(newdata, **options) for member in fit.mtrees], axis=0)


@pytest.mark.parametrize(
    "formula, data, options, error, message",
    [
        ("mpg ~ .", mtcars[:0], {}, DataError, "no usable rows"),
        ("mpg ~ 1", mtcars, {}, FormulaError, "no predictors"),
        ("mpg ~ .", None, {}, ArgumentError, "'data'"),
        ("mpg ~ .", mtcars.assign(mpg=np.inf), {}, DataError, "infinite"),
        ("Species ~ .", iris[:51], {}, DataError, "only the first class, 'setosa'"),
        ("mpg ~ .", mtcars, {"nbagg": 0}, ArgumentError, "'nbagg'"),
        ("mpg ~ .", mtcars, {"nbagg": 10**9}, ArgumentError, "GiB"),
        ("mpg ~ .", mtcars, {"ns": 10**9}, ArgumentError, "GiB"),
        ("mpg ~ .", mtcars, {"ns": 0}, ArgumentError, "'ns'"),
        ("mpg ~ .", mtcars, {"coob": True, "keepX": False}, ArgumentError, "keepX"),
        ("mpg ~ .", mtcars, {"cp": 0}, TypeError, "no argument 'cp'"),
        ("mpg ~ .", mtcars, {"comb": [1]}, NotImplementedError, "comb"),
        ("Surv(wt, am) ~ hp", mtcars, {}, NotImplementedError, "survival"),
    ],
)
def test_bad_input_is_refused(formula, data, options, error, message):
    with pytest.raises(error, match=message):
        bagging(formula, data, **options)


def test_x_and_y_must_be_equally_long():
    with pytest.raises(DataError, match="each of the 32 rows"):
        ipredbagg([1.0, 2.0], mtcars)


def test_a_removed_variable_is_used_with_a_warning():
    with pytest.warns(RDefectWarning, match="wt included"):
        assert "wt" in bagging("mpg ~ . - wt", mtcars).X


def test_a_row_without_predictors_shifts_no_other():
    fit, newdata = bagging("Species ~ .", iris), iris[::30].copy()
    expected = fit.predict(newdata, "prob")
    newdata.iloc[1, :4] = np.nan
    assert fit.predict(newdata, "prob").drop(index=30).equals(expected.drop(index=30))


def test_unusable_training_rows_shift_no_other():
    y = mtcars.mpg.mask(np.arange(32) == 0)
    with seeded(2):
        gapped = ipredbagg(y, mtcars[["wt", "hp"]], ns=40)
    with seeded(2):
        complete = ipredbagg(y[1:], mtcars[["wt", "hp"]][1:], ns=40)
    assert gapped.predict(aggregation="weighted")[1:].equals(
        complete.predict(aggregation="weighted")
    )


def test_a_lone_row_out_of_bag_gets_its_own_vote():
    fit = bagging("Species ~ .", iris, ns=149, nbagg=10)
    left_out = {np.setdiff1d(np.arange(150), member.bindx - 1).item() for member in fit.mtrees}
    assert set(fit.predict(type="prob").dropna().index) == left_out


def test_averages_for_one_row_and_without_the_last_class():
    fit = bagging("Species ~ .", iris[:101])
    assert {len(member.btree.parms.prior) for member in fit.mtrees} == {2, 3}
    averages = fit.predict(iris[100:101], "prob", "average")
    np.testing.assert_allclose(averages, mean_of_trees(fit, iris[100:101]))


def test_expressions_are_evaluated_on_new_data():
    with seeded(2):
        by_formula = bagging("mpg ~ log(wt)", mtcars).predict(mtcars)
    logged = mtcars.assign(wt=np.log(mtcars.wt))
    with seeded(2):
        assert by_formula.equals(bagging("mpg ~ wt", logged).predict(logged))


def test_a_regression_is_pruned():
    fit = bagging("mpg ~ .", mtcars).prune(1)
    means = [mtcars.mpg.to_numpy()[member.bindx - 1].mean() for member in fit.mtrees]
    np.testing.assert_allclose(fit.predict(mtcars), np.mean(means))


def test_a_predictor_may_be_named_y():
    with seeded(2):
        expected = ipredbagg(mtcars.mpg, mtcars[["wt"]]).predict()
    with seeded(2):
        assert ipredbagg(mtcars.mpg, {"y": mtcars.wt}).predict().equals(expected)


@pytest.mark.parametrize("keepX", [True, False])
def test_a_stored_ensemble_predicts_alike(keepX):
    fit = bagging("Type ~ .", cars.dropna(), nbagg=5, keepX=keepX)
    stored = pickle.loads(pickle.dumps(fit))
    assert stored.predict(cars, "prob").equals(fit.predict(cars, "prob"))
    assert str(stored.summary()) == str(fit.summary())


def test_results_carry_the_index_and_inputs_stay():
    shuffled = cars.sample(frac=1, random_state=0)
    before = shuffled.copy(deep=True)
    fit = bagging("Price ~ .", shuffled)
    assert fit.predict(shuffled).index.equals(shuffled.index)
    assert fit.predict().index.equals(shuffled.dropna().index)
    assert len(fit.predict(shuffled[:0])) == 0
    pd.testing.assert_frame_equal(fit.X, shuffled.dropna().drop(columns="Price"), check_dtype=False)
    pd.testing.assert_frame_equal(shuffled, before)
