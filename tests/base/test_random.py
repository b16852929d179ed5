from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import rcompat as rc
from tests.parity.support import r_eval


@pytest.mark.live
@pytest.mark.parametrize("kind", ["Rejection", "Rounding"])
def test_the_stream_crosses_from_r_and_back(kind):
    state = r_eval("harness$use_seed(8, kind); runif(700); .Random.seed", kind=kind)["values"]
    expected = r_eval("c(sample(50, 5), rnorm(2), runif(3))")["values"]
    with rc.seeded(1):
        rc.set_random_seed(state)
        ours = [*rc.sample(50, 5), *rc.rnorm(2)]
        code = "assign('.Random.seed', state, globalenv()); runif(3)"
        ours += list(r_eval(code, state=rc.get_random_seed())["values"])
    np.testing.assert_array_equal(ours, expected)


@pytest.mark.parametrize(
    "state",
    [[], [10407, 1, 2], [10403, 624], [10403, 999] + [1] * 624, [10403, 624] + [0] * 624, "text"],
)
def test_a_state_that_is_not_rs_is_refused(state):
    with pytest.raises(rc.RCompatError):
        rc.set_random_seed(state)


def test_seeded_is_private_and_numpy_is_untouched():
    shared, numpys = rc.get_random_seed(), np.random.get_state()[1].copy()
    with rc.seeded(1):
        rc.set_seed(2)
        rc.runif(5)
    np.testing.assert_array_equal(rc.get_random_seed(), shared)
    np.testing.assert_array_equal(np.random.get_state()[1], numpys)


def test_fits_in_threads_equal_the_serial_ones():
    glass = rc.datasets.load("Glass")

    def fit_all(seed):
        with rc.seeded(seed):
            fits = [
                rc.randomForest("Type ~ .", glass, ntree=30),
                rc.nnet("Type ~ .", glass, size=2, trace=False),
                rc.svm("Type ~ .", glass, probability=True),
                rc.bagging("Type ~ .", glass, nbagg=5),
                rc.rpart("Type ~ .", glass),
            ]
            return [np.asarray(fit.predict(glass)).tolist() for fit in fits], rc.runif(1)[0]

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(fit_all, range(8))) == list(map(fit_all, range(8)))


@pytest.mark.parametrize(
    "call",
    [
        lambda: rc.set_seed(2**31),
        lambda: rc.set_seed(None),
        lambda: rc.set_seed(1, "R"),
        lambda: rc.runif(-1),
        lambda: rc.runif(1e12),
        lambda: rc.sample([], 1, True),
        lambda: rc.sample(3, prob=[1, 2]),
        lambda: rc.sample(3, prob=[1, -1, 1]),
        lambda: rc.sample(3, prob=[1, np.nan, 1]),
    ],
)
def test_bad_arguments(call):
    with pytest.raises(rc.ArgumentError):
        call()
