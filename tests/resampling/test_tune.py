import pickle

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from rcompat import (
    ArgumentError,
    DataError,
    FitError,
    datasets,
    glm,
    lda,
    plot,
    predict,
    seeded,
    summary,
    svm,
    tune,
    tune_control,
    tune_knn,
    tune_rpart,
    tune_svm,
)

iris = datasets.load("iris")
x, y = iris.iloc[:, :4], iris.Species
few = tune_control(cross=3)


def constant(x, y, guess, other=0, third=0):
    return guess + other + third


def repeated(model, new):
    return np.full(len(new), model)


def tuned_constant(**changes):
    arguments = {"ranges": {"guess": [0, 2, 5]}, "predict_func": repeated, "tunecontrol": few}
    return tune(constant, x, np.full(150, 3.0), **arguments | changes)


def test_a_users_own_learner():
    tuning = tuned_constant()
    assert tuning.performances.error.tolist() == [9, 1, 4]
    assert (tuning.method, tuning.best_model) == ("constant", 2)


def test_a_random_search_over_one_parameter():
    tried = tuned_constant(tunecontrol={"random": 2}).performances
    assert len(tried) == 2
    assert tried.guess.tolist() == [[0, 2, 5][number - 1] for number in tried.index]


@pytest.mark.parametrize(
    "train",
    [(x.to_numpy().tolist(), y.tolist()), (sparse.coo_matrix(x), y), (x.to_dict("list"), y)],
)
def test_other_containers_give_the_same_errors(train):
    def errors(*data):
        with seeded(1):
            return tune_svm(*data, cost=[0.1, 1], scale=False, tunecontrol=few).performances

    pd.testing.assert_frame_equal(errors(*train), errors(x, y))


def test_a_tuning_pickles_with_its_best_model():
    weights = [dict.fromkeys(y.cat.categories, weight) for weight in (0.01, 1)]
    tuning = tune_svm("Species ~ .", iris, class_weights=weights, tunecontrol=few)
    restored = pickle.loads(pickle.dumps(tuning))
    assert str(summary(restored)) == str(summary(tuning))
    assert "0.01, 0.01, 0.01" in str(summary(restored))
    pd.testing.assert_series_equal(predict(restored.best_model, x), predict(tuning.best_model, x))


def test_tune_rpart_uses_a_given_predict_func():
    def wrong(fit, new):
        return ["no such class"] * len(new)

    assert tune_rpart("Species ~ .", iris, predict_func=wrong).best_performance == 1


def test_plots():
    line = plot(tuned_constant(), transform_x=lambda guess: 2 * guess)
    assert line.lines[0].get_xydata().tolist() == [[0, 9], [4, 1], [10, 4]]
    surface = tuned_constant(ranges={"guess": [0, 2, 5], "other": [0, 1]})
    swapped = plot(surface, swapxy=True, ylab="start")
    assert (swapped.get_xlabel(), swapped.get_ylabel()) == ("other", "start")
    assert swapped.get_ylim() == (0, 5)
    assert plot(surface, type="persp").name == "3d"
    with pytest.raises(DataError, match="more than 2 parameters"):
        plot(tuned_constant(ranges={"guess": 1, "other": 1, "third": 1}))
    plt.close("all")


def test_plots_take_rs_graphical_arguments():
    line = plot(tuned_constant(), log="y", ylim=(1, 20), pch=19, main="$5 or $6")
    assert (line.get_yscale(), line.get_ylim()) == ("log", (1, 20))
    assert line.get_title() == r"\$5 or \$6"
    surface = tuned_constant(ranges={"guess": [0, 2, 5], "other": [0, 1]})
    assert plot(surface, color_palette=lambda n: ["red"] * n, xlim=(1, 4)).get_xlim() == (1, 4)
    assert plot(surface, "persp", col=2, main="error").get_title() == "error"
    for bad in ({"color_palette": "nothing"}, {"nlevels": 0}, {"col": "nothing"}, {"ax": 1}):
        with pytest.raises(ArgumentError, match=next(iter(bad))):
            plot(surface, **bad)
    plt.close("all")


def test_a_series_by_class_is_one_value_of_a_range():
    def errors(weights, cost):
        with seeded(1):
            tuning = tune_svm(x, y, class_weights=weights, cost=cost, tunecontrol=few)
        return tuning.performances.error.tolist()

    weights = {"virginica": 0.01, "setosa": 1, "versicolor": 5}
    expected = errors(weights, [1, 2])
    assert errors(pd.Series(weights), pd.Series([1, 2], ["low", "high"])) == expected
    assert errors([pd.Series(weights)], [1, 2]) == expected != errors(None, [1, 2])


@pytest.mark.parametrize(
    "changes, error, message",
    [
        ({"METHOD": "svn"}, ArgumentError, "'METHOD' must be a function"),
        ({"train_y": None}, ArgumentError, "'train_y' is required"),
        ({"train_y": y[:5]}, DataError, "150 rows, but 'train_y' has 5"),
        ({"train_y": x}, DataError, "must be a vector"),
        ({"train_x": x[:0], "train_y": y[:0]}, DataError, "no rows"),
        ({"train_x": "Species ~ .", "train_y": None}, ArgumentError, "needs 'data'"),
        ({"ranges": [1, 2]}, ArgumentError, "must be a dict"),
        ({"ranges": {"cost": []}}, ArgumentError, "no values for 'cost'"),
        ({"ranges": {"cost": [1]}, "cost": 2}, ArgumentError, "both"),
        ({"ranges": dict.fromkeys("abc", range(10**4))}, ArgumentError, "GiB"),
        ({"ranges": {"cots": [1]}}, TypeError, "did you mean 'cost'"),
        ({"tunecontrol": {"fix": 2}}, ArgumentError, "'fix'"),
        ({"tunecontrol": {"sampling": "fix"}, "validation_x": x}, ArgumentError, "together"),
        ({"METHOD": lda}, DataError, "pass a 'predict_func'"),
    ],
)
def test_bad_input(changes, error, message):
    with pytest.raises(error, match=message):
        tune(**{"METHOD": svm, "train_x": x, "train_y": y} | changes)


def test_predictions_that_do_not_line_up_with_the_response_are_refused():
    with pytest.raises(DataError, match="drop the incomplete rows"):
        tune(glm, "Ozone ~ Wind", data=datasets.load("airquality"))


def test_nothing_but_doubt_is_an_error():
    with pytest.raises(FitError, match="NA for every combination"):
        tune_knn(x, y, k=1, l=9)
