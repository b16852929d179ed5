"""Drawn responses and settings for the splits, against live R."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rcompat as rc
from tests.parity.strategies import frames, seeds
from tests.parity.support import assert_agrees

pytestmark = [pytest.mark.live, pytest.mark.r_packages("caret", "caTools")]

#: caret and pROC are slow, and the recorded cases are many.
FEWER = settings(max_examples=settings().max_examples // 4)
KINDS = ("normal", "skewed", "tied", "integer", "factor", "rare", "unused", "text", "logical")
responses = frames(kinds=KINDS, missing=False, min_rows=6).map(lambda frame: frame.x1)


@FEWER
@given(responses, st.floats(0.05, 1), st.integers(1, 9), st.booleans(), seeds)
def test_partitions(y, share, groups, as_list, seed):
    assert_agrees(rc.createDataPartition, y, 2, share, as_list, groups, seed=seed)


@FEWER
@given(responses, st.integers(1, 12), seeds)
def test_folds(y, k, seed):
    assert_agrees(rc.createMultiFolds, y, k, 2, seed=seed)


@FEWER
@given(frames("classes", min_rows=9), st.sampled_from([rc.upSample, rc.downSample]), seeds)
def test_balancing(frame, function, seed):
    frame = frame.drop(frame.index[frame.y.cat.codes == 0][1::2]).reset_index(drop=True)
    assert_agrees(function, frame.drop(columns="y"), frame.y, seed=seed)


@FEWER
@given(frames(min_rows=8), st.floats(0, 0.99) | st.integers(1, 7), st.booleans(), seeds)
def test_sample_split(frame, ratio, grouped, seed):
    assert_agrees(rc.sample_split, frame.x1, ratio, frame.y if grouped else None, seed=seed)
