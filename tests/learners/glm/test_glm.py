"""What needs no R: refusals, warnings, the documented differences and Python's own habits."""

import pickle
import subprocess
import sys
import warnings

import numpy as np
import pandas as pd
import pytest

import rcompat
from rcompat import (
    AIC,
    ArgumentError,
    DataError,
    FitError,
    RCompatWarning,
    RDefectWarning,
    anova,
    binomial,
    coef,
    confint,
    confint_default,
    datasets,
    deviance,
    drop1,
    fitted,
    glance,
    glm,
    glm_fit,
    logLik,
    poisson,
    predict,
    quasi,
    residuals,
    summary,
    tidy,
)
from rcompat.learners.glm.kernels import _pointwise
from rcompat.learners.glm.kernels._logistic import linearise_logistic


@pytest.fixture
def cars():
    return datasets.load("mtcars")


@pytest.fixture
def fit(cars):
    return glm("am ~ wt + hp", binomial, cars)


def messages(action):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        action()
    assert all(issubclass(item.category, RCompatWarning) for item in caught)
    return [str(item.message) for item in caught]


def test_separation_gives_rs_two_warnings():
    line = {"x": np.arange(10.0), "y": np.arange(10) > 4}
    assert messages(lambda: glm("y ~ x", binomial, line)) == [
        "glm.fit: algorithm did not converge",
        "glm.fit: fitted probabilities numerically 0 or 1 occurred",
    ]


def test_a_regular_analysis_is_silent(cars, capsys):
    def analyse():
        counts = glm("carb ~ wt + I(2 * wt)", poisson, cars)
        return predict(counts, cars), str(summary(counts)), anova(counts), confint(counts)

    assert messages(analyse) == []
    assert capsys.readouterr() == ("", "")


def test_rows_that_are_not_estimable_are_named(cars):
    aliased = glm("mpg ~ wt + copy", data=cars.assign(copy=cars.wt))
    new = cars.head(2).assign(copy=[cars.wt.iloc[0], 0.0])
    with pytest.warns(RCompatWarning, match=r"1 doubtful case.*\['Mazda RX4 Wag'\]"):
        predict(aliased, new)


def test_an_offset_vector_is_never_recycled_over_other_rows(cars):
    counts = glm("carb ~ wt", poisson, cars, offset=np.log(cars.gear))
    with pytest.raises(DataError, match="offset was a vector"):
        predict(counts, cars.head(8))
    with pytest.warns(RDefectWarning, match="training rows' offset"):
        pd.testing.assert_series_equal(predict(counts, cars), predict(counts))


def test_an_unseen_level_is_named(cars):
    cars["cyl"] = pd.Categorical(cars.cyl)
    with pytest.raises(DataError, match="cyl has new level 8"):
        predict(glm("mpg ~ cyl", data=cars[cars.cyl != 8]), cars)


@pytest.mark.parametrize(
    "formula, arguments, error, text",
    [
        ("am ~ wt", {"family": "binomal"}, ArgumentError, "binomial"),
        ("am ~ wt", {"family": pd.DataFrame()}, ArgumentError, "not a DataFrame"),
        ("am ~ wt", {"famly": "binomial"}, TypeError, "did you mean 'family'"),
        ("am ~ wt", {"control": {"maxiter": 3}}, TypeError, "did you mean 'maxit'"),
        ("am ~ wt", {"control": {}, "maxit": 3}, ArgumentError, "within 'control'"),
        ("am ~ wt", {"control": 3}, ArgumentError, "glm_control"),
        ("am ~ wt", {"maxit": 0}, ArgumentError, "maxit"),
        ("am ~ wt", {"epsilon": 0}, ArgumentError, "epsilon"),
        ("am ~ wt", {"method": "model.frame"}, NotImplementedError, "model_frame"),
        ("am ~ wt", {"subset": "wt < 0"}, DataError, "no complete rows"),
        ("am ~ wt", {"weights": [1, 2]}, ArgumentError, "'weights' has 2 values"),
        ("am ~ wt", {"offset": "log(am)"}, ArgumentError, "offset"),
        ("am ~ wt", {"start": [1, np.nan]}, ArgumentError, "start"),
        ("am ~ wt", {"family": binomial, "mustart": "wt"}, FitError, "starting values"),
        ("mpg ~ log(am)", {}, DataError, r"log\(am\).*infinite"),
        ("log(am) ~ wt", {}, DataError, r"log\(am\).*infinite"),
        ("cbind(am, vs) ~ wt", {}, DataError, "2 columns"),
        ("cbind(-am, vs) ~ wt", {"family": binomial}, DataError, "negative"),
        ("am ~ wt + I(-wt)", {"singular_ok": False}, FitError, r"I\(-wt\)"),
    ],
)
def test_bad_calls_are_refused(cars, formula, arguments, error, text):
    with pytest.raises(error, match=text):
        glm(formula, data=cars, **arguments)


@pytest.mark.parametrize(
    "action, error, text",
    [
        (lambda _: glm_fit(np.ones((3, 1)), [1, 2]), DataError, "'y' has 2 values"),
        (lambda _: glm_fit(np.ones((0, 1)), []), DataError, "no complete rows"),
        (lambda _: glm_fit([[1], [np.nan]], [1, 2]), DataError, "missing"),
        (lambda _: glm_fit([[1], [2]], [1, 2], etastart=[0]), ArgumentError, "length 2"),
        (lambda _: predict(glm_fit([[1], [2]], [1, 3]), [[1, 2]]), DataError, "2 columns"),
        (lambda _: anova(glm_fit([[1], [2]], [1, 3])), ArgumentError, "formula"),
        (lambda _: binomial("logistic"), ArgumentError, "logit"),
        (lambda _: quasi(variance="mu^4"), ArgumentError, "possible values"),
        (lambda _: quasi(variance={}), NotImplementedError, "variance function"),
        (lambda _: poisson().dev_resids([1, 2], [1, 2, 3], 1), ArgumentError, "same length"),
        (lambda fit: predict(fit, type="class"), ArgumentError, "response"),
        (lambda fit: predict(fit, type="terms", terms="mpg"), ArgumentError, "mpg"),
        (lambda fit: confint(fit, "mpg"), ArgumentError, "mpg"),
        (lambda fit: confint(fit, 0), ArgumentError, "count from 1"),
        (lambda fit: confint_default(fit, level=95), ArgumentError, "level"),
        (lambda fit: drop1(fit, "mpg"), ArgumentError, "mpg"),
        (lambda fit: anova(fit, "Chisq"), ArgumentError, "by name"),
        (lambda fit: AIC(fit, 2), ArgumentError, "by name"),
        (lambda fit: anova(fit, rcompat.update(fit, subset=[-1])), DataError, "same size"),
    ],
)
def test_bad_uses_are_refused(fit, action, error, text):
    with pytest.raises(error, match=text):
        action(fit)


def test_matrix_form_predicts_by_name_or_position(cars, fit):
    x = cars[["wt", "hp"]].assign(one=1.0)
    by_matrix = glm_fit(x, cars.am, family=binomial)
    pd.testing.assert_series_equal(predict(by_matrix, x[["one", "hp", "wt"]]), predict(fit))
    np.testing.assert_allclose(predict(by_matrix, x.to_numpy()), predict(fit))


def test_results_carry_the_index_and_leave_the_data_alone():
    air = datasets.load("airquality").head(30).set_axis([7, 7, 3] * 10)
    before = air.copy()
    padded = glm("Ozone ~ Wind", poisson, air, na_action="na.exclude")
    for values in (fitted(padded), residuals(padded), predict(padded)):
        assert values.index.equals(air.index)
        assert values.isna().tolist() == air.Ozone.isna().tolist()
    assert padded.fitted_values.index.equals(air.dropna(subset="Ozone").index)
    pd.testing.assert_frame_equal(air, before)


def test_later_edits_do_not_reach_the_model(cars, fit):
    expected = str(summary(glm("am ~ wt + hp", binomial, cars.copy())))
    cars.loc[:, "wt"] = 0.0
    for values in (coef(fit), fitted(fit), residuals(fit, "working"), fit.weights, fit.y):
        values.iloc[:] = 0.0
    assert str(summary(fit)) == expected


@pytest.mark.parametrize("backend", ["numpy_nullable", "pyarrow"])
def test_nullable_and_arrow_columns(backend):
    air = datasets.load("airquality").assign(hot=lambda rows: rows.Temp > 80)
    plain, converted = (
        glm("hot ~ Ozone + Wind", binomial, data)
        for data in (air, air.convert_dtypes(dtype_backend=backend))
    )
    pd.testing.assert_series_equal(converted.coefficients, plain.coefficients, check_exact=True)


def test_pickles_keep_everything(cars):
    family = quasi(rcompat.power(0.5), "mu")
    counts = glm("carb ~ poly(wt, 2) + factor(cyl)", family, cars, weights="gear", offset="am / 9")
    restored = pickle.loads(pickle.dumps(counts))
    pd.testing.assert_series_equal(predict(restored, cars), predict(counts, cars), check_exact=True)
    pd.testing.assert_frame_equal(restored.model, counts.model)
    for report in (summary, anova, drop1, logLik, lambda model: predict(model, se_fit=True)):
        assert str(pickle.loads(pickle.dumps(report(restored)))) == str(report(counts))


def test_anova_is_a_data_frame(fit):
    table = anova(fit)
    assert table.loc["hp", "Resid. Dev"] == deviance(fit)
    assert type(table[["Df"]]) is pd.DataFrame


def test_tidy_keeps_aliased_terms_and_exponentiates_only_estimates(cars):
    counts = glm("carb ~ wt + I(2 * wt) + hp", poisson, cars)
    table = tidy(counts, conf_int=True, conf_level=0.9, exponentiate=True).set_index("term")
    assert list(table) == ["estimate", "std.error", "statistic", "p.value", "conf.low", "conf.high"]
    assert table.loc["I(2 * wt)"].isna().all()
    np.testing.assert_array_equal(table.estimate, np.exp(coef(counts)))
    np.testing.assert_array_equal(table.iloc[:, 4:], np.exp(confint(counts, level=0.9)))
    np.testing.assert_array_equal(table.dropna().iloc[:, 1:4], coef(summary(counts)).iloc[:, 1:])


def test_glance_has_brooms_columns(fit):
    assert glance(fit).to_dict("records") == [
        {
            "null.deviance": fit.null_deviance,
            "df.null": 31,
            "logLik": logLik(fit),
            "AIC": AIC(fit),
            "BIC": rcompat.BIC(fit),
            "deviance": deviance(fit),
            "df.residual": 29,
            "nobs": 32,
        }
    ]


@pytest.mark.parametrize("n", [8, 13, 128, 131, 300])
def test_the_vector_kernel_gives_the_general_kernels_bits(n):
    rng = np.random.default_rng(n)
    y, eta = rng.integers(0, 2, n).astype(float), rng.normal(0, 25, n)
    general, vector = np.empty((2, 3, n))
    codes = _pointwise.LOGIT, 1.0, _pointwise.BINOMIAL
    expected, _ = _pointwise.linearise(*codes, 0.0, y, np.ones(n), eta, *general)
    assert linearise_logistic(y, eta, *vector) == pytest.approx(expected, rel=1e-14)
    np.testing.assert_array_equal(vector, general)


def test_fit_and_predict_need_no_distribution_functions():
    program = (
        "import sys, rcompat as r; cars = r.datasets.load('mtcars');"
        "r.glm('am ~ wt', r.binomial('probit'), cars).predict(cars, 'response');"
        "sys.exit('scipy.special' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], check=True, timeout=120)
