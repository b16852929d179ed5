import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rcompat as rc
from tests.parity.strategies import seeds
from tests.parity.support import assert_agrees

pytestmark = pytest.mark.live


def recycled(values):
    return st.lists(values, min_size=1, max_size=4).map(np.array)


positive = recycled(st.floats(-3, 5).map(lambda power: 10**power) | st.floats(0.5, 20))
real = recycled(st.floats(-5, 5))
chances = recycled(st.floats(0, 1))
trials = st.integers(0, 200) | st.integers(0, 10**7)
PARAMETERS = {
    rc.rexp: [positive],
    rc.rlnorm: [real, positive],
    rc.rweibull: [positive, positive],
    rc.rgamma: [positive, positive],
    rc.rchisq: [positive, st.none() | positive],
    rc.rt: [positive, st.none() | real],
    rc.rbeta: [positive, positive, st.none() | positive],
    rc.rbinom: [recycled(trials), chances],
    rc.rpois: [positive],
    rc.rnbinom: [positive, recycled(st.floats(0.01, 1))],
    rc.rmultinom: [trials, positive],
}


def state_of(seed, kind, sampler="Rejection"):
    with rc.seeded(seed, sampler, kind=kind):
        return rc.get_random_seed()


@given(st.data(), seeds, st.sampled_from(["Mersenne-Twister", "L'Ecuyer-CMRG"]))
def test_variates(data, seed, kind):
    function = data.draw(st.sampled_from(list(PARAMETERS)))
    given = [value for each in PARAMETERS[function] if (value := data.draw(each)) is not None]
    assert_agrees(function, 300, *given, state=state_of(seed, kind))


@given(seeds, st.sampled_from(["Rejection", "Rounding"]))
def test_lecuyers_streams(seed, sampler):
    start = state_of(seed, "L'Ecuyer-CMRG", sampler)
    assert_agrees(rc.nextRNGStream, start)
    assert_agrees(rc.sample_int, 70_000, 50, state=rc.nextRNGSubStream(start))
