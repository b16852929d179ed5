"""nnet: what can be checked without R."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from rcompat import (
    ArgumentError,
    DataError,
    FitError,
    RCompatWarning,
    class_ind,
    datasets,
    fitted,
    nnet,
    nnetHess,
    predict,
    seeded,
    summary,
    which_is_max,
)
from rcompat.learners.neural import _train
from rcompat.learners.neural.kernels import _layout

iris = datasets.load("iris")
x, y = iris.iloc[:, :4], class_ind(iris["Species"])


def fit_quietly(*args, seed=1, **arguments):
    with seeded(seed):
        return nnet(*args, **{"size": 2, "trace": False} | arguments)


@pytest.mark.parametrize(
    "arguments, error, message",
    [
        ({"size": None}, ArgumentError, "'size'.* is required"),
        ({"size": 1.5}, ArgumentError, "whole number"),
        ({"size": 10**9, "MaxNWts": np.inf}, ArgumentError, "GiB"),
        ({"size": 10**5, "MaxNWts": np.inf}, ArgumentError, "optimiser's matrix"),
        ({"decay": [0.1, 0.2]}, ArgumentError, "'decay' must have length 19"),
        ({"decay": np.nan}, ArgumentError, "'decay'"),
        ({"Wts": np.zeros(18)}, ArgumentError, "'Wts' must have length 19"),
        ({"mask": [True]}, ArgumentError, "'mask' must have length 19"),
        ({"weights": [1, 2]}, ArgumentError, "'weights' must have length 150"),
        ({"reltol": -1}, ArgumentError, "'reltol'"),
        ({"maxit": -1}, ArgumentError, "'maxit'"),
        ({"skip": "yes"}, ArgumentError, "'skip'"),
        ({"x": x[:0], "y": y[:0]}, DataError, "no complete rows"),
        ({"x": x[:10]}, DataError, "'x' has 10 rows, but 'y' has 150"),
        ({"x": x.iloc[:, :0]}, DataError, "at least one input"),
        ({"x": x.replace(5.1, np.inf)}, DataError, "'Sepal.Length' of 'x' has infinite"),
        ({"y": y.replace(1.0, np.nan)}, DataError, "'y' has missing"),
        ({"y": iris["Species"]}, DataError, "class_ind"),
        ({"y": None}, TypeError, "'y' is required"),
        ({"subset": [1, 2]}, TypeError, "needs a formula"),
        ({"maxiter": 5}, TypeError, "did you mean 'maxit'"),
    ],
)
def test_bad_input_is_refused(arguments, error, message):
    with pytest.raises(error, match=message):
        fit_quietly(**{"x": x, "y": y} | arguments)


def test_a_formula_without_inputs_is_refused():
    with pytest.raises(DataError, match="at least one input"):
        fit_quietly("Species ~ 1", iris)


def test_an_infinite_direction_is_an_error_and_not_a_hang():
    with pytest.raises(FitError, match="direction is infinite"):
        fit_quietly([1e300], [1e150], size=0, skip=True, linout=True, rang=0, mask=[0, 1])


def test_classes_keep_their_labels_after_an_empty_one():
    later = iris[50:]
    with pytest.warns(RCompatWarning, match="group ‘setosa’ is empty"):
        fit = fit_quietly("Species ~ .", later, skip=True)
    assert fit.lev == ["setosa", "versicolor", "virginica"]
    assert (predict(fit, later, type="class") == later["Species"]).mean() > 0.9


def test_the_only_class_of_two_is_predicted():
    only = pd.DataFrame({"x": [1.0, 2, 3], "y": pd.Categorical(list("bbb"), list("ab"))})
    with pytest.warns(RCompatWarning, match="empty"):
        fit = fit_quietly("y ~ x", only)
    assert list(predict(fit, only, type="class")) == ["b"] * 3


def test_new_data_must_have_the_networks_columns():
    fit = fit_quietly(x, y)
    for columns in (x.iloc[:, :3], x.assign(extra=1.0)):
        with pytest.raises(DataError, match="columns, but the network 4"):
            predict(fit, columns)
    with pytest.raises(DataError, match="missing"):
        predict(fit, x.replace(5.1, np.nan))
    with pytest.raises(ArgumentError, match="type='class'"):
        predict(fit, x, type="class")
    assert predict(fit, x[:0]).shape == (0, 3)


def test_a_vector_is_a_column_for_a_network_with_one_input():
    fit = fit_quietly(x["Petal.Length"], y)
    assert_array_equal(predict(fit, x["Petal.Length"]), fitted(fit))


def test_edited_weights_are_used_or_refused():
    fit = fit_quietly(x, y)
    fit.wts = [0] * 19
    assert_array_equal(predict(fit, x[:2]), np.full((2, 3), 0.5))
    fit.wts = np.zeros(18)
    with pytest.raises(DataError, match="19 weights"):
        predict(fit, x)


def test_results_carry_the_index_and_inputs_are_untouched():
    data = iris.set_axis(np.arange(150)[::-1] // 2)
    data.iloc[3, 0] = np.nan
    start, before = np.linspace(-1, 1, 19), data.copy()
    fit = fit_quietly("Species ~ .", data, Wts=start)
    classes = predict(fit, data, type="class")
    assert classes.index.equals(data.index)
    assert list(np.flatnonzero(classes.isna())) == [3]
    assert fit.fitted_values.index.equals(data.index.delete(3))
    pd.testing.assert_frame_equal(data, before)
    assert_array_equal(start, np.linspace(-1, 1, 19))


def test_pickles_predict_and_print_alike():
    fit = fit_quietly("Species ~ .", iris, Hess=True)
    restored, restored_summary = pickle.loads(pickle.dumps([fit, summary(fit)]))
    assert_array_equal(predict(restored, iris), predict(fit, iris))
    assert_array_equal(restored.Hessian, fit.Hessian)
    assert (str(restored), str(restored_summary)) == (str(fit), str(summary(fit)))


@pytest.mark.parametrize("seed", range(8))
def test_shortcuts_change_no_bit(seed, monkeypatch):
    """Rough objectives, early rejection and kept hidden values against the plain method."""
    data = datasets.load("Glass" if seed % 2 else "Sonar").iloc[:, -6:]
    call = f"{data.columns[-1]} ~ .", data
    arguments = {"size": 7, "decay": seed // 4 / 10, "maxit": 300, "reltol": 1e-13, "seed": seed}
    quick = fit_quietly(*call, **arguments)
    rules = _train._rules
    plain_rules = {"rough_error": 0.0, "losses_only_grow": False}
    monkeypatch.setattr(_train, "_rules", lambda *given: rules(*given)._replace(**plain_rules))
    monkeypatch.setattr(_layout, "_KEPT_HIDDEN_VALUES", 0)
    plain = fit_quietly(*call, **arguments)
    assert_array_equal(quick.wts, plain.wts)
    assert quick.value == plain.value


def test_censored_hessian_stays_finite_for_a_nearly_impossible_case():
    arguments = {"size": 0, "skip": True, "censored": True, "Wts": [0, 0, 0, 400], "maxit": 0}
    fit = fit_quietly([1.0], [[1, 0]], **arguments, decay=1, Hess=True)
    assert_allclose(fit.Hessian, 2 * np.eye(4), atol=1e-12)


def test_helpers_refuse_bad_input():
    for values in ([], [1, np.nan]):
        with pytest.raises(DataError):
            which_is_max(values)
    with pytest.raises(DataError, match="4 inputs and 3 outputs"):
        nnetHess(fit_quietly(x, y), x, y.iloc[:, :2])
    with pytest.raises(ArgumentError, match="fitted network"):
        nnetHess("net", x, y)
