"""Bad calls of every declared learner. knn has no fit, so each call goes on to predict."""

import numpy as np
import pytest

import rcompat as rc
from tests.shared.trials import ROWS, by_formula, only

pytestmark = pytest.mark.filterwarnings("ignore::rcompat.RCompatWarning")


def run(trial, *args, **kwargs):
    return trial.predict(trial.fit(*args, **kwargs), trial.new())


def test_an_unknown_keyword(trial):
    with pytest.raises(TypeError, match="no argument 'zzz'"):
        run(trial, zzz=1)


def test_no_rows(trial):
    with pytest.raises(rc.RCompatError):
        run(trial, trial.table()[:0])


def test_no_known_response(trial):
    table = trial.table()
    with pytest.raises(rc.RCompatError):
        run(trial, table.assign(y=table.y.mask(np.full(ROWS, True))))


def test_columns_of_unequal_length(trial):
    with pytest.raises(rc.DataError):
        run(trial, deliver=lambda table: {**table.to_dict("list"), "dose": [1.0, 2.0]})


@only(by_formula)
@pytest.mark.parametrize("formula, message", [("y ~ dosis", "dosis"), ("y ~ dose +", None)])
def test_a_bad_formula(trial, formula, message):
    with pytest.raises(rc.RCompatError, match=message):
        run(trial, formula=formula)


@only(lambda trial: trial.learner.takes_weights)
def test_weights_of_another_length(trial):
    with pytest.raises(rc.RCompatError, match="weights"):
        run(trial, weights=[1, 2, 3])
