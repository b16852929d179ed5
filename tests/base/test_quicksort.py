"""The order in which the quicksort leaves equal values, against R's."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rcompat.learners.forest.kernels._ranks import Order, cells_of, rank_cells, sort_rows
from tests.parity.strategies import seeds
from tests.parity.support import r_eval


@pytest.mark.live
@given(seeds, st.integers(1, 400), st.integers(1, 30))
def test_ties_come_in_rs_order(seed, count, distinct):
    values = np.random.default_rng(seed).integers(distinct, size=count) / 4
    order = Order(*np.empty((3, count), np.int32))
    sort_rows(rank_cells(cells_of(values[None, :], np.array([1]))), order)
    in_r = r_eval('sort.int(x, method = "quick", index.return = TRUE)$ix', x=values)
    assert list(order.row_at + 1) == list(order.place_of.argsort() + 1) == list(in_r["values"])
