"""How every declared learner reads the rows that it predicts."""

import numpy as np
import pandas as pd
import pytest

import rcompat as rc
from tests.shared.trials import assert_same, by_formula, only

pytestmark = pytest.mark.filterwarnings("ignore::rcompat.RCompatWarning")


@only(by_formula)
def test_columns_go_by_name_and_levels_by_label(trial, model):
    new = trial.new()
    expected = trial.answers(model, new)
    for other in (
        new.iloc[:, ::-1].assign(remark="none"),
        new.assign(site=new.site.astype(str)),
        new.assign(site=new.site.cat.reorder_categories(["north", "west", "east"])),
    ):
        assert_same(trial.answers(model, other), expected)


def test_a_row_does_not_depend_on_its_company(trial, model):
    """Labels are left out where there are probabilities, since ties draw from the stream."""
    new = trial.new()
    whole = trial.answers(model, new)
    for rows in ([5], [7, 2, 7]):
        part, expected = trial.answers(model, new.iloc[rows]), whole.iloc[rows]
        kept = whole.columns[1:] if whole.shape[1] > 1 else whole.columns
        pd.testing.assert_frame_equal(part[kept], expected[kept].reset_index(drop=True), rtol=1e-12)


@only(lambda trial: trial.levels)
def test_classes_carry_the_index(trial, model):
    new = trial.new()[::-2]
    assert trial.predict(model, new).index.equals(new.index)
    if trial.learner.predict_probabilities:
        assert trial.learner.probabilities(model, new, trial.levels).index.equals(new.index)


def test_an_incomplete_row_shifts_no_other(trial, model):
    new = trial.new()
    gappy = new.assign(dose=new.dose.mask(np.arange(len(new)) == 0))
    try:
        with_gap = trial.answers(model, gappy)
    except rc.DataError:
        assert not trial.learner.takes_missing
        return
    others = with_gap.tail(len(new) - 1).reset_index(drop=True)
    expected = trial.answers(model, new[1:])
    kept = expected.columns[1:] if expected.shape[1] > 1 else expected.columns
    pd.testing.assert_frame_equal(others[kept], expected[kept], rtol=1e-12)


@only(lambda trial: trial.learner.skips_unusable_columns)
def test_an_unusable_column_counts_as_missing_and_warns(trial, model):
    new = trial.new()
    expected = trial.answers(model, new.assign(dose=np.nan))
    for other in (new.drop(columns="dose"), new.assign(dose="high")):
        with pytest.warns(rc.RCompatWarning, match="dose"):
            assert_same(trial.answers(model, other), expected)


@only(lambda trial: not trial.learner.skips_unusable_columns)
def test_a_missing_column_is_refused(trial, model):
    with pytest.raises(rc.RCompatError, match="dose" if by_formula(trial) else None):
        trial.predict(model, trial.new().drop(columns="dose"))


@only(lambda trial: not trial.learner.skips_unusable_columns)
def test_text_for_a_number_is_refused(trial, model):
    with pytest.raises(rc.RCompatError):
        trial.predict(model, trial.new().assign(dose="high"))


@only(by_formula, lambda trial: not trial.learner.takes_missing)
def test_an_unknown_level_is_refused(trial, model):
    with pytest.raises(rc.DataError, match="south"):
        trial.predict(model, trial.new().assign(site="south"))
