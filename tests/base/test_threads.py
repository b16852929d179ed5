"""The number of threads, and what a loop keeps when it is spread over them."""

import threading
import warnings

import joblib
import pytest

import rcompat as rc
from rcompat.base._errors import warn
from rcompat.base._threads import in_parts, side_by_side

LONG = 1e12


@pytest.fixture(autouse=True)
def default_afterwards(monkeypatch):
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    yield
    rc.set_threads(None)


@pytest.mark.parametrize(("variable", "expected"), [("5", 5), ("3,2", 3), ("0", None), ("x", None)])
def test_the_default_follows_openmp_or_else_the_cores(monkeypatch, variable, expected):
    assert rc.get_threads() == joblib.cpu_count()
    monkeypatch.setenv("OMP_NUM_THREADS", variable)
    assert rc.get_threads() == (expected or joblib.cpu_count())
    rc.set_threads(7)
    assert rc.get_threads() == 7


@pytest.mark.parametrize("backend", ["loky", "threading"])
def test_workers_have_one_unless_a_number_was_chosen(monkeypatch, backend):
    def seen():
        return joblib.Parallel(2, backend=backend)(joblib.delayed(rc.get_threads)() for _ in "ab")

    monkeypatch.setenv("OMP_NUM_THREADS", "5")
    assert seen() == [1, 1]
    rc.set_threads(3)
    assert seen() == [3, 3]


@pytest.mark.parametrize("n", [0, -1, 1.5, "all", float("nan")])
def test_a_bad_number_is_refused(n):
    with pytest.raises(rc.ArgumentError, match="'n'"):
        rc.set_threads(n)


def test_short_work_starts_no_thread_and_parts_start_no_more():
    def where(_):
        return threading.current_thread() is threading.main_thread(), rc.get_threads()

    rc.set_threads(7)
    assert set(side_by_side(where, range(9), 1e6)) == {(True, 7)}
    assert set(side_by_side(where, range(9), LONG)) == {(False, 1)}
    assert rc.get_threads() == 7


@pytest.mark.parametrize("count", [0, 1, 5, 1001])
def test_the_parts_cover_each_row_once(count):
    rc.set_threads(7)
    rows = list(range(count))
    assert [row for part in in_parts(rows.__getitem__, count, LONG) for row in part] == rows


def test_warnings_and_the_first_error_are_those_of_a_loop():
    last_has_warned = threading.Event()

    def task(item):
        if item == 0:
            last_has_warned.wait(10)
        warn(f"item {item}")
        if item == 3:
            last_has_warned.set()
        if item >= 2:
            raise rc.FitError(f"failed at {item}")

    rc.set_threads(4)
    with warnings.catch_warnings(record=True) as caught, pytest.raises(rc.FitError, match="at 2"):
        warnings.simplefilter("always")
        side_by_side(task, range(4), LONG)
    assert [(str(x.message), x.filename) for x in caught] == [
        (f"item {item}", __file__) for item in range(3)
    ]
