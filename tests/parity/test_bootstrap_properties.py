import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rcompat as rc
from tests.parity.cases.bootstrap import intervals, moments
from tests.parity.strategies import seeds
from tests.parity.support import assert_agrees

pytestmark = [pytest.mark.live, pytest.mark.r_packages("boot")]


@given(seeds, st.integers(12, 40), st.integers(20, 150), st.integers(1, 3), st.integers(50, 99))
def test_boot_and_its_intervals(seed, n, count, groups, percent):
    rng = np.random.default_rng(seed)
    x = rng.gamma(3, 10.0 ** rng.integers(-2, 5), n)
    strata = rng.integers(groups, size=n) if groups > 1 else None
    probes = intervals(f"{percent} / 100", conf=percent / 100)
    statistic = moments if rng.random() < 0.7 else first_moment
    assert_agrees(rc.boot, x, statistic, count, strata=strata, seed=seed, probes=probes)


def first_moment(d, i):
    return rc.mean(np.asarray(d)[i - 1])


first_moment.in_r = "function(d, i) mean(d[i])"


@given(seeds, st.integers(20, 45), st.integers(2, 12), st.sampled_from(["gaussian", "poisson"]))
def test_cv_glm(seed, n, groups, family):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame({"x": rng.normal(size=n), "w": rng.integers(1, 4, n)})
    table["y"] = rng.poisson(np.exp(1 + table.x / 2))
    fit = rc.glm("y ~ x", family, table, weights="w")
    assert_agrees(rc.cv_glm, table, fit, K=groups, seed=seed)
