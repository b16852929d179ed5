import numpy as np
import pandas as pd
import polars as pl
import pytest

import rcompat as rc

iris = rc.datasets.load("iris").iloc[20:].rename(index="row {}".format)
x, y = iris.iloc[:, :4], iris.Species


def seeded(function, *args, **kwargs):
    with rc.seeded(1):
        return function(*args, **kwargs)


def test_results_by_row_keep_the_index():
    assert rc.sample_split(y).index.equals(y.index)
    assert rc.createFolds(y, list=False).index.equals(y.index)
    assert rc.sample_split(y.to_numpy()).dtype == bool


def test_a_partition_serves_as_a_subset():
    rows = rc.createDataPartition(y, p=0.6, list=False)
    assert rc.lda("Species ~ .", iris, subset=rows).counts.tolist() == [18, 30, 30]


@pytest.mark.parametrize("function", [rc.upSample, rc.downSample])
def test_text_is_balanced_as_a_factor(function):
    expected = seeded(function, x, y)
    pd.testing.assert_frame_equal(seeded(function, x, y.astype(str)), expected)
    foreign = seeded(function, pl.from_pandas(x), pl.Series(y.astype(str).tolist()))
    pd.testing.assert_frame_equal(foreign, expected)


@pytest.mark.parametrize(
    "call, text",
    [
        (lambda: rc.sample_split(iris, 0.8), "columns are split"),
        (lambda: rc.upSample(x.assign(y=np.arange(130) % 2), y), "column 'y'"),
        (lambda: rc.downSample(x, y.cat.add_categories("none")), "none is kept"),
        (lambda: rc.createFolds(y.where(np.arange(130) > 0)), "fold of their own"),
    ],
)
def test_misleading_splits_warn(call, text):
    with pytest.warns(rc.RDefectWarning, match=text):
        call()


@pytest.mark.parametrize(
    "call, text",
    [
        (lambda: rc.createDataPartition(y, p=80), "'p' must be at most 1"),
        (lambda: rc.createDataPartition(y, 0.8), "'times' must be at least 1"),
        (lambda: rc.createDataPartition(iris), "must be a vector"),
        (lambda: rc.createDataPartition([1.0, np.nan, 2.0]), "missing values"),
        (lambda: rc.createDataPartition(["a"]), "at least 2"),
        (lambda: rc.createFolds([]), "empty"),
        (lambda: rc.createFolds(y, 2.5), "whole number"),
        (lambda: rc.createFolds([None] * 20), "only missing"),
        (lambda: rc.createResample(y, 10**9), "GiB"),
        (lambda: rc.upSample(x, y[1:]), "130 rows"),
        (lambda: rc.downSample(x, y.where(np.arange(130) > 0)), "missing values"),
        (lambda: rc.sample_split(y, 130), "count below 130"),
        (lambda: rc.sample_split(y, group=[1, 2]), "'group' has 2"),
    ],
)
def test_bad_splits_are_refused(call, text):
    with pytest.raises(rc.RCompatError, match=text):
        call()
