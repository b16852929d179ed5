import pickle

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

from rcompat import (
    ArgumentError,
    DataError,
    FitError,
    RDefectWarning,
    datasets,
    gbm,
    gbm_fit,
    gbm_more,
    gbm_perf,
    predict,
    seeded,
    summary,
)
from tests.parity.support import r_eval

BIRTHS = datasets.load("birthwt").astype({"race": "category"})


def boosted(
    formula="bwt ~ age + lwt + race", loss="gaussian", data=BIRTHS, n_trees=20, **arguments
):
    with seeded(1):
        return gbm(formula, loss, data, n_trees=n_trees, **arguments)


@pytest.mark.parametrize(
    "arguments, message",
    [
        ({"data": BIRTHS[:0]}, "no rows"),
        ({"data": BIRTHS.assign(age=np.nan)}, "age has only missing"),
        ({"data": BIRTHS.assign(bwt=np.inf)}, "infinite"),
        ({"data": BIRTHS.assign(bwt=1), "loss": "bernoulli"}, "both classes"),
        ({"loss": "adaboost"}, "numeric in"),
        ({"weights": "0 * age"}, "not all zero"),
        ({"formula": "bwt ~ age + offset(log(smoke))"}, "offset"),
        ({"formula": "bwt ~ poly(age, 2)"}, "several columns"),
    ],
)
def test_bad_data_is_named(arguments, message):
    with pytest.raises(DataError, match=message):
        boosted(**arguments)


@pytest.mark.parametrize(
    "arguments",
    [
        {"n_trees": 0},
        {"n_trees": 2 * 10**9},
        {"bag_fraction": 1.5},
        {"train_fraction": 2},
        {"shrinkage": np.nan},
        {"n_minobsinnode": -1},
        {"var_monotone": [1, 0]},
        {"var_monotone": [2, 0, 0]},
        {"cv_folds": 1000},
    ],
)
def test_bad_arguments_are_named(arguments):
    with pytest.raises(ArgumentError, match=next(iter(arguments)).removeprefix("n_")):
        boosted(**arguments)


def test_the_second_argument_is_the_distribution():
    with pytest.raises(ArgumentError, match="data="):
        gbm("bwt ~ age", BIRTHS)


def test_other_losses_say_that_they_are_not_built():
    with pytest.raises(NotImplementedError, match="poisson"):
        boosted(loss="poisson")


def test_lengths_must_agree():
    with pytest.raises(DataError, match="189 rows, but 'y' has 5"):
        gbm_fit(BIRTHS[["age"]], BIRTHS.low[:5])
    fit = gbm_fit(BIRTHS[["age", "lwt"]], BIRTHS.low, verbose=False)
    with pytest.raises(DataError, match="1 columns, not 2"):
        predict(fit, BIRTHS[["age"]], 1)


def test_a_start_that_never_settles_is_an_error():
    with pytest.raises(FitError, match="starting value"):
        boosted("low ~ age + offset(smoke)", "bernoulli", BIRTHS.assign(low=0))


def test_numbers_are_not_taken_for_a_factors_codes():
    with pytest.raises(DataError, match="race must be a factor"):
        predict(boosted(), BIRTHS.assign(race=7), 5)


def test_new_rows_are_scaled_as_in_training():
    fit = boosted("bwt ~ scale(lwt)")
    np.testing.assert_array_equal(predict(fit, BIRTHS[:9], 20), fit.fit[:9])


def test_variables_only_in_an_interaction_keep_their_names():
    assert boosted("bwt ~ age:lwt + smoke").var_names.tolist() == ["smoke", "age", "lwt"]


def test_cross_validation_takes_functions_and_a_single_tree():
    direct = boosted("bwt ~ log(lwt)", n_trees=1, cv_folds=3)
    prepared = boosted(
        "bwt ~ lwt", data=BIRTHS.assign(lwt=np.log(BIRTHS.lwt)), n_trees=1, cv_folds=3
    )
    np.testing.assert_array_equal(direct.cv_fitted, prepared.cv_fitted)


@pytest.mark.parametrize("keep_data", [True, False])
def test_more_trees_continue_the_fit(keep_data):
    with seeded(1):
        first = gbm("bwt ~ age + lwt + race", "gaussian", BIRTHS, n_trees=8, keep_data=keep_data)
        both = gbm_more(first, 12, None if keep_data else BIRTHS)
    assert first.n_trees == 8
    np.testing.assert_array_equal(predict(both, BIRTHS, 20), boosted().fit)


def test_rs_misleading_habits_warn():
    with pytest.warns(RDefectWarning, match="reverses"):
        fit = boosted("low ~ lwt", "adaboost", var_monotone=[1])
    assert (np.diff(predict(fit, BIRTHS.sort_values("lwt"), 20)) <= 0).all()
    with pytest.warns(RDefectWarning, match="not their weights"):
        boosted(weights="age", cv_folds=2)
    with pytest.warns(RDefectWarning, match="ignored"):
        gbm_more(fit, 1, weights=BIRTHS.age)


def test_the_test_method_needs_held_out_rows():
    with pytest.raises(FitError, match="no test error"):
        gbm_perf(boosted(), plot_it=False, method="test")


def test_results_carry_the_index_and_inputs_are_left_alone():
    shuffled = BIRTHS.sample(frac=1, random_state=1).set_axis(list("abc") * 63)
    before = shuffled.copy()
    fit = boosted(data=shuffled, cv_folds=2)
    for result in (
        fit.fit,
        fit.cv_fitted,
        predict(fit, shuffled, 3),
        predict(fit, shuffled, [1, 2]),
    ):
        assert result.index.equals(shuffled.index)
    pd.testing.assert_frame_equal(shuffled, before)


def test_predictions_do_not_depend_on_the_block_of_rows():
    fit, many = boosted(interaction_depth=3), pd.concat([BIRTHS] * 12)
    np.testing.assert_array_equal(predict(fit, many, 20), np.tile(fit.fit, 12))


def test_models_survive_pickling():
    fit = boosted(interaction_depth=3, cv_folds=2)
    restored = pickle.loads(pickle.dumps(fit))
    assert str(restored) == str(fit)
    grown = []
    for model in (fit, restored):
        with seeded(2):
            grown.append(predict(gbm_more(model, 5), BIRTHS, 25))
    np.testing.assert_array_equal(*grown)


def test_plots_draw_on_the_given_axes():
    fit = boosted(train_fraction=0.8)
    _, (bars, errors) = plt.subplots(2)
    table = summary(fit, cBars=2, ax=bars)
    assert [bar.get_width() for bar in bars.patches] == table.rel_inf.tolist()[:2]
    best = gbm_perf(fit, oobag_curve=True, ax=errors)
    np.testing.assert_array_equal(errors.lines[1].get_ydata(), fit.valid_error)
    assert errors.lines[-1].get_xdata()[0] == best
    plt.close("all")


@pytest.mark.live
def test_held_out_fits_are_those_of_a_data_frame_and_not_of_a_tibble():
    code = (
        "set.seed(1); gbm::gbm(bwt ~ age + lwt + race, 'gaussian', {}(d), n.trees = 20, "
        "cv.folds = 3, n.cores = 1)$cv.fitted"
    )
    of_frame, of_tibble = (
        r_eval(code.format(holder), ["gbm"], d=BIRTHS)["values"]
        for holder in ("as.data.frame", "tibble::as_tibble")
    )
    np.testing.assert_array_equal(boosted(cv_folds=3, n_cores=1).cv_fitted, of_frame)
    assert not np.allclose(of_tibble, of_frame)
