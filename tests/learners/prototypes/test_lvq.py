import pickle

import numpy as np
import pandas as pd
import pytest

from rcompat import (
    ArgumentError,
    DataError,
    datasets,
    lvq1,
    lvq2,
    lvq3,
    lvqinit,
    lvqtest,
    olvq1,
    predict,
    seeded,
)

iris = datasets.load("iris")
x, cl = iris.iloc[:, :4], iris.Species
start = {"x": x[::10], "cl": cl[::10]}


def codes_after(learner, *args):
    with seeded(1):
        return np.asarray(learner(*args).x)


def test_a_codebook_is_rows_of_the_data():
    book = lvqinit(x, cl, 12)
    pd.testing.assert_frame_equal(book.x, x.loc[book.x.index])
    pd.testing.assert_series_equal(book.cl, cl.loc[book.x.index], check_names=False)


@pytest.mark.parametrize("learner", [lvq1, olvq1, lvq2, lvq3])
def test_training_leaves_its_inputs_alone(learner):
    rows = x.to_numpy().copy()
    book = lvqinit(rows, cl, 12)
    before = book.x.copy()
    assert (learner(rows, cl, book, 5000).x != before).any()
    np.testing.assert_array_equal(book.x, before)
    np.testing.assert_array_equal(rows, x)


def test_a_codebook_predicts_and_pickles():
    book = lvq1(x, cl, start)
    restored = pickle.loads(pickle.dumps(book))
    pd.testing.assert_frame_equal(restored.x, book.x, check_exact=True)
    pd.testing.assert_series_equal(predict(restored, x), lvqtest(book, x))
    assert str(restored) == str(book)


def test_edits_to_a_codebook_count_and_are_stored():
    book = lvqinit(x, cl, 12)
    book.x.loc[book.cl != "virginica"] = 1000.0
    for edited in (book, pickle.loads(pickle.dumps(book))):
        assert set(lvqtest(edited, x)) == {"virginica"}


@pytest.mark.parametrize(
    "labels", [cl.astype(str), cl.cat.reorder_categories(cl.cat.categories[::-1])]
)
def test_classes_are_matched_by_label(labels):
    np.testing.assert_array_equal(
        codes_after(lvq1, x, labels, start), codes_after(lvq1, x, cl, start)
    )


def test_a_prior_given_as_a_dict_is_matched_by_name():
    book = lvqinit(x, cl, 10, {"virginica": 0.7, "setosa": 0.1, "versicolor": 0.2})
    assert book.cl.value_counts(sort=False).tolist() == [1, 2, 7]


def test_a_diverged_codebook_cannot_predict():
    with pytest.raises(DataError, match=r"codebk\.x"):
        lvqtest(lvq1(x, cl, start, alpha=1e100), x)


@pytest.mark.parametrize(
    "changes, error, message",
    [
        ({"codebk": x}, ArgumentError, "keys 'x' and 'cl'"),
        ({"codebk": start | {"cl": cl[:3]}}, DataError, "15 rows, but 'codebk.cl' has 3"),
        ({"codebk": start | {"x": x.iloc[::10, :2]}}, DataError, "'codebk.x' has 2"),
        ({"codebk": start | {"x": x[::10] * np.nan}}, DataError, "missing"),
        ({"codebk": {"x": x[:0], "cl": cl[:0]}, "niter": 5}, DataError, "no code vectors"),
        ({"cl": cl.cat.rename_categories(str.upper)}, DataError, "no class in common"),
        ({"niter": 2e9}, ArgumentError, "GiB"),
        ({"niter": -1}, ArgumentError, "'niter'"),
        ({"alpha": np.nan}, ArgumentError, "'alpha'"),
    ],
)
def test_bad_input(changes, error, message):
    with pytest.raises(error, match=message):
        lvq3(**{"x": x, "cl": cl, "codebk": start} | changes)


def test_an_empty_codebook_cannot_predict():
    with pytest.raises(DataError, match="no code vectors"):
        lvqtest(lvqinit(x, cl, 0), x)
