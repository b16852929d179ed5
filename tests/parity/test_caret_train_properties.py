"""Every method of train, with drawn data and controls, against live caret."""

import pytest
from hypothesis import given, settings

from rcompat import train
from tests.parity.caret_calls import METHODS, drawn_call
from tests.parity.strategies import seeds
from tests.parity.support import assert_agrees

pytestmark = [pytest.mark.live, pytest.mark.r_packages("caret")]


@pytest.mark.parametrize("method", METHODS)
@settings(max_examples=settings().max_examples // 25)  # a draw is dozens of fits
@given(seed=seeds)
def test_train(method, seed):
    args, named = drawn_call(method, seed)
    assert_agrees(train, *args, seed=seed, **named)
