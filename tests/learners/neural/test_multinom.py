"""multinom: what can be checked without R."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from rcompat import (
    AIC,
    ArgumentError,
    DataError,
    RDefectWarning,
    anova,
    datasets,
    drop1,
    fitted,
    multinom,
    predict,
    summary,
    vcov,
)

mtcars = datasets.load("mtcars")
warpbreaks = datasets.load("warpbreaks")


def fit_quietly(formula, data=mtcars, **arguments):
    return multinom(formula, data, trace=False, **arguments)


@pytest.mark.parametrize(
    "formula", ["am ~ wt + offset(drat)", "gear ~ wt + offset(cbind(0, drat, qsec / 9))"]
)
def test_offsets_apply_to_new_rows_and_leave_the_hessian_alone(formula):
    fit = fit_quietly(formula, Hess=True)
    assert_array_equal(np.ravel(predict(fit, mtcars, type="probs")), np.ravel(fitted(fit)))
    assert_array_equal(vcov(fit), vcov(fit_quietly(formula)))


def test_vcov_uses_the_fits_own_contrasts():
    arguments = {"data": warpbreaks, "contrasts": {"wool": "contr.sum"}}
    later = fit_quietly("tension ~ wool", **arguments)
    assert_array_equal(vcov(later), vcov(fit_quietly("tension ~ wool", **arguments, Hess=True)))


def test_merged_rows_give_the_same_covariance_and_are_not_padded():
    data = warpbreaks.assign(wool=warpbreaks["wool"].mask(warpbreaks["breaks"] > 50))
    merged = fit_quietly("tension ~ wool", data, summ=2, na_action="na.exclude")
    assert_allclose(vcov(merged), vcov(fit_quietly("tension ~ wool", data)), rtol=1e-6)
    assert fitted(merged).shape == (6, 3)


def test_summ_1_warns_when_it_misplaces_weights():
    with pytest.warns(RDefectWarning, match="summ=2"):
        fit_quietly("am ~ vs", weights="carb", summ=1)


@pytest.mark.parametrize(
    "formula, arguments, message",
    [
        ("am ~ wt", {"summ": 4}, "'summ'"),
        ("am ~ wt + offset(vs)", {"summ": 1}, "offset"),
        ("am ~ wt + offset(vs)", {"Wts": [0, 0, 0, 1]}, "offset"),
        ("am ~ 0", {}, "at least one input"),
        ("am ~ wt", {"subset": "wt < 0"}, "no complete rows"),
        ("am ~ log(vs)", {}, "infinite"),
        ("am ~ wt + offset(log(vs))", {}, "'offset' has infinite"),
        ("cbind(am, -wt) ~ hp", {}, "below 0"),
    ],
)
def test_bad_input_is_refused(formula, arguments, message):
    with pytest.raises((ArgumentError, DataError), match=message):
        fit_quietly(formula, **arguments)


def test_comparisons_need_comparable_models():
    fit = fit_quietly("gear ~ wt")
    with pytest.raises(ArgumentError, match="further multinom fits"):
        anova(fit)
    with pytest.raises(DataError, match="same size"):
        anova(fit, fit_quietly("gear ~ 1", mtcars[1:]))
    with pytest.raises(ArgumentError, match="'hp'"):
        drop1(fit, ["hp"])


def test_classes_have_the_responses_own_values():
    classes = predict(fit_quietly("gear ~ wt + drat"), mtcars)
    assert classes.index.equals(mtcars.index)
    assert list(classes.cat.categories) == [3, 4, 5]


def test_pickles_keep_everything():
    fit = fit_quietly("gear ~ wt", model=True)
    restored, restored_summary = pickle.loads(pickle.dumps([fit, summary(fit, Wald_ratios=True)]))
    assert_array_equal(predict(restored, mtcars, "probs"), predict(fit, mtcars, "probs"))
    assert str(summary(restored, Wald_ratios=True)) == str(restored_summary)
    assert AIC(restored) == fit.AIC
    assert list(restored.model) == ["gear", "wt"]


def test_summ_2_fits_a_single_column():
    merged, plain = fit_quietly("gear ~ 1", summ=2), fit_quietly("gear ~ 1")
    assert_allclose(merged.coef(), plain.coef(), rtol=1e-6)
