"""Variables that are no plain columns, splines, and what is read from a fit, against live R."""

import numpy as np
import pandas as pd
import pytest

import rcompat as rc
from tests.parity.support import r_eval

pytestmark = pytest.mark.live

ROW = np.arange(24)
PLAIN = pd.DataFrame(
    {
        "y": (ROW * 37 % 19) / 4,
        "x": (ROW * 11 % 24) / 3 - 2.1,
        "z": (ROW * 7 % 13) * 1.3 + 0.2,
        "f": pd.Categorical.from_codes(ROW % 3, ["b", "c", "a"]),
        "days": ROW * 53.0 % 400 + 18_000,
        "seconds": ROW * 98_765.0 + 1.6e9,
    }
)
DATED = PLAIN.assign(
    visit=pd.to_datetime(PLAIN.days, unit="D"),
    birth=pd.to_datetime(PLAIN.days % 97 * 30, unit="D").dt.date,
    moment=pd.to_datetime(PLAIN.seconds, unit="s", utc=True).dt.tz_convert("Asia/Tokyo"),
    stay=pd.to_timedelta(PLAIN.days % 50 + 2, unit="h"),
)
WORKSPACE = {"d": PLAIN, "y": PLAIN.y, "x": PLAIN.x, "k": 2, "cuts": [-9, 0, 2, np.inf]}
WORKSPACE |= {"M": PLAIN[["x", "z"]], "U": PLAIN[["x", "z"]].to_numpy()}
IN_R = """
library(splines)
dated <- transform(d, visit = .Date(days), birth = .Date(days %% 97 * 30),
  moment = .POSIXct(seconds, "Asia/Tokyo"), stay = as.difftime(days %% 50 + 2, units = "hours"))
y <- d$y; x <- d$x; k <- 2; cuts <- c(-9, 0, 2, Inf)
M <- as.matrix(d[c("x", "z")]); U <- unname(M)
"""


def in_r(code):
    return r_eval(f"local({{{IN_R}{code}}})", d=PLAIN)


def assert_matches(table, code, tolerance=0.0):
    expected = in_r(code)
    assert list(table.columns) == list(expected["columns"])
    values = np.reshape(expected["values"], table.shape, order="F")
    np.testing.assert_allclose(table, values, rtol=tolerance, atol=tolerance)


def assert_predicts(fit, newdata, code):
    np.testing.assert_allclose(fit.predict(newdata), in_r(code)["values"], rtol=1e-10)


@pytest.mark.parametrize(
    "formula",
    [
        "y ~ .",
        "y ~ . - visit",
        "y ~ visit*f + moment:x + stay",
        "y ~ I(visit - birth) + as.numeric(visit - birth) + I(visit + 30) + I(visit - min(visit))",
        "y ~ I(visit > '2019-09-01') + I(visit >= as.Date('2019-12-01')) + as.numeric(moment)",
        "y ~ difftime(visit, birth, units = 'weeks') + I(moment - min(moment)) + I(stay/2)",
        "y ~ factor(visit)",
    ],
)
def test_dates_and_times(formula):
    assert_matches(rc.model_matrix(formula, DATED), f"model.matrix({formula}, dated)")


def test_new_times_keep_the_unit_of_training():
    fit = rc.glm("y ~ moment + stay", data=DATED)
    new = pd.DataFrame({"moment": pd.to_datetime(["2020-10-01"]), "stay": pd.to_timedelta(["2D"])})
    assert_predicts(
        fit,
        new,
        """predict(glm(y ~ moment + stay, data = dated), list(
        moment = as.POSIXct("2020-10-01", "UTC"), stay = as.difftime(48, units = "hours")))""",
    )
    with pytest.raises(rc.DataError, match="'moment' was fitted with dates"):
        fit.predict(new.assign(moment=1.0))


@pytest.mark.parametrize(
    "formula",
    [
        'd$y ~ d$x + d[["z"]] + d[, "f"] + d[, 5] + d[[6]]',
        "y ~ log(d$z)*d$f + d[, k]",
        "y ~ M + U:d$f + M[, 2] + I(M^2)",
        "M ~ x",
        "y ~ poly(x, k) + cut(x, cuts) + I(x > k)",
        "y ~ splines::ns(x, k) + stats::poly(d$z, 2) + base::log(d$z)",
    ],
)
def test_a_dict_stands_for_the_workspace(formula):
    assert_matches(rc.model_matrix(formula, WORKSPACE), f"model.matrix({formula})", 1e-12)


def test_new_data_need_not_repeat_a_single_value():
    fit = rc.glm("y ~ poly(x, k) + cut(x, cuts)", data=WORKSPACE)
    code = "predict(glm(y ~ poly(x, k) + cut(x, cuts)), data.frame(x = c(-1, 7)))"
    assert_predicts(fit, pd.DataFrame({"x": [-1, 7]}), code)


def test_a_matrix_as_response():
    counts = np.column_stack([ROW % 4, ROW % 5 + 1])
    fit = rc.glm("Y ~ M", "binomial", {"Y": counts, "M": WORKSPACE["M"]})
    code = "Y <- cbind(0:23 %% 4, 0:23 %% 5 + 1); predict(glm(Y ~ M, binomial), list(M = M[1:2, ]))"
    assert_predicts(fit, {"M": WORKSPACE["M"][:2]}, code)


@pytest.mark.parametrize(
    "term",
    [
        "ns(x, 4)",
        "ns(x, knots = c(0, 1), Boundary.knots = c(-1, 4))",
        "ns(x, df = 3, intercept = TRUE) - 1",
        "splines::ns(x, 3)",
        "bs(x, 5)",
        "splines::bs(x, degree = 2, knots = quantile(x, 0.4))",
        "ns(visit, 2)",
    ],
)
@pytest.mark.filterwarnings("ignore:some 'x' values beyond")
def test_predictions_reuse_the_knots(term):
    fit, new = rc.glm(f"y ~ {term}", data=DATED), DATED[:4].assign(x=[-4, 0.5, 1, 9])
    code = f"predict(glm(y ~ {term}, data = dated), transform(dated[1:4, ], x = c(-4, 0.5, 1, 9)))"
    assert_predicts(fit, new, code)


@pytest.mark.parametrize("name", ["ns", "bs"])
def test_splines_as_functions(name):
    basis = getattr(rc, name)(PLAIN.x.set_axis(ROW + 100), df=5)
    assert basis.index.tolist() == list(ROW + 100)
    assert_matches(basis, f"{name}(x, df = 5)", 1e-12)
    assert_matches(rc.predict(basis, [0, np.nan]), f"predict({name}(x, df = 5), c(0, NA))", 1e-12)
    assert basis.knots.tolist() == list(in_r(f"attr({name}(x, df = 5), 'knots')")["values"])


@pytest.mark.parametrize("contrast", ['"contr.sum"', "contr.helmert(3)", "cbind(up = c(1, 2, 4))"])
def test_a_saved_factors_own_contrasts(contrast, tmp_path):
    path = (tmp_path / "d.rds").as_posix()
    setting = f"contrasts(d$f, 1 + (ncol(as.matrix({contrast})) > 1)) <- {contrast}"
    setting = f"contrasts(d$f) <- {contrast}" if contrast.startswith('"') else setting
    in_r(f"{setting}; saveRDS(d, '{path}')")
    fit = rc.glm("y ~ f*x", data=rc.readRDS(path))
    code = f"{setting}; fit <- glm(y ~ f*x, data = d); "
    assert_matches(rc.model_matrix(fit), code + "model.matrix(fit)")
    assert_predicts(fit, PLAIN[:3], code + "predict(fit, transform(d[1:3, ], f = as.character(f)))")


def test_contrasts_go_with_a_dropped_level():
    data = PLAIN.copy()
    data.attrs["contrasts"] = {"f": "contr.sum"}
    with pytest.warns(rc.RCompatWarning, match="contrasts dropped from factor f"):
        fit = rc.glm("y ~ f", data=data, subset="f != 'c'")
    code = "contrasts(d$f) <- 'contr.sum'; model.matrix(glm(y ~ f, data = d, subset = f != 'c'))"
    assert_matches(rc.model_matrix(fit), code)


def test_what_is_read_from_a_multinom():
    small, large = (rc.multinom(f, PLAIN, trace=False) for f in ("f ~ x", "f ~ x + log(z)"))
    fits = "s <- nnet::multinom(f ~ x, d, trace = FALSE); l <- update(s, . ~ . + log(z)); "
    assert_matches(rc.model_matrix(large), fits + "model.matrix(l)")
    assert_matches(rc.drop1(large, "~ x"), fits + "trace <- FALSE; as.matrix(drop1(l, ~ x))")
    for test in ("Chisq", "none"):
        code = f"loadNamespace('MASS'); capture.output(print(anova(l, s, test = '{test}')))"
        printed = str(rc.anova(large, small, test=test))
        assert printed.split("\n") == list(in_r(fits + code)["values"])


def test_the_call_is_deparsed_and_may_be_missing():
    fit = rc.glm("y~x+I(z^2/2)", data=PLAIN)
    assert f"formula = {in_r('y~x+I(z^2/2)')['values'][0]}," in str(fit.call)
    fit.call = None
    for ours, theirs in ((fit, "fit"), (fit.summary(), "summary(fit)")):
        code = f"fit <- glm(y~x+I(z^2/2), data = d); fit$call <- NULL; capture.output({theirs})"
        assert str(ours).split("\n")[:4] == list(in_r(code)["values"][:4])


@pytest.mark.parametrize("cuts", ["c(-9, 0, Inf)", "c(-Inf, 0, Inf)", "c(-Inf, 0, 30)"])
def test_infinite_breaks(cuts):
    formula = f"y ~ cut(x, {cuts}) - 1"
    assert_matches(rc.model_matrix(formula, PLAIN), f"model.matrix({formula}, d)")


def test_text_becomes_a_factor_after_rows_are_dropped():
    data = PLAIN.assign(f=PLAIN.f.astype(str), x=PLAIN.x.mask(PLAIN.f == "a"))
    code = "d$f <- as.character(d$f); d$x[d$f == 'a'] <- NA; model.matrix(y ~ f + x, d)"
    assert_matches(rc.model_matrix("y ~ f + x", data), code)
