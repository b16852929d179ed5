import pickle
import signal
import threading
import time

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

import rcompat
from rcompat import (
    ArgumentError,
    DataError,
    FitError,
    FormulaError,
    RDefectWarning,
    datasets,
    na_rpart,
    plotcp,
    rpart,
    rpart_control,
    seeded,
    xpred_rpart,
)

iris, mtcars, cars = map(datasets.load, ("iris", "mtcars", "cu.summary"))
air, stagec = datasets.load("airquality"), datasets.load("stagec")


def many_levels(count):
    rows = np.arange(6 * count)
    classes = np.random.default_rng(0).choice(list("abc"), len(rows))
    return pd.DataFrame({"x": pd.Categorical(rows % count), "y": classes})


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


@pytest.mark.parametrize(
    "formula, data, options, error, message",
    [
        ("mpg ~ .", mtcars[:0], {}, DataError, "no usable rows"),
        ("mpg ~ 1", mtcars, {}, FormulaError, "no predictors"),
        ("mpg ~ wt", mtcars.assign(mpg=np.inf), {}, DataError, "'mpg' has infinite"),
        ("Ozone ~ .", air, {"na_action": "na.pass"}, DataError, "'Ozone' has missing"),
        ("mpg ~ .", mtcars, {"weights": np.zeros(32)}, ArgumentError, "all zero"),
        ("mpg ~ .", mtcars, {"weights": [1, 2]}, ArgumentError, "'weights' has 2 values"),
        ("mpg ~ .", mtcars, {"weights": [np.nan] + [1] * 31}, ArgumentError, "'weights'"),
        ("mpg ~ .", mtcars, {"cost": [1, 2]}, ArgumentError, "'cost' must have length 10"),
        ("mpg ~ wt", mtcars, {"cost": 0}, ArgumentError, "positive"),
        ("mpg ~ .", mtcars, {"xval": [1, 2]}, ArgumentError, "'xval'"),
        ("mpg ~ .", mtcars, {"maxdepth": 31}, ArgumentError, "at most 30"),
        ("mpg ~ .", mtcars, {"minbucket": -1}, ArgumentError, "minbucket"),
        ("mpg ~ .", mtcars, {"cp": "small"}, ArgumentError, "'cp'"),
        ("mpg ~ .", mtcars, {"control": 3}, ArgumentError, "rpart_control"),
        ("mpg ~ .", mtcars, {"method": "tree"}, ArgumentError, "'method'"),
        ("mpg ~ .", mtcars, {"method": "exp"}, DataError, "Surv"),
        ("mpg ~ .", mtcars, {"method": {"split": print}}, NotImplementedError, "user-written"),
        ("mpg ~ .", mtcars, {"min_split": 2}, TypeError, "did you mean 'minsplit'"),
        ("mpg ~ .", mtcars, {"wieghts": 2}, TypeError, "did you mean 'weights'"),
        ("mpg ~ .", mtcars, {"control": {"cpp": 0}}, TypeError, "did you mean 'cp'"),
        ("cbind(am, mpg) ~ wt", mtcars, {}, DataError, "times must be above 0"),
        ("cbind(wt, -mpg) ~ hp", mtcars, {}, DataError, "must not be negative"),
        ("cbind(wt, mpg) ~ hp", mtcars, {"method": "anova"}, DataError, "needs a vector"),
        ("Surv(wt, 0 * am) ~ hp", mtcars, {}, DataError, "no deaths"),
        ("Species ~ . + offset(Sepal.Width)", iris, {}, ArgumentError, "no offset"),
        ("Species ~ .", iris, {"parms": {"loss": np.ones((3, 3))}}, ArgumentError, "diagonal"),
        ("Species ~ .", iris, {"parms": {"loss": np.zeros(9)}}, ArgumentError, "row of zeros"),
        ("Species ~ .", iris, {"parms": {"loss": [0, 1, 1, 0]}}, ArgumentError, "length 9"),
        ("Species ~ .", iris, {"parms": {"split": "twoing"}}, ArgumentError, "'split'"),
        ("Species ~ .", iris, {"parms": {"shrink": 1}}, ArgumentError, "'parms'"),
        ("y ~ x", many_levels(36), {}, DataError, "x has 36 levels"),
    ],
)
def test_bad_input_is_refused(formula, data, options, error, message):
    with pytest.raises(error, match=message):
        rpart(formula, data, **options)


@pytest.mark.parametrize(
    "action, message",
    [
        (
            lambda: rpart("am > 0 ~ .", mtcars, method="c", parms={"loss": [0, 1, 2, 0]}),
            "transpose",
        ),
        (lambda: xpred_rpart(rpart("mpg ~ wt + hp", mtcars, cost=[1, 2])), "ignores 'cost'"),
        (lambda: rpart("mpg ~ .", mtcars, control=rpart_control(), cp=0), "cp is ignored"),
        (lambda: rpart("mpg ~ .", mtcars, minsplit=1), "give minbucket=1"),
        (lambda: rpart("mpg ~ 0 + wt + hp", mtcars), "first predictor, wt"),
        (lambda: rpart("mpg ~ .", mtcars, xval=np.arange(32) % 4), "from 1"),
        (lambda: rpart("carb ~ wt", mtcars, method="poisson").residuals("pearson"), "divided by 0"),
    ],
)
def test_misleading_behaviour_of_r_warns(action, message):
    with pytest.warns(RDefectWarning, match=message):
        action()


def test_an_undefined_deviance_is_refused():
    counts = pd.DataFrame({"x": [1, 1, 2, 2], "y": [0, 3, 5, 6]})
    with pytest.raises(FitError, match="weight 0"):
        rpart("y ~ x", counts, [1, 0, 1, 1], method="poisson", parms={"shrink": 0}, minsplit=2)


def test_probabilities_cover_a_last_level_that_never_occurs():
    probabilities = rpart("Species ~ .", iris[:100]).predict(iris.iloc[[0, 60]])
    assert probabilities.to_numpy().tolist() == [[1, 0, 0], [0, 1, 0]]


def test_a_single_row_gives_a_matrix():
    fit = rpart("Species ~ .", iris)
    np.testing.assert_array_equal(fit.predict(iris[:1], "matrix"), fit.predict(iris, "matrix")[:1])


def test_a_constant_response_has_a_summary():
    assert "mean=2, MSE=0" in str(rpart("mpg ~ .", mtcars.assign(mpg=2)).summary())


def test_xpred_fills_and_labels_any_number_of_columns():
    fit, folds = rpart("mpg ~ .", mtcars, xval=0), np.arange(32) % 2 + 1
    predictions = xpred_rpart(fit, folds, cp=[2, 0.5, 0.1, 0.05, 0.02, 0])
    assert list(predictions.columns) == ["2.00", "0.50", "0.10", "0.05", "0.02", "0.00"]
    other_fold = np.where(folds == 1, mtcars.mpg[folds == 2].mean(), mtcars.mpg[folds == 1].mean())
    np.testing.assert_allclose(predictions, np.tile(other_fold[:, None], 6))


def test_xpred_without_surrogates_agrees_with_xerror():
    folds = np.arange(len(air)) % 5 + 1
    fit = rpart(
        "Temp ~ Ozone", air.assign(unused=1), None, None, "na.pass", maxsurrogate=0, xval=folds
    )
    squares = ((xpred_rpart(fit, folds).sub(air.Temp, axis=0)) ** 2).sum()
    np.testing.assert_allclose(squares[1:] / fit.frame.dev[1], fit.cptable.xerror[1:])


def test_dicts_are_matched_by_name():
    by_name = rpart("mpg ~ wt + hp", mtcars, cost={"hp": 1, "wt": 9}, xval=0)
    assert by_name.frame["var"][1] == "hp"


def test_results_carry_the_index_and_inputs_stay():
    shuffled = air.sample(frac=1, random_state=0).rename(index=lambda row: row % 7)
    before = shuffled.copy(deep=True)
    fit = rpart("Ozone ~ .", shuffled)
    assert fit.predict(shuffled).index.equals(shuffled.index)
    for result in (fit.where, fit.predict(), fit.residuals(), xpred_rpart(fit)):
        assert result.index.equals(shuffled.index[shuffled.Ozone.notna()])
    assert len(fit.predict(shuffled[:0])) == 0
    pd.testing.assert_frame_equal(shuffled, before)


def test_new_data_is_checked():
    fit = rpart("Price ~ Type + Mileage", cars)
    with pytest.raises(DataError, match="new level Truck"):
        fit.predict({"Type": "Truck", "Mileage": 20})
    with pytest.raises(ArgumentError, match="needs a classification tree"):
        fit.predict(cars, type="class")


def test_pruning_leaves_the_tree_alone():
    fit = rpart("Price ~ .", cars)
    text = str(fit.summary())
    assert len(fit.prune(0.1).frame) < len(fit.frame)
    assert str(fit.summary()) == text


@pytest.mark.parametrize("formula", ["Type ~ .", "Price ~ ."])
def test_a_stored_tree_predicts_and_prints_alike(formula):
    fit = rpart(formula, cars).prune(0.02)
    stored = pickle.loads(pickle.dumps(fit))
    assert stored.predict(cars).equals(fit.predict(cars))
    assert str(stored.summary()) == str(fit.summary())
    with pytest.raises(DataError, match="x=True"):
        xpred_rpart(stored)


def test_a_tree_stored_with_its_data_cross_validates():
    fit = rpart("Price ~ .", cars, x=True)
    with seeded(1):
        expected = xpred_rpart(fit)
    with seeded(1):
        assert xpred_rpart(pickle.loads(pickle.dumps(fit))).equals(expected)


def test_absurd_settings_cost_nothing():
    fit = rpart("mpg ~ .", mtcars, xval=2**31 - 1, maxcompete=10**9, maxsurrogate=10**9)
    assert fit.frame.ncompete[1] == 9


def test_ctrl_c_stops_the_search_of_a_large_factor():
    rpart("y ~ x", many_levels(4))
    timer = threading.Timer(0.2, signal.raise_signal, [signal.SIGINT])
    started = time.process_time()
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        rpart("y ~ x", many_levels(35))
    assert time.process_time() - started < 10  # the search itself takes minutes


def test_na_rpart_drops_only_empty_rows():
    frame = pd.DataFrame({"a": [1, np.nan, np.nan], "b": ["x", "y", None]})
    assert na_rpart(frame).index.tolist() == [0, 1]
    assert len(rpart("Ozone ~ .", air, na_action=na_rpart).where) == air.Ozone.count()


@pytest.mark.parametrize(
    "formula, data, label",
    [
        ("Species ~ .", iris, "setosa\n50/0/0"),
        ("Price ~ .", cars, "Type=Small"),
        ("Surv(pgtime, pgstat) ~ grade", stagec, "grade< 2.5"),
        ("mpg ~ wt", mtcars[:5], "21\nn=5"),
    ],
)
def test_the_drawing_labels_every_node_and_branch(formula, data, label):
    fit, ax = rpart(formula, data), plt.subplots()[1]
    assert rcompat.plot(fit, uniform=False, ax=ax) is ax
    texts = [text.get_text() for text in ax.texts]
    assert len(texts) == 2 * len(fit.frame) - 1
    assert label in texts


def test_plotcp_marks_one_standard_error_above_the_least():
    fit = rpart("Price ~ .", cars)
    best = fit.cptable.loc[fit.cptable.xerror.idxmin()]
    assert plotcp(fit).lines[-1].get_ydata()[0] == best.xerror + best.xstd
    with pytest.raises(DataError, match="no cross-validation"):
        plotcp(rpart("Price ~ .", cars, xval=0))
