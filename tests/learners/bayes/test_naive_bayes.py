import numpy as np
import pandas as pd
import pytest

import rcompat as rc

iris = rc.datasets.load("iris")
x, y = iris.iloc[:, :4], iris.Species


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda: rc.naiveBayes(x, y, laplace=-1), "laplace"),
        (lambda: rc.naiveBayes(x, y[:9]), "150 rows"),
        (lambda: rc.naiveBayes(x, y, subset=[1, 2]), "need a formula"),
        (lambda: rc.naiveBayes("Species ~ 1", iris), "no predictors"),
        (lambda: rc.naiveBayes("Species ~ poly(Petal.Width, 2)", iris), "matrix"),
        (lambda: rc.naiveBayes("Species ~ d", iris.assign(d=pd.Timestamp(2020, 1, 1))), "dates"),
        (lambda: rc.naiveBayes(x, y).predict(None), "newdata"),
        (lambda: rc.naiveBayes(x, ["a"] * 150).predict(x), "one class"),
        (lambda: rc.naiveBayes(x[::50], y[::50]).predict(x), "every class"),
    ],
)
def test_bad_input_to_naive_bayes_is_refused(call, message):
    with pytest.raises(rc.RCompatError, match=message):
        call()


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda: rc.naiveBayes(iris.astype({"Species": str}), y, 1), "more than 1"),
        (lambda: rc.naiveBayes(x[:101], y[:101]).predict(x), "virginica"),
        (lambda: rc.naiveBayes("Species ~ log(Petal.Width)", iris).predict(x), "expressions"),
        (lambda: rc.naiveBayes(iris, y).predict(x.assign(Species="rose")), "count as NA"),
        (lambda: rc.naiveBayes(iris, y).predict(x.assign(Species=1)), "Type mismatch"),
    ],
)
def test_the_oddities_of_naive_bayes_warn(call, message):
    with pytest.warns(rc.RDefectWarning, match=message):
        call()


def test_blocks_of_rows_join_up():
    fit, many = rc.naiveBayes(x, y), pd.concat([x] * 300)
    expected = np.tile(fit.predict(x, "raw"), (300, 1))
    np.testing.assert_array_equal(fit.predict(many, "raw"), expected)
