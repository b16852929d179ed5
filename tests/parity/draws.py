"""The rule for every drawn test: at least four draws in five are real fits.

A call that both sides refuse shows that they refuse alike, and nothing about a model. Such a draw
is therefore replaced by another, and counted against the test's strategy.
"""

import contextlib
import functools
from collections import Counter

from hypothesis import reject

FITS_FOR_EACH_REFUSAL = 4

_open_draws = []


def is_drawing():
    return bool(_open_draws)


def note_refusal(reason):
    """Say that a comparison gave no evidence. Outside a drawn test, that is a failure."""
    __tracebackhide__ = True
    assert _open_draws, f"nothing was compared: {reason}"
    _open_draws[-1].append(reason)


@contextlib.contextmanager
def mostly_real_fits(test):
    """Hold a run of a Hypothesis test to the rule. Gives the counts of refusals, by reason."""
    body, refusals, fits = test.hypothesis.inner_test, Counter(), 0

    @functools.wraps(body)
    def counted(*args, **kwargs):
        nonlocal fits
        _open_draws.append(reasons := [])
        try:
            body(*args, **kwargs)
        finally:
            _open_draws.pop()
        if reasons:
            refusals[reasons[0]] += 1
            reject()
        fits += 1

    test.hypothesis.inner_test = counted
    try:
        yield refusals
    finally:
        test.hypothesis.inner_test = body
    reasons = "\n".join(f"{count:4} {reason}" for reason, count in refusals.most_common())
    assert fits >= FITS_FOR_EACH_REFUSAL * refusals.total(), (
        f"only {fits} of {fits + refusals.total()} draws are real fits:\n{reasons}"
    )
