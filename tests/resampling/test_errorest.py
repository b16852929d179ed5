import pickle

import numpy as np
import pytest

from rcompat import (
    ArgumentError,
    DataError,
    RCompatWarning,
    RDefectWarning,
    control_errorest,
    datasets,
    errorest,
    glm,
    seeded,
    svm,
)

iris, cars = datasets.load("iris"), datasets.load("mtcars")


def always(answer):
    return lambda formula, data: lambda new: [answer] * len(new)


def test_predictions_carry_the_index_and_the_data_is_left_alone():
    data = iris.set_axis(np.arange(150) // 2)
    before = data.copy()
    estimate = errorest("Species ~ .", data, model=svm, est_para={"predictions": True})
    assert estimate.predictions.index.equals(data.index)
    assert estimate.error == np.mean(estimate.predictions.array != data.Species.array)
    assert data.equals(before)


def test_text_serves_as_classes():
    data = iris.astype({"Species": str})
    assert errorest("Species ~ .", data, model=always("setosa")).error == 2 / 3


def test_transformed_variables_equal_columns_made_beforehand():
    with seeded(1):
        inline = errorest("log(mpg) ~ sqrt(wt)", cars, model=glm)
    with seeded(1):
        made = errorest("y ~ x", {"y": np.log(cars.mpg), "x": np.sqrt(cars.wt)}, model=glm)
    assert inline.error == pytest.approx(made.error, rel=1e-12)


@pytest.mark.parametrize("estimator", ["cv", "boot", ["boot", "632plus"]])
def test_estimates_pickle(estimator):
    settings = control_errorest(k=2, nboot=3, predictions=True, getmodels=True)
    estimate = errorest("Species ~ .", iris, model=svm, estimator=estimator, est_para=settings)
    assert str(pickle.loads(pickle.dumps(estimate))) == str(estimate)


def test_a_class_with_fewer_rows_than_folds_warns():
    with pytest.warns(RDefectWarning, match="class virginica has fewer rows"):
        errorest("Species ~ .", iris[:103], model=always("setosa"), est_para={"strat": True})


def test_rows_in_no_fold_warn():
    with pytest.warns(RDefectWarning, match="predicted by 0"):
        errorest("mpg ~ wt", cars, model=glm, est_para={"list_tindx": [[1, 2], [3]]})


def test_counts_below_one_fall_back_to_the_default():
    with pytest.warns(RCompatWarning, match="k < 1, using k=10"):
        assert control_errorest(k=0).k == 10


@pytest.mark.parametrize(
    "changes, error, message",
    [
        ({"model": None}, ArgumentError, "'model' must be a function"),
        ({"estimator": "jackknife"}, ArgumentError, "'estimator'"),
        ({"est_para": 5}, ArgumentError, "control_errorest"),
        ({"est_para": {"strat": "yes"}}, ArgumentError, "'strat'"),
        ({"est_para": {"list_tindx": [[0, 1]]}}, ArgumentError, "count from 1"),
        ({"est_para": {"list_tindx": [[151]]}}, ArgumentError, "beyond the last"),
        ({"estimator": "boot", "est_para": {"nboot": 10**9}}, ArgumentError, "GiB"),
        ({"subset": "Sepal.Length > 99"}, DataError, "no rows"),
        ({"model": always(1.0)}, DataError, "must return classes"),
        ({"predict": lambda fit, new: ["setosa"]}, DataError, "1 predictions for 150 rows"),
        ({"formula": "Surv(Sepal.Length, Petal.Width > 1) ~ ."}, NotImplementedError, "survival"),
    ],
)
def test_bad_input(changes, error, message):
    with pytest.raises(error, match=message):
        errorest(**{"formula": "Species ~ .", "data": iris, "model": svm} | changes)
