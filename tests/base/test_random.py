from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import rcompat as rc
from rcompat.base import _random, _sample
from rcompat.base._draws import scaled_draw
from rcompat.base._random import stream
from rcompat.jit._compile import kernel
from tests.parity.support import r_eval


@pytest.mark.live
@pytest.mark.parametrize("kind", ["Mersenne-Twister", "L'Ecuyer-CMRG"])
@pytest.mark.parametrize("sampler", ["Rejection", "Rounding"])
def test_the_stream_crosses_from_r_and_back(kind, sampler):
    code = "suppressWarnings(set.seed(8, kind, NULL, sampler)); runif(700); .Random.seed"
    state = r_eval(code, kind=kind, sampler=sampler)["values"]
    with rc.seeded(8, sampler, kind=kind):
        rc.runif(700)
        np.testing.assert_array_equal(rc.get_random_seed(), state)
    expected = r_eval("c(sample(50, 5), rnorm(2), runif(3))")["values"]
    with rc.seeded(1):
        rc.set_random_seed(state)
        ours = [*rc.sample(50, 5), *rc.rnorm(2)]
        code = "assign('.Random.seed', state, globalenv()); runif(3)"
        ours += list(r_eval(code, state=rc.get_random_seed())["values"])
    np.testing.assert_array_equal(ours, expected)


@pytest.mark.parametrize(
    "state",
    [
        [],
        [10407, 1, 2],
        [10407, 0, 0, 0, 1, 1, 1],
        [10407, 1, 1, 1, 1, 1, -1],
        [10402, 1, 2],
        [10403, 624],
        [10403, 999] + [1] * 624,
        [10403, 624] + [0] * 624,
        "text",
    ],
)
def test_a_state_that_is_not_rs_is_refused(state):
    with pytest.raises(rc.RCompatError):
        rc.set_random_seed(state)


@pytest.mark.live
def test_lecuyers_seeding_passes_over_terms_beyond_its_modulus():
    seeds = [-(2**31) + 1, -5, *range(40_000)]  # about one seed in 30,000 meets such a term
    code = """sapply(seeds, function(s) { set.seed(s, "L'Ecuyer"); sum(.Random.seed[-1] + 0) })"""
    ours = []
    for seed in seeds:
        rc.set_seed(seed, "L'Ecuyer")
        ours.append(rc.get_random_seed()[1:].sum())
    np.testing.assert_array_equal(ours, r_eval(code, seeds=np.array(seeds))["values"])


@pytest.mark.live
def test_a_new_generator_is_seeded_by_the_last():
    code = """harness$use_seed(1); RNGkind("L'Ecuyer-CMRG"); first <- runif(2)
    set.seed(5); second <- runif(2); RNGkind("default"); c(first, second, runif(2))"""
    assert rc.RNGkind("L'Ecuyer-CMRG") == ["Mersenne-Twister", "Inversion", "Rejection"]
    ours = [*rc.runif(2)]
    rc.set_seed(5)
    ours += [*rc.runif(2)]
    assert rc.RNGkind("default")[0] == "L'Ecuyer-CMRG"
    np.testing.assert_array_equal([*ours, *rc.runif(2)], r_eval(code)["values"])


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
        lambda: rc.set_seed(1, kind="Wichmann-Hill"),
        lambda: rc.set_seed(1, normal_kind="Box-Muller"),
        lambda: rc.nextRNGStream(rc.get_random_seed()),
        lambda: rc.rgamma(1, 2, rate=2, scale=2),
        lambda: rc.rbinom(1, 2**31, 0.5),
        lambda: rc.rpois(1, []),
        lambda: rc.rexp("3"),
        lambda: rc.rt(1, "many"),
        lambda: rc.rnbinom(1, 2),
        lambda: rc.rmultinom(1, 5, [0, 0]),
        lambda: rc.rmultinom(1, 5, [1, np.nan]),
        lambda: rc.rmultinom(2**31 - 1, 5, [1] * 99),
        lambda: rc.sample_int(5, 5, useHash=True),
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


def test_a_huge_binomial_warns_of_rs_heavy_tails():
    with pytest.warns(rc.RDefectWarning, match="heavy tails"):
        rc.rbinom(1, 2e9, 0.5)


def test_counts_are_integers_unless_one_is_missing():
    assert rc.rpois(3, 2).dtype == rc.rbinom(3, 5, 0.5).dtype == np.int64
    with pytest.warns(rc.RCompatWarning, match="NAs produced"):
        assert np.isnan(rc.rpois(2, [2, -1])).tolist() == [False, True]


def test_a_large_pool_gives_the_picks_of_a_stored_one():
    state = _random.stream()
    for size in (2, 40, 200):  # so many that places are drawn again
        picks = _sample._from_large_pool(state.copy(), 200, size)
        assert picks.tolist() == _sample._from_shrinking_pool(state, 200, size).tolist()


@kernel
def _draw_scaled(state, count, out):
    for i in range(len(out)):
        out[i] = scaled_draw(state, count)


@pytest.mark.parametrize("kind", ["Mersenne-Twister", "L'Ecuyer-CMRG"])
@pytest.mark.parametrize("count", [1, 9, 2**21, 2**21 + 1, 2**31 - 1])
def test_a_scaled_draw_is_the_floor_of_a_uniforms_multiple(kind, count):
    drawn = np.empty(2000, np.int64)
    with rc.seeded(5, kind=kind):
        _draw_scaled(stream(), count, drawn)
    with rc.seeded(5, kind=kind):
        assert (drawn == np.floor(rc.runif(2000) * count)).all()
