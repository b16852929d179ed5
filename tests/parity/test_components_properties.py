import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rcompat import prcomp
from tests.parity.strategies import seeds
from tests.parity.support import assert_agrees

pytestmark = pytest.mark.live


@given(
    seeds,
    st.tuples(st.integers(3, 40), st.integers(1, 12)),
    st.fixed_dictionaries(
        {"center": st.booleans(), "scale_": st.booleans()},
        optional={"tol": st.floats(0.01, 0.9), "rank_": st.integers(1, 5), "retx": st.booleans()},
    ),
    st.booleans(),
)
def test_prcomp(seed, shape, options, by_formula):
    rng = np.random.default_rng(seed)
    values = rng.normal(2, 1, shape) @ rng.normal(size=(shape[1], shape[1]))
    table = pd.DataFrame(values.round(2)).add_prefix("x")
    if by_formula:
        table.iloc[2::7, 0] = np.nan
        assert_agrees(prcomp, "~ .", table, **options)
    else:
        assert_agrees(prcomp, table, **options)
