"""What a comparison with R does not show: errors, warnings, plots and notebooks."""

import pickle
import warnings
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

import rcompat as rc
from rcompat.linear._lowess import lowess

cars = rc.datasets.load("mtcars")
breaks = rc.datasets.load("warpbreaks")
fit = rc.lm("mpg ~ wt + drat + hp", cars)


@pytest.fixture
def plt():
    pytest.importorskip("matplotlib").use("Agg")
    import matplotlib.pyplot as plt

    yield plt
    plt.close("all")


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda: rc.lm("wool ~ breaks", breaks), "use glm or multinom"),
        (lambda: rc.lm("mpg ~ wt", cars, weights="0 * wt"), "all 'weights' are 0"),
        (lambda: rc.lm("mpg ~ wt + log(am)", cars), "log\\(am\\)"),
        (lambda: rc.lm("mpg ~ wt + offset(log(am))", cars), "'offset' has infinite"),
        (lambda: fit.predict(cars, interval="conf", level=95), "between 0 and 1"),
        (lambda: fit.predict(cars, interval="pred", weights=[1, 2]), "length 1 or 32"),
        (lambda: rc.anova(fit, "F"), "by name"),
        (lambda: rc.add1(fit, "~ . + log(am)"), "infinite"),
        (lambda: rc.add1(fit, ["am * vs"]), "one term"),
        (lambda: rc.add1(fit, 3), "formula or the labels"),
        (lambda: rc.step(rc.rpart("mpg ~ wt", cars)), "lm, glm or multinom"),
        (lambda: rc.step(fit, ["~ 1", "~ .^2"]), "'scope' must be"),
        (lambda: rc.step(fit, {"uper": "~ .^2"}), "not 'uper'"),
        (lambda: rc.step(fit, keep=1), "'keep' must be a function"),
        (lambda: rc.step(pickle.loads(pickle.dumps(fit))), "does not keep \\['data'\\]"),
        (lambda: rc.step(rc.glm_fit(cars[["wt"]], cars.mpg)), "not glm_fit"),
        (lambda: rc.negative_binomial(0), "above 0"),
        (lambda: rc.glm("carb ~ wt", rc.negative_binomial, cars), "'theta' must be specified"),
        (lambda: rc.theta_ml([1, 2, 3], [1, 2]), "length 3"),
    ],
)
def test_bad_input_gets_a_clear_error(call, message):
    with pytest.raises(rc.RCompatError, match=message):
        call()


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda: rc.lm("I(2 * wt + 1) ~ wt", cars).summary(), "essentially perfect fit"),
        (lambda: fit.predict(interval="prediction"), "_future_ responses"),
        (lambda: rc.step(fit, fit, trace=0), "sets no limits"),
        (lambda: rc.add1(rc.lm("mpg ~ wt:hp + hp + wt", cars), "am"), "without wt:hp"),
        (lambda: rc.step(rc.multinom("tension ~ wool", breaks), k=3), "use stepAIC"),
    ],
)
def test_warnings(call, message):
    with pytest.warns(rc.RCompatWarning, match=message):
        call()


def test_a_selected_model_keeps_its_path_and_its_generic():
    chosen = rc.step(fit, trace=0, keep=lambda model, aic: {"size": model.rank, "aic": aic})
    assert chosen.call.arguments["data"] is cars and callable(fit.anova) and fit.keep is None
    for model in (chosen, pickle.loads(pickle.dumps(chosen))):
        assert list(model.anova["Step"]) == ["", "- drat"]
        assert list(model.keep.loc["size"]) == [4, 3]
        assert list(model.keep.loc["aic"]) == list(model.anova["AIC"])
        assert list(rc.anova(model).index) == ["wt", "hp", "Residuals"]


def test_many_rows_are_condensed_without_loss():
    random = np.random.default_rng(1)
    x, weights = random.normal(5, 1, (1000, 4)), random.integers(0, 3, 1000)
    data = pd.DataFrame(x, columns=[*"abcy"]).assign(twice=2 * x[:, 0])
    weighted = rc.lm("y ~ a + twice + b + c", data, weights=weights)
    rows = np.column_stack([np.ones(1000), x]) * np.sqrt(weights)[:, None]
    expected = np.linalg.lstsq(rows[:, :4], rows[:, 4], rcond=None)[0]
    np.testing.assert_allclose(weighted.coef(False), expected, rtol=1e-10)
    unscaled = np.linalg.inv(rows[:, :4].T @ rows[:, :4])
    np.testing.assert_allclose(weighted.summary().cov_unscaled, unscaled, rtol=1e-9)


@pytest.mark.parametrize("fitter", [rc.lm, rc.glm])
def test_plain_columns_predict_the_bits_of_the_model_matrix(fitter):
    data = cars.assign(cyl=pd.Categorical(cars.cyl, ordered=True), gear=cars.gear.astype(int))
    model = fitter("mpg ~ wt + cyl + gear", data=data)
    new = data.assign(wt=data.wt.mask(data.hp > 200), cyl=data.cyl.mask(data.hp < 70))
    assert model._spec.plain_columns_for(new) is not None
    expected = model.predict(new, se_fit=True).fit
    pd.testing.assert_series_equal(model.predict(new), expected, check_exact=True)


def test_notebooks_get_tables_in_which_text_stays_text():
    name = "<i>a&b</i>"
    data, formula = cars.rename(columns={"wt": name}), f"carb ~ `{name}` + drat"
    linear, classes = rc.lm(formula, data), rc.multinom(f"gear ~ `{name}`", data, trace=False)
    with warnings.catch_warnings(action="ignore"):
        others = rc.glm(formula, "poisson", data), rc.glm_nb(formula, data), classes
    path = rc.stepAIC(rc.lm(f"qsec ~ `{name}` + gear", data), trace=0, k=99).anova
    for shown in (linear.summary(True), rc.anova(linear), path, *map(rc.summary, others)):
        page = ElementTree.fromstring(shown._repr_html_())
        cells = [cell.text or "" for cell in page.iter() if cell.tag in ("td", "th")]
        assert any(name in cell for cell in cells) and not list(page.iter("i"))
        assert all(cell in repr(shown) for cell in cells)


@pytest.mark.parametrize(
    "model",
    [
        fit,
        rc.lm("breaks ~ wool + tension", breaks),
        rc.glm("carb ~ wt", "poisson", cars, weights="am + vs"),
    ],
)
def test_diagnostic_plots_show_the_influence_measures(model, plt):
    axes = rc.plot(model, which=range(1, 7), id_n=1)
    axes[0].figure.canvas.draw()
    is_glm, cook = isinstance(model, rc.Glm), rc.cooks_distance(model)
    standardised = rc.rstandard(model, **{"type": "pearson"} if is_glm else {})
    np.testing.assert_allclose(axes[2].lines[0].get_ydata(), np.sqrt(standardised.abs()))
    np.testing.assert_allclose(axes[4].lines[0].get_ydata(), standardised)
    np.testing.assert_allclose(axes[5].lines[0].get_ydata(), cook)
    assert [text.get_text() for text in axes[3].texts] == [str(cook.idxmax())]


def test_plot_takes_axes_and_marks_by_row(plt):
    ax = plt.subplots()[1]
    assert fit.plot(1, ax=ax, col=cars.am + 1, add_smooth=False, main="$a$") is ax
    assert sorted(len(line.get_xdata()) for line in ax.lines[:2]) == [13, 19]
    with pytest.raises(rc.ArgumentError, match="1:6"):
        fit.plot(7)
    with pytest.raises(rc.ArgumentError, match="each of the 4"):
        fit.plot(ax=ax)


@pytest.mark.live
@pytest.mark.parametrize("n, passes", [(9, 3), (300, 3), (300, 0)])
def test_the_smooth_is_r_s(n, passes):
    from tests.parity.support import r_eval

    random = np.random.default_rng(n)
    x, y = random.normal(size=n).round(2), random.standard_t(2, n)
    expected = r_eval("lowess(x, y, iter = passes)$y", x=x, y=y, passes=passes)["values"]
    np.testing.assert_allclose(lowess(x, y, passes)[1], expected, atol=1e-9)
