"""Our 80-bit arithmetic against the processor's own."""

import operator

import numpy as np
import pytest

from rcompat.base import _sums
from rcompat.base._extended import LongDouble

pytestmark = [
    pytest.mark.skipif(np.finfo(np.longdouble).nmant != 63, reason="needs x87 as the reference"),
    pytest.mark.filterwarnings("ignore::RuntimeWarning"),
]
X87 = np.longdouble
SPECIALS = [0.0, -0.0, np.inf, -np.inf, np.nan, 5e-324, 2.0**-1022, 1.7976931348623157e308, 1.0]


def x87(number):
    sign, digits, exponent = number.parts
    return np.ldexp(sign * X87(digits), exponent - 63)


def assert_same(ours, reference):
    ours, reference = np.asarray(ours), np.asarray(reference)
    np.testing.assert_array_equal(ours, reference)
    assert (np.signbit(ours) == np.signbit(reference))[~np.isnan(reference)].all()


def drawn_numbers(rng, count):
    """Digits with long runs, which make ties and carries, at the ends of both ranges."""
    for _ in range(count):
        digits = int(rng.integers(2**64, dtype=np.uint64))
        if rng.random() < 0.6:
            run = (1 << int(rng.integers(65))) - (1 << int(rng.integers(2) * rng.integers(12)))
            digits = digits | abs(run) if rng.random() < 0.5 else digits & ~abs(run)
        centre = rng.choice([0, 0, 0, 0, -1050, 1023, -8200, 8190, -16400, 16383])
        exponent = int(centre + rng.integers(-70, 70) * rng.integers(2))
        unscaled = LongDouble((rng.choice([-1.0, 1.0]).item(), digits | 2**63, exponent // 2))
        number = unscaled * LongDouble((1.0, 2**63, exponent - exponent // 2))
        yield LongDouble(rng.choice(SPECIALS)) if rng.random() < 0.05 else number


@pytest.fixture(scope="module")
def pairs():
    rng = np.random.default_rng(1)
    left, right = list(drawn_numbers(rng, 6000)), list(drawn_numbers(rng, 6000))
    near = [a * (1 + b * 2.0**-63) for a, b in zip(left, right)]
    return list(zip(left * 3, right + near + left))


@pytest.mark.parametrize("name", ["add", "sub", "mul", "truediv", "lt", "le", "eq", "gt"])
def test_operations(pairs, name):
    operation = getattr(operator, name)
    ours = [operation(a, b) for a, b in pairs]
    reference = [operation(x87(a), x87(b)) for a, b in pairs]
    assert_same([x87(x) if isinstance(x, LongDouble) else x for x in ours], reference)


def test_conversions(pairs):
    numbers = [a for a, _ in pairs[:6000]]
    reference = np.array([x87(a) for a in numbers])
    doubles = reference.astype(float)
    assert_same([float(a) for a in numbers], doubles)
    assert_same([x87(LongDouble(x)) for x in doubles], doubles.astype(X87))
    assert_same([x87(a.floor()) for a in numbers], np.floor(reference))
    for whole in (0, -7, 2**64 + 1, 2**64 + 3, 2**200 + 2**136 + 1, 10**27, -(10**400)):
        assert x87(LongDouble(whole)) == X87(str(whole))


def drawn_vectors():
    rng = np.random.default_rng(2)
    for n in [1, 2, 3, 10, 100, 20000] * 8:
        yield rng.normal(size=n)
        yield rng.random(n).round(2)
        yield rng.normal(size=n) * 2.0 ** rng.integers(-80, 3, n)
        yield rng.choice([1.0, -1.0, 2.0**-63, 2.0**-64, -(2.0**-64), -(2.0**-65)], n)
        yield rng.normal(size=n) * rng.choice([1e-320, 1e-280, 1e270, 4e307])
        yield rng.choice(SPECIALS, min(n, 4))


def test_sums():
    for x in drawn_vectors():
        running = np.add.accumulate(np.append(0.0, x), dtype=X87)[1:]
        assert_same(_sums.r_cumsum(x), running.astype(float))
        assert_same(_sums.r_sum(x), float(running[-1]))
        assert_same(_sums.grouped_sums(x, np.ones(len(x), int), 2), [0.0, float(running[-1])])
        assert_same(_sums.r_cumprod(x[:50]), np.cumprod(x[:50], dtype=X87).astype(float))
        mean = running[-1] / len(x)
        assert_same(_sums.column_means(np.column_stack([x, x])), [float(mean)] * 2)
        assert_same(_sums.column_sums(np.column_stack([x, x])), [float(running[-1])] * 2)
        assert_same(_sums.column_means(x[:, None]), [float(mean)])
        if np.isfinite(mean):
            mean += np.cumsum(x.astype(X87) - mean)[-1] / len(x)
        assert_same(_sums.r_mean(x), float(mean))
        squares = (x.astype(X87) - float(mean)) ** 2
        assert_same(_sums.r_var(x), float(np.cumsum(squares)[-1] / (len(x) - 1)))
