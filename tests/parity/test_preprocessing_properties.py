"""Drawn data and methods for caret's preprocessing, against live R."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rcompat as rc
from tests.parity.strategies import formulas, frames, seeds
from tests.parity.support import assert_agrees

pytestmark = [pytest.mark.live, pytest.mark.r_packages("caret")]

#: caret and pROC are slow, and the recorded cases are many.
FEWER = settings(max_examples=settings().max_examples // 4)
VARYING = ("normal", "skewed", "tied", "integer", "factor", "text")
STEPS = ("center", "scale", "BoxCox", "YeoJohnson", "medianImpute", "zv", "nzv")


@FEWER
@given(frames("positive", min_rows=8), st.lists(st.sampled_from(STEPS), min_size=1, unique=True))
def test_column_by_column(frame, methods):
    assert_agrees(rc.preProcess, frame, methods)


@FEWER
@given(
    frames("numeric", VARYING, min_rows=25),
    st.sampled_from([["pca"], ["range", "corr"], ["YeoJohnson", "medianImpute", "pca"]]),
    st.floats(0.3, 0.99),
)
def test_columns_together(frame, methods, limit):
    frame = frame.assign(z=np.sin(np.arange(len(frame))), w=np.arange(len(frame)) + frame.y)
    assert_agrees(rc.preProcess, frame, methods, thresh=limit, cutoff=limit)


@pytest.mark.r_packages("RANN")
@FEWER
@given(seeds, st.integers(1, 7), st.integers(2, 6), st.integers(2, 9))
def test_neighbours_among_ties(seed, k, width, values):
    rng = np.random.default_rng(seed)
    cells = rng.integers(values, size=(rng.integers(40, 200), width)).astype(float)
    cells[rng.integers(len(cells), size=15), rng.integers(1, width, 15)] = np.nan
    assert_agrees(rc.preProcess, pd.DataFrame(cells).add_prefix("x"), "knnImpute", k=k)


@FEWER
@given(frames(), st.floats(1, 20), st.floats(5, 60))
def test_near_zero_variance(frame, ratio, percent):
    assert_agrees(rc.nearZeroVar, frame, ratio, percent, saveMetrics=True)


@FEWER
@given(seeds, st.integers(2, 12), st.floats(0.1, 0.9), st.booleans())
def test_correlated_columns(seed, width, cutoff, exact):
    correlations = np.corrcoef(np.random.default_rng(seed).normal(size=(width, 5))).round(2)
    assert_agrees(rc.findCorrelation, correlations, cutoff, verbose=True, exact=exact)


@FEWER
@given(st.data(), frames("numeric", min_rows=15), st.booleans())
def test_dummies(data, frame, full_rank):
    assert_agrees(rc.dummyVars, data.draw(formulas(frame)), frame, fullRank=full_rank)
