"""The elementary functions have the reference R's bits, whatever C library runs the test."""

import csv
import hashlib
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import rcompat as rc
from rcompat.base import _maths
from rcompat.jit import libm

RECORDED = list(csv.DictReader(Path(__file__).with_name("maths.csv").read_text().splitlines()))
EDGES = np.array([0.0, -0.0, np.inf, -np.inf, np.nan])


def test_every_function_is_recorded():
    assert {row["name"] for row in RECORDED} == set(libm.__all__)


@pytest.mark.parametrize("row", RECORDED, ids=lambda row: row["name"])
def test_drawn_arguments_as_recorded(row):
    low, high, size = float.fromhex(row["low"]), float.fromhex(row["high"]), int(row["size"])
    with rc.seeded(1):
        x = low + (high - low) * (rc.runif(size) + rc.runif(size) / 2**32)
        arguments = (x, rc.runif(size, -30, 30)) if row["name"] == "pow" else (x,)
    values = getattr(_maths, row["name"])(*arguments)
    assert hashlib.md5(values.astype("<f8").tobytes()).hexdigest() == row["md5"]


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("name", sorted(set(libm.__all__) - {"pow"}))
def test_results_that_the_c_standard_fixes(name):
    edges = np.append(EDGES, [-1.0, -2.0] if name.startswith("log") else [])
    expected, values = getattr(np, name)(edges), getattr(_maths, name)(edges)
    assert_array_equal(values, expected)
    assert_array_equal(np.signbit(values[values == 0]), np.signbit(expected[expected == 0]))


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_exact_powers():
    bases = np.append(EDGES, [1.0, -1.0, 4.0, -4.0, 0.25])[:, None]
    exponents = np.append(EDGES, [1.0, 2.0, -3.0, 1.5, 1e300, -1e300])
    assert_array_equal(_maths.pow(bases, exponents), np.power(bases, exponents))
