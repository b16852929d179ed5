"""Every table in `cases`, against R's recorded answers and against live R."""

import re

import pytest

from tests.parity.recordings import recorded_r
from tests.parity.support import ask_live_r, cases_of, families
from tests.r_packages import r_is_at_least, require_r_packages


def pytest_generate_tests(metafunc):
    chosen = metafunc.config.getoption("family") or families()
    metafunc.parametrize("family, name", [(f, name) for f in chosen for name in cases_of(f)])


def test_as_recorded(family, name):
    comparison = cases_of(family)[name].check(recorded_r(family, name))
    # A package's own use of deprecated R, as in e1071's `cross`, says nothing about the call.
    # Nor does foreach's notice, once in a session, that it has no workers.
    idle = re.compile("is deprecated|no parallel backend registered")
    unmatched = [text for text in comparison._unmatched_warnings if not idle.search(text)]
    assert unmatched == [], "R warns, and rcompat does not"


@pytest.mark.live
def test_as_live(family, name):
    case = cases_of(family)[name]
    require_r_packages(*case.r_packages)
    if case.needs_r is None or r_is_at_least(case.needs_r):
        case.check(ask_live_r)
    else:
        case.check_known_difference(ask_live_r)
