import pickle

import numpy as np
import pandas as pd
import pytest

import rcompat
from rcompat import ArgumentError, DataError, FitError, datasets, knn, knn1, knn_cv

iris = datasets.load("iris")
x, cl = iris.iloc[:, :4], iris.Species


def test_predictions_carry_the_index_of_the_test_rows():
    test = x.iloc[[140, 3, 3]].set_axis(["b", "a", "a"])
    for predicted in (knn(x, test, cl), knn1(x, test, cl), knn(x, test, cl, prob=True).predicted):
        assert list(predicted.items()) == [("b", "virginica"), ("a", "setosa"), ("a", "setosa")]


@pytest.mark.parametrize("row", [x.iloc[60], x.iloc[60].tolist(), x.to_numpy()[60]])
def test_a_vector_is_one_row(row):
    assert knn(x, row, cl).tolist() == ["versicolor"]


def test_no_test_rows_give_no_predictions():
    assert knn(x, x[:0], cl, 3).empty
    assert knn1(x, x[:0], cl).empty


def test_votes_pickle():
    votes = knn_cv(x, cl, 5, prob=True)
    restored = pickle.loads(pickle.dumps(votes))
    pd.testing.assert_series_equal(restored.predicted, votes.predicted)
    np.testing.assert_array_equal(restored.prob, votes.prob)


def test_columns_in_another_order_warn():
    with pytest.warns(rcompat.RDefectWarning, match="paired by position"):
        knn(x, x.iloc[:, ::-1], cl)


def test_too_many_ties_leave_the_stream_alone():
    train, test = np.r_[np.zeros(1000), 1, 3], np.array([[2.0], [0.0]])
    before = rcompat.get_random_seed()
    with pytest.raises(FitError, match="too many ties"):
        knn(train, test, np.arange(1002) % 2)
    np.testing.assert_array_equal(rcompat.get_random_seed(), before)


@pytest.mark.parametrize(
    "changes, error, message",
    [
        ({"train": x[:0], "cl": cl[:0]}, DataError, "no rows"),
        ({"train": x.iloc[:, :0]}, DataError, "no columns"),
        ({"train": iris}, DataError, "'Species' of 'train' must be numeric"),
        ({"test": x.mask(x > 7.5)}, DataError, "'Sepal.Length' of 'test' has missing"),
        ({"test": x.mask(x > 7.5, np.inf)}, DataError, "infinite"),
        ({"test": x * -1e200}, DataError, "rescale"),
        ({"test": 3}, DataError, "must be a vector"),
        ({"test": [1, 2]}, DataError, "2 columns, but 'train' has 4"),
        ({"cl": cl[:7]}, DataError, "150 rows, but 'cl' has 7"),
        ({"cl": cl.mask(cl == "setosa")}, DataError, "'cl' has missing"),
        ({"k": "three"}, ArgumentError, "'k'"),
        ({"l": -1}, ArgumentError, "'l'"),
        ({"useall": True}, TypeError, "use_all"),
    ],
)
def test_bad_input(changes, error, message):
    with pytest.raises(error, match=message):
        knn(**{"train": x, "test": x, "cl": cl} | changes)


def test_one_row_cannot_be_left_out():
    with pytest.raises(DataError, match="two rows"):
        knn_cv(x[:1], cl[:1])
