"""Text predictors, of which R makes a factor in each sample anew."""

import pytest

import rcompat as rc


def test_a_sample_that_lacks_a_label_warns():
    cars = rc.datasets.load("mtcars").assign(kind=["rare", *["b", "c"] * 15, "b"])

    def predictions(data):
        with rc.seeded(1):
            return rc.bagging("mpg ~ wt + kind", data, nbagg=10).predict(data)

    with pytest.warns(rc.RCompatWarning, match="lacks a label of the text 'kind'"):
        of_text = predictions(cars)
    assert of_text.equals(predictions(cars.assign(kind=rc.factor(cars.kind))))
