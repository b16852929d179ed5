"""Every learner follows R under L'Ecuyer's generator too."""

import pytest

import rcompat as rc
from tests.parity.support import assert_agrees
from tests.shared.trials import only


@pytest.mark.live
@only(lambda trial: trial.learner.fitter is None, lambda t: t.kind == t.learner.responses[-1])
def test_a_fit_under_lecuyers_generator(trial):
    with rc.seeded(3, kind="L'Ecuyer-CMRG"):
        state = rc.get_random_seed()
    table = trial.table()
    if trial.learner.takes_formula:
        args, arguments = ("y ~ .",), trial.arguments | {"data": table}
    else:
        args, arguments = (table.drop(columns="y"), table.y), trial.arguments
    assert_agrees(trial.learner.function, *args, state=state, newdata=trial.new(), **arguments)
