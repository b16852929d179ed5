import pickle

import pandas as pd
import pytest

from rcompat import ArgumentError, FormulaError, coef, datasets, glm, lda, update

cars = datasets.load("mtcars")[["mpg", "wt", "hp", "am"]]


def assert_same_fit(updated, direct):
    pd.testing.assert_series_equal(coef(updated), coef(direct), check_exact=True)


def test_a_dot_in_the_old_formula_is_written_out():
    updated = update(glm("mpg ~ .", data=cars), "log(.) ~ . - hp")
    assert updated.call.arguments["formula"] == "log(mpg) ~ wt + am"
    assert_same_fit(updated, glm("log(mpg) ~ wt + am", data=cars))


def test_arguments_are_kept_changed_or_reset():
    fit = glm("am ~ wt", "binomial", cars, subset="hp > 70")
    assert_same_fit(update(fit, formula="~ hp"), glm("am ~ hp", "binomial", cars, subset="hp > 70"))
    assert_same_fit(update(fit, family=None, subset=None), glm("am ~ wt", data=cars))


def test_a_stored_model_needs_its_data_again():
    stored = pickle.loads(pickle.dumps(glm("mpg ~ .", data=cars)))
    with pytest.raises(ArgumentError, match="data"):
        update(stored, "~ . - am")
    assert_same_fit(update(stored, "~ . - am", data=cars), glm("mpg ~ wt + hp", data=cars))


def test_a_model_without_a_formula():
    fit = lda(cars[["wt", "hp"]], cars.am)
    assert update(fit, prior=[0.5, 0.5]).prior.tolist() == [0.5, 0.5]
    with pytest.raises(ArgumentError, match="not fitted by a formula"):
        update(fit, "~ . - hp")


def test_a_comparison_keeps_its_parentheses():
    assert update("y ~ x", "~ . + (z > 1)") == "y ~ x + (z > 1)"


def test_what_cannot_be_updated():
    with pytest.raises(FormulaError, match="needs data"):
        update("y ~ .", "~ . - x")
    with pytest.raises(TypeError, match="does not apply to DataFrame"):
        update(cars, "~ x")
    with pytest.raises(TypeError, match="did you mean 'subset'"):
        update(glm("mpg ~ wt", data=cars), subst="hp > 70")
