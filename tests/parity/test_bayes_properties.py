import pytest
from hypothesis import given
from hypothesis import strategies as st

from rcompat import naiveBayes
from tests.parity.strategies import formulas, frames
from tests.parity.support import assert_agrees

pytestmark = pytest.mark.live


@given(st.data(), st.sampled_from(["binary", "classes"]), st.sampled_from([0, 0, 0.5, 2]))
def test_naive_bayes(data, response, laplace):
    frame = data.draw(frames(response, min_rows=8))
    if data.draw(st.booleans()):
        assert_agrees(naiveBayes, frame.drop(columns="y"), frame.y, laplace=laplace)
    else:
        formula = data.draw(formulas(frame, interactions=False))
        action = data.draw(st.sampled_from([None, "na.omit"]))
        assert_agrees(naiveBayes, formula, frame, laplace=laplace, na_action=action)
