import numpy as np
import pandas as pd
import pytest

from rcompat import DataError, QDAModel, RDefectWarning, datasets, get_random_seed, qda, readRDS
from tests.parity.support import r_eval

IRIS = datasets.load("iris")


@pytest.mark.parametrize(
    "data, message",
    [
        (IRIS[46:], "setosa has 4 rows, and each needs 5"),
        (IRIS.assign(flat=IRIS["Petal.Length"].clip(2)), "rank deficiency in group setosa"),
        (IRIS.assign(huge=np.arange(150) * 1e200), "overflow"),
    ],
)
def test_bad_data_is_named(data, message):
    with pytest.raises(DataError, match=message):
        qda("Species ~ .", data)


def test_tol_has_no_effect_and_says_so():
    with pytest.warns(RDefectWarning, match="'tol' has no effect"):
        qda("Species ~ .", IRIS, tol=1)


def test_t_takes_a_single_variable():
    fit = qda("Species ~ Petal.Width", IRIS, method="t", nu=1e9)
    normal = qda("Species ~ Petal.Width", IRIS, method="mle")
    np.testing.assert_allclose(fit.ldet, normal.ldet, rtol=1e-6)


def test_only_a_tie_draws():
    fit = qda("y ~ x", pd.DataFrame({"x": [-4.0, -2, -1, 1, 2, 4], "y": list("aaabbb")}))
    before = get_random_seed()
    assert fit.predict({"x": [-1.0]}).class_.tolist() == ["a"]
    np.testing.assert_array_equal(get_random_seed(), before)
    assert set(fit.predict({"x": np.zeros(20)}).class_) == {"a", "b"}


@pytest.mark.live
@pytest.mark.parametrize(
    "call",
    [
        "qda(Species ~ poly(Sepal.Length, 2) + log(Petal.Width), d, prior = c(1, 1, 2) / 4)",
        "qda(Species ~ Sepal.Width, d, method = 'mle')",
        "qda(d[1:4], d$Species)",
    ],
)
@pytest.mark.parametrize("method", ["plug-in", "predictive", "debiased"])
def test_a_saved_model_predicts_as_in_r(call, method, tmp_path):
    path, new = tmp_path / "qda.rds", IRIS.iloc[::7, :4]
    code = f"fit <- {call}; saveRDS(fit, path); c(predict(fit, new, method = method)$posterior)"
    expected = r_eval(code, ["MASS"], d=IRIS, new=new, path=str(path), method=method)["values"]
    fit = readRDS(path)
    assert isinstance(fit, QDAModel)
    found = fit.predict(new, method=method).posterior.to_numpy().ravel("F")
    np.testing.assert_allclose(found, expected, rtol=1e-10)
