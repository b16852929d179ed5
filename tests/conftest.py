import contextlib
import functools
import os
import signal

import pytest
from hypothesis import HealthCheck, Phase, settings

from tests.parity.draws import mostly_real_fits

os.environ.setdefault("MPLBACKEND", "Agg")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# A background job inherits an ignored SIGINT, under which the tests of Ctrl-C would never end.
signal.signal(signal.SIGINT, signal.default_int_handler)

_SEEDED = settings(
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
    phases=[Phase.explicit, Phase.generate],
)
settings.register_profile("quick", _SEEDED, max_examples=25)
settings.register_profile("longer", _SEEDED, max_examples=100)
settings.register_profile("thorough", _SEEDED, max_examples=1000)
settings.load_profile("quick")


def pytest_addoption(parser):
    parser.addoption("--require-r", action="store_true", help="fail, not skip, without a live R")
    parser.addoption("--family", action="append", help="run only this table of tests/parity/cases")


def pytest_configure(config):
    config.addinivalue_line(
        "markers", "r_packages(*names): a live test that needs these, as in 'caret', 'pROC>=1.18'"
    )


def pytest_itemcollected(item):
    if item.get_closest_marker("r_packages"):
        item.add_marker("live")


@functools.cache
def why_r_is_unavailable():
    from parity import RUnavailableError
    from parity._r._session import r_session

    try:
        r_session().require("stats")
    except RUnavailableError as error:
        return str(error)
    return None


@functools.cache
def blas_of_live_r():
    from parity._arithmetic import arithmetic_of_live_r

    return arithmetic_of_live_r().blas_kind() or "installed"


@pytest.fixture(autouse=True)
def same_blas(request):
    """Polynomials round as the live R's do or, without one, alike on every processor."""
    from rcompat import set_blas

    set_blas(blas_of_live_r() if request.node.get_closest_marker("live") else "reference")


@pytest.fixture(autouse=True)
def repeatable_draws():
    from rcompat import set_seed

    set_seed(1, "Rejection", kind="Mersenne-Twister")


@contextlib.contextmanager
def skipped_without_its_packages(item):
    from tests.r_packages import REFERENCE_R, MissingRPackage, r_is_at_least

    try:
        yield
    except MissingRPackage as missing:
        if item.config.getoption("require_r") and r_is_at_least(REFERENCE_R):
            raise
        pytest.skip(str(missing))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_setup(item):
    from tests.r_packages import require_r_packages

    if item.get_closest_marker("live") and why_r_is_unavailable():
        (pytest.fail if item.config.getoption("require_r") else pytest.skip)(why_r_is_unavailable())
    with skipped_without_its_packages(item):
        for marker in item.iter_markers("r_packages"):
            require_r_packages(*marker.args)
        return (yield)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    test = getattr(item, "obj", None)
    rule = mostly_real_fits(test) if hasattr(test, "hypothesis") else contextlib.nullcontext()
    with skipped_without_its_packages(item), rule:
        return (yield)
