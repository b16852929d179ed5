from functools import cache

import pytest

from rcompat.declarations import learners
from tests.shared.trials import Trial

TRIALS = [Trial(learner, kind) for learner in learners() for kind in learner.responses]
_fitted_once = cache(Trial.fit)


def pytest_generate_tests(metafunc):
    """A test's `trial` is every learner in turn, or those that its `only` accepts."""
    if "trial" in metafunc.fixturenames:
        conditions = getattr(metafunc.function, "conditions", ())
        trials = [trial for trial in TRIALS if all(holds(trial) for holds in conditions)]
        metafunc.parametrize("trial", trials, ids=lambda it: f"{it.learner.name}, {it.kind}")


@pytest.fixture
def model(trial):
    return _fitted_once(trial)
