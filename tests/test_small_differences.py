"""Entries of docs/differences.md that no family's tests cover."""

import pickle

import numpy as np
import pandas as pd
import pytest

import rcompat as rc
from tests.parity.support import r_eval

iris = rc.datasets.load("iris")
flowers, species = iris.iloc[:, :4], iris["Species"]
with_empty_level = species.cat.set_categories(["absent", *species.cat.categories])


def test_the_call_is_one_line_and_names_no_variable():
    formula = "Species ~ Sepal.Length + Sepal.Width + Petal.Length + Petal.Width"
    assert f"lda(formula = {formula}, data = data" in str(rc.lda(formula, iris, tol=1e-5))


def test_a_table_has_the_mean_and_sd_of_its_values():
    values = flowers.to_numpy().ravel("F")
    assert (rc.mean(flowers), rc.sd(flowers)) == (rc.mean(values), rc.sd(values))


def test_var_of_one_column_and_of_a_factor():
    assert rc.var(flowers.iloc[:, :1]) == rc.var(flowers.iloc[:, 0])
    with pytest.raises(rc.RCompatError, match="Species"):
        rc.var(iris)


def test_reduce_nn_gives_the_rows_that_it_keeps():
    rows = rc.reduce_nn([[0.0], [1.0]], [1, 2], pd.Categorical(["a", "b"]))
    assert sorted(rows) == [1, 2]


def test_knn3_gives_an_empty_level_no_share():
    shares = rc.predict(rc.knn3(flowers, with_empty_level), flowers)
    assert (shares["absent"] == 0).all() and np.allclose(shares.sum(axis=1), 1)


def test_knn3_refuses_numbers_and_gaps_at_the_fit():
    with pytest.raises(rc.RCompatError):
        rc.knn3("Sepal.Length ~ Petal.Length", iris)
    with pytest.raises(rc.RCompatError):
        rc.knn3(flowers.mask(flowers > 7.5), species)


@pytest.mark.filterwarnings("ignore::rcompat.RCompatWarning")
def test_ksvm_has_probabilities_beside_an_empty_level():
    fit = rc.ksvm(flowers, with_empty_level, prob_model=True)
    assert np.allclose(rc.predict(fit, flowers, type="probabilities").sum(axis=1), 1)


def test_a_pickled_lda_knows_its_training_rows():
    fit = pickle.loads(pickle.dumps(rc.lda("Species ~ .", iris)))
    assert rc.predict(fit).class_.equals(rc.predict(fit, iris).class_)


def test_text_in_ranges_stays_text():
    tuned = rc.tune(
        rc.qda,
        "Species ~ .",
        data=iris,
        ranges={"method": ["moment", "mle"]},
        predict_func=lambda fit, new: fit.predict(new).class_,
    )
    assert list(tuned.performances["method"]) == ["moment", "mle"]
    assert str(tuned.best_model.call).startswith("qda(")


def test_a_text_response_is_its_factor():
    table = iris[50:].astype({"Species": object})
    for fit in (
        lambda formula: rc.glm(formula, "binomial", table).coef(),
        lambda formula: rc.nnet(formula, table, size=1, trace=False).wts,
    ):
        with rc.seeded(1):
            of_text = fit("Species ~ Sepal.Width")
        with rc.seeded(1):
            assert np.array_equal(of_text, fit("factor(Species) ~ Sepal.Width"))


@pytest.mark.r_packages("caret")
def test_components_of_few_rows_are_rs_up_to_sign():
    wide = pd.DataFrame(rc.rnorm(7 * 12).reshape(7, 12)).add_prefix("x")
    of_r = r_eval("c(preProcess(x, 'pca', pcaComp = 4)$rotation)", ["caret"], x=wide)["values"]
    ours = rc.preProcess(wide, "pca", pcaComp=4).rotation.to_numpy()
    expected = np.reshape(of_r, (12, 4), order="F")
    np.testing.assert_allclose(ours * np.sign(ours[0] * expected[0]), expected, atol=1e-10)
