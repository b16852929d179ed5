import pickle

import numpy as np
import pytest

import rcompat as rc
from tests.parity.support import r_eval

cars = rc.datasets.load("mtcars")


def mean_mpg(d, i):
    return d.mpg.iloc[i - 1].mean()


@pytest.fixture
def fit():
    return rc.boot(cars, mean_mpg, 60)


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda _: rc.boot(cars, mean_mpg, 0), "'R'"),
        (lambda _: rc.boot(cars[:0], mean_mpg, 5), "no data"),
        (lambda _: rc.boot(3, mean_mpg, 5), "vector"),
        (lambda _: rc.boot(cars, "mean", 5), "functions"),
        (lambda _: rc.boot(cars, lambda d, i: "text", 5), "numbers"),
        (lambda _: rc.boot(cars, lambda d, i: None, 5), "numbers"),
        (lambda _: rc.boot(cars, lambda d, i: np.unique(i), 5), "32 values"),
        (lambda _: rc.boot(cars, mean_mpg, 5, strata=[1, 2]), "strata"),
        (lambda _: rc.boot(cars, mean_mpg, 2**31 - 1), "GiB"),
        (lambda fit: rc.boot_ci(fit.t), "boot_out"),
        (lambda fit: rc.boot_ci(fit, 95), "conf"),
        (lambda fit: rc.boot_ci(fit, type="exact"), "type"),
        (lambda fit: rc.boot_ci(fit, index=2), "index"),
        (lambda fit: rc.boot_ci(fit, t0=1), "together"),
        (lambda _: rc.cv_glm(cars, rc.rpart("mpg ~ wt", cars)), "glm"),
        (lambda _: rc.cv_glm(cars[1:], rc.glm("mpg ~ wt", data=cars)), "31 rows"),
        (lambda _: rc.cv_glm(cars, rc.glm("mpg ~ wt", data=cars), np.subtract), "cost"),
    ],
)
def test_bad_input_to_boot_is_refused(fit, call, message):
    with pytest.raises(rc.RCompatError, match=message):
        call(fit)


def test_indices_from_zero_get_a_hint():
    with pytest.raises(IndexError) as raised:
        rc.boot(cars, lambda d, i: d.mpg.iloc[i].mean(), 5)
    assert "count from 1" in raised.value.__notes__[0]


def test_a_statistic_may_assign_to_its_data():
    def doubled(d, i):
        d["mpg"] *= 2
        return mean_mpg(d, i)

    with rc.seeded(1):
        plain = rc.boot(cars, mean_mpg, 5)
    np.testing.assert_array_equal(rc.boot(cars, doubled, 5).t, 2 * plain.t)


def test_the_oddities_of_boot_warn():
    with pytest.warns(rc.RDefectWarning, match="wrong strata"):
        rc.boot(cars.mpg, lambda d, w: d @ w, 5, stype="w", strata=cars.am)
    with pytest.warns(rc.RDefectWarning, match="other resamples"):
        rc.boot_ci(rc.boot(cars, mean_mpg, 99, simple=True), 0.5, "bca")
    many = rc.datasets.load("iris")[:100]
    with pytest.warns(rc.RDefectWarning, match="drew no row"):
        fit = rc.glm("Sepal.Length ~ 1", data=many)
        assert any(np.isnan(rc.cv_glm(many, fit, K=33).delta[0]) for _ in range(60))


def test_a_stored_bootstrap_keeps_its_intervals(fit, tmp_path):
    rc.saveRDS(fit, tmp_path / "boot.rds")
    expected = rc.boot_ci(fit, 0.6, "bca")
    for back in (pickle.loads(pickle.dumps(fit)), rc.readRDS(tmp_path / "boot.rds")):
        np.testing.assert_array_equal(rc.boot_ci(back, 0.6, "bca").bca, expected.bca)
    assert str(pickle.loads(pickle.dumps(expected))) == str(expected)
    with pytest.raises(rc.ArgumentError, match="not stored"):
        rc.boot_ci(pickle.loads(pickle.dumps(rc.boot(cars, mean_mpg, 20))), 0.5, "bca")


@pytest.mark.live
def test_rs_saved_bootstrap_gives_rs_interval(tmp_path):
    code = """harness$use_seed(2); b <- boot(mtcars, function(d, i) mean(d$mpg[i]), 99,
    strata = mtcars$cyl); saveRDS(b, path); c(boot.ci(b, 0.8, "bca")$bca)"""
    expected = r_eval(code, ["boot"], path=str(tmp_path / "b.rds"))["values"]
    found = rc.boot_ci(rc.readRDS(tmp_path / "b.rds"), 0.8, "bca").bca[0]
    np.testing.assert_allclose(found, expected, rtol=1e-10)


def test_the_plot_shows_the_replicates(fit):
    quantiles = rc.plot(fit).child_axes[1].lines[0]
    np.testing.assert_array_equal(quantiles.get_ydata(), np.sort(fit.t[:, 0]))
