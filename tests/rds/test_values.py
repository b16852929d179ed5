"""Data that R saved: see `values` in scripts/save_r_models.R."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import rcompat as rc
from tests.rds.support import SAVED, VERSIONS


@pytest.fixture(params=VERSIONS)
def values(request):
    return rc.readRDS(SAVED / request.param / "values.rds")


def test_scalars_and_null(values):
    assert (values.nothing, values.scalar, values.complex) == (None, 2.5, 1j)
    assert type(values.scalar) is float


def test_compact_vectors(values):
    assert values.sequence.tolist() == [3, 4, 5, 6] and values.sequence.dtype == np.int64
    assert values.long.tolist() == [5, 4, 3, 2, 1] and values.long.dtype == np.float64
    assert values.sorted.tolist() == [1, 2, 3]
    assert values.deferred.tolist() == ["1e+05", "0.25", None]


def test_vectors(values):
    pd.testing.assert_series_equal(values.named, pd.Series({"a": 1, "b": np.nan}))
    assert values.truths.tolist() == [True, None]
    assert values.text.tolist() == ["é", "ü", None]
    assert values.bytes.tobytes() == b"\1\2"
    assert values.table.to_dict() == {"u": 2, "v": 1}


def test_factor(values):
    expected = pd.Series(pd.Categorical(["b", None, "a"], ["b", "a"], ordered=True))
    pd.testing.assert_series_equal(values.factor, expected)


def test_arrays_fill_by_column(values):
    assert_array_equal(values.matrix, [[1, 3, 5], [2, 4, 6]])
    assert values.array[0, 1, 1] == 7
    assert values.labelled.to_dict() == {"u": {"r": 0.5, "s": 1}, "v": {"r": 1.5, "s": 2}}


def test_lists(values):
    assert values.plain == [1, "a"]
    named = pickle.loads(pickle.dumps(values.partly_named))
    assert named == values["partly.named"] == {"class": 1, 2: 2}
    assert type(named) is rc.RList and named.class_ == 1
    assert not hasattr(named, "absent")


def test_data_frame(values):
    frame = values.frame
    assert list(frame) == ["i", "l", "t", "m.1", "m.2", "day", "span", "time"]
    assert list(frame.index) == ["r", "s"]
    assert (frame["i"].dtype, frame["l"].dtype) == ("Int64", "boolean")
    assert frame.isna().sum().tolist() == [1, 1, 1, 0, 0, 1, 0, 0]
    assert frame.loc["r", "day"] == pd.Timestamp("2020-02-29")
    assert frame.loc["s", "span"] == pd.Timedelta(minutes=2)
    assert frame.loc["r", "time"].isoformat() == "2020-06-01T12:00:00+02:00"
    assert values.empty.shape == (0, 0)


def test_automatic_row_names_become_the_default_index():
    assert rc.readRDS(SAVED / "4.5" / "data.rds").new.index.equals(pd.RangeIndex(12))


@pytest.mark.parametrize("version", VERSIONS)
def test_stream_continues_from_a_saved_state(version):
    saved = rc.readRDS(SAVED / version / "stream.rds")
    with rc.seeded(1):
        rc.set_random_seed(saved.state)
        assert_array_equal(rc.runif(2), saved.following)
