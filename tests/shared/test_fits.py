"""What holds for the fit of every declared learner."""

import copy
import pickle

import numpy as np
import pandas as pd
import pytest

import rcompat as rc
from rcompat.declarations import learner_of, learner_of_model
from tests.parity.arrivals import TABLE_FORMS
from tests.shared.trials import ROWS, assert_same, by_formula, has_model, only

pytestmark = pytest.mark.filterwarnings("ignore::rcompat.RCompatWarning")


def test_it_learns_and_is_silent(trial, capsys):
    predicted, truth = trial.predict(trial.fit(), trial.new()), trial.truth()
    if trial.levels:
        assert np.mean(np.asarray(predicted) == np.asarray(truth)) > 1 / len(trial.levels) + 0.2
    else:
        assert np.mean((predicted - truth) ** 2) < truth.var() / 2
    assert capsys.readouterr().out == ""


@only(has_model)
def test_the_declaration_is_found_from_either_end(trial, model):
    assert type(model) is trial.learner.result.type
    assert learner_of_model(model) is learner_of(trial.learner.function) is trial.learner


@only(lambda trial: trial.levels and trial.learner.predict_probabilities)
def test_probabilities_are_those_of_the_labels(trial, model):
    answers = trial.answers(model, trial.new())
    shares = answers[list(trial.levels)]
    np.testing.assert_allclose(shares.sum(axis=1), 1)
    # Ties, and an svm's votes, let a few labels differ from the likeliest class.
    assert (shares.idxmax(axis=1) == answers.predicted).mean() > 0.9


def test_a_pickle_predicts_and_prints_alike(trial, model):
    restored = pickle.loads(pickle.dumps(model))
    assert_same(trial.answers(restored, trial.new()), trial.answers(model, trial.new()))
    assert str(restored) == str(model)


def test_every_form_of_table_gives_the_same_model(trial, model):
    expected = trial.answers(model, trial.new())
    for deliver in TABLE_FORMS.values():
        assert_same(trial.answers(trial.fit(deliver=deliver), deliver(trial.new())), expected)


def test_inputs_are_left_alone(trial):
    table, new = trial.table(), trial.new()
    if trial.learner.takes_formula:
        inputs = ["y ~ .", {name: column.array.copy() for name, column in table.items()}]
    else:
        inputs = [np.array(new, dtype=float), table.y]
    before = copy.deepcopy(inputs)
    trial.answers(trial.fit_to(*inputs), new)
    trial.fit(table)
    assert_same(pd.DataFrame(inputs[1]), pd.DataFrame(before[1]))
    np.testing.assert_array_equal(inputs[0], before[0])
    assert_same(table, trial.table())
    assert_same(new, trial.new())


@only(has_model)
def test_later_edits_to_the_data_do_not_reach_the_model(trial):
    table = trial.table()
    model = trial.fit(table)
    expected = trial.answers(model, trial.new())
    table.iloc[:, 0] = 0.0
    assert_same(trial.answers(model, trial.new()), expected)


def test_a_private_seed_leaves_the_shared_stream_alone(trial):
    shared = rc.get_random_seed()
    trial.answers(trial.fit(), trial.new())
    np.testing.assert_array_equal(rc.get_random_seed(), shared)


@only(lambda trial: trial.learner.takes_weights)
def test_declared_weights_count(trial, model):
    weighted = trial.fit(weights=1 + 9 * (np.arange(ROWS) % 2))
    assert not trial.answers(weighted, trial.new()).equals(trial.answers(model, trial.new()))


@only(lambda trial: not trial.learner.takes_weights)
def test_other_weights_are_not_passed_over(trial):
    with pytest.raises((TypeError, NotImplementedError, rc.ArgumentError), match="weights"):
        trial.predict(trial.fit(weights=np.arange(1, ROWS + 1)), trial.new())


def test_incomplete_rows_are_used_if_that_is_declared(trial):
    table = trial.table()
    table.iloc[:9, 0] = np.nan
    try:
        model = trial.fit(table)
        answers = trial.answers(model, table.drop(columns="y"))
    except rc.DataError:
        assert not trial.learner.takes_missing
        return
    predicts_all = len(answers) == ROWS and answers.predicted.notna().all()
    same_without = trial.answers(model, trial.new()).equals(
        trial.answers(trial.fit(table[9:]), trial.new())
    )
    assert trial.learner.takes_missing == (predicts_all and not same_without)


@only(by_formula)
def test_it_runs_in_errorest(trial):
    def fit(_, data):
        return trial.fit(trial.table().loc[data.index])

    table = trial.table().assign(y=trial.truth())
    estimate = rc.errorest("y ~ .", table, model=fit, predict=trial.predict, est_para={"k": 3})
    assert estimate.error < (0.5 if trial.levels else trial.truth().std())


def test_it_runs_in_tune(trial):
    def fit(x, _):
        return trial.fit(trial.table().loc[x.index])

    tuning = rc.tune(
        fit, trial.new(), trial.truth(), predict_func=trial.predict, tunecontrol={"cross": 3}
    )
    assert tuning.best_performance < (0.5 if trial.levels else trial.truth().var())
