"""Models with many columns predict by shorter ways, which must change no result."""

import tracemalloc
import warnings

import numpy as np
import pandas as pd
import pytest

from rcompat import DataError, RCompatWarning, glm


def wide(n_rows, n_columns):
    values = np.random.default_rng(1).normal(size=(n_rows, n_columns + 1))
    return pd.DataFrame(values, columns=["y", *(f"x{j}" for j in range(n_columns))])


@pytest.mark.parametrize(
    "change",
    [
        lambda rows: rows,
        lambda rows: rows.iloc[:, ::-1].assign(note="text"),
        lambda rows: rows.assign(x3=7, x4=np.float32(0.1)),
        lambda rows: rows.assign(x3=[np.nan, 1.0]),
    ],
)
def test_columns_taken_at_once_are_those_taken_singly(change):
    data = wide(150, 120)
    fit, new = glm("y ~ .", data=data), change(data.iloc[[8, 3]])
    pd.testing.assert_series_equal(fit.predict(new), fit.predict(dict(new)), check_exact=True)


@pytest.mark.parametrize("column", [True, "1", pd.Categorical([1, 2])])
def test_a_column_of_another_type_is_refused(column):
    data = wide(150, 120)
    with pytest.raises(DataError, match="'x3' was fitted with type numeric"):
        glm("y ~ .", data=data).predict(data[:2].assign(x3=column))


@pytest.mark.parametrize("n_rows", [5, 25])
def test_only_rows_outside_the_training_span_are_doubtful(n_rows):
    data = wide(n_rows + 1, 30)
    fit = glm("y ~ .", data=data[:n_rows])
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        fit.predict(data[:n_rows])
    with pytest.warns(RCompatWarning, match=rf"1 doubtful cases.*\[{n_rows}\]"):
        fit.predict(data)


def test_prediction_builds_no_square_matrix():
    data = wide(10, 2000)
    fit = glm("y ~ .", data=data)
    glm("y ~ .", data=data.iloc[:, :20]).predict(data[:1])  # compiles outside the measurement
    tracemalloc.start()
    fit.predict(data[:1])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2000 * 2000
