"""The hook that shows the outermost calls of declared steps."""

import contextlib
import inspect

import pytest

import rcompat
from rcompat import datasets, declarations
from rcompat.base import observing

CARS = datasets.load("mtcars")


@contextlib.contextmanager
def seen():
    calls = []

    def observer(call):
        line = call.caller.f_lineno
        return lambda value, error: calls.append((call.name, line, value, error))

    with observing(observer):
        yield calls


def test_functions_generics_and_methods_are_each_seen_once():
    with seen() as calls:
        first = inspect.currentframe().f_lineno + 1
        fit = rcompat.glm("am ~ wt", rcompat.binomial(), CARS)
        rcompat.predict(fit, CARS)
        fit.predict(CARS)
        rcompat.deviance(fit)
        rcompat.residuals(fit)
        rcompat.update(fit, ". ~ . + hp")
        str(fit), rcompat.sample(3), rcompat.model_matrix(fit)
    names = ["glm", "predict", "predict", "deviance", "residuals", "update"]
    assert [call[:2] for call in calls] == [(name, first + i) for i, name in enumerate(names)]
    assert calls[0][2] is fit
    fit.predict(CARS)
    assert len(calls) == len(names)


def test_a_failure_is_seen_and_raised():
    with seen() as calls, pytest.raises(rcompat.FormulaError) as raised:
        rcompat.glm("am ~ absent", data=CARS)
    assert calls[0][3] is raised.value


def test_a_warning_still_names_the_users_line():
    with seen(), pytest.warns(rcompat.RCompatWarning) as caught:
        rcompat.glm("I(wt > 3) ~ wt", "binomial", CARS)
    assert {warning.filename for warning in caught} == {__file__}


def test_every_declared_step_is_seen():
    class Anything:
        pass

    steps = [declared for declared in declarations.functions() if declared.is_step]
    for declared in steps:
        setattr(Anything, declared.name, lambda self: None)
    with seen() as calls:
        for declared in steps:
            with contextlib.suppress(Exception):
                declared.function(Anything())
    assert [call[0] for call in calls] == [declared.name for declared in steps]
