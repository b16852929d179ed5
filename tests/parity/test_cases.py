"""Every table in `cases`, against R's recorded answers and against live R."""

import pytest

from parity._compare._run import live_r
from tests.parity.support import R_SECONDS, cases_of, families, r_is_at_least, recorded_r


def pytest_generate_tests(metafunc):
    chosen = metafunc.config.getoption("family") or families()
    metafunc.parametrize("family, name", [(f, name) for f in chosen for name in cases_of(f)])


def test_as_recorded(family, name):
    comparison = cases_of(family)[name].check(recorded_r(family, name))
    # A package's own use of deprecated R, as in e1071's `cross`, says nothing about the call.
    unmatched = [text for text in comparison._unmatched_warnings if "is deprecated" not in text]
    assert unmatched == [], "R warns, and rcompat does not"


@pytest.mark.live
def test_as_live(family, name):
    case = cases_of(family)[name]
    older = case.needs_r is not None and not r_is_at_least(case.needs_r)
    if older:
        # The reference is R 4.5. A case that claims a version difference must show one.
        with pytest.raises(AssertionError):
            case.check(live_r(R_SECONDS))
    else:
        case.check(live_r(R_SECONDS))
