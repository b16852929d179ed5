"""Models that rcompat writes: R takes them for its own, and rcompat reads them back."""

import functools
import pickle
import warnings

import numpy as np
import pandas as pd
import pytest

import rcompat as rc
from rcompat.conversion import to_r
from rcompat.conversion._language import code_of
from tests.rds.both_ways import ask_r, assert_predicts_as_r, assert_prints_as_r, predictions, quiet
from tests.rds.support import SAVED, answers_in, assert_answers_as_r

PACKAGES = "MASS class e1071 gbm ipred kernlab nnet randomForest rpart splines".split()


@functools.cache
def tables():
    random, n = np.random.default_rng(1), 70
    a, b = random.normal(size=n).round(2), random.uniform(1, 5, n).round(2)
    f = pd.Categorical(random.choice(["west", "east", "süd"], n), ["west", "east", "süd"])
    o = pd.Categorical.from_codes(random.integers(3, size=n), ["low", "mid", "high"], ordered=True)
    signal = a + o.codes / 2 - (f == "east") + random.normal(size=n)
    d = pd.DataFrame({"a": a, "b": b, "f": f, "o": o, "l": random.random(n) < 0.5}).assign(
        k=random.integers(1, 6, n),
        y=np.exp(signal / 3).round(2) + 0.2,
        count=random.poisson(np.exp(signal / 3)),
        two=pd.Categorical(np.where(signal + random.normal(size=n) > 0.3, "yes", "no")),
        three=pd.Categorical.from_codes(np.digitize(signal, [-0.4, 0.8]), ["s", "m", "l"]),
        day=pd.Timestamp("2020-01-01") + pd.to_timedelta(random.integers(99, size=n), "D"),
        **{"a b": a * b},
    )
    gaps = d.assign(a=d.a.mask(d.index.isin([1, 8])), f=d.f.mask(d.index == 4))
    return {"d": d, "gaps": gaps, "new": d.iloc[::-6], "x": d[["a", "b"]].to_numpy()}


#: Each fit in Python and in R.
CASES = {
    "glm_binomial": (
        'glm("two ~ poly(b, 2) + scale(a) * f + o + l", binomial("probit"), gaps,'
        ' na_action="na.exclude", contrasts={"f": "contr.sum"})',
        'glm(two ~ poly(b, 2) + scale(a) * f + o + l, binomial("probit"), gaps,'
        ' na.action = na.exclude, contrasts = list(f = "contr.sum"))',
    ),
    "glm_offset": (
        'glm("count ~ ns(a, 2) + f + f:o + day + `a b`",'
        ' poisson, d, offset="log(k)", subset="b > 1.2")',
        "glm(count ~ ns(a, 2) + f + f:o + day + `a b`,"
        " poisson, d, offset = log(k), subset = b > 1.2)",
    ),
    "glm_counts": (
        'glm("cbind(count, k) ~ 0 + f + offset(a / 9)", binomial, d, weights="k", x=True)',
        "glm(cbind(count, k) ~ 0 + f + offset(a / 9), binomial, d, weights = k, x = TRUE)",
    ),
    "glm_power": (
        'glm("y ~ a + I(-b^2)", quasi(power(1 / 3), "mu"), d)',
        'glm(y ~ a + I(-b^2), quasi(power(1 / 3), "mu"), d)',
    ),
    "lda": ('lda("three ~ log(b) + a + f", gaps)', "lda(three ~ log(b) + a + f, gaps)"),
    "lda_xy": ("lda(x, d.two)", "lda(x, d$two)"),
    "qda": ('qda("three ~ a + b", d)', "qda(three ~ a + b, d)"),
    "nnet": (
        'nnet("three ~ a + f", gaps, size=2, decay=0.1, trace=False)',
        "nnet(three ~ a + f, gaps, size = 2, decay = 0.1, trace = FALSE)",
    ),
    "nnet_xy": (
        "nnet(x, d.y, size=1, linout=True, skip=True, Hess=True, maxit=9, trace=False)",
        "nnet(x, d$y, size = 1, linout = TRUE, skip = TRUE, Hess = TRUE, maxit = 9, trace = FALSE)",
    ),
    "multinom": (
        'multinom("three ~ a + f", gaps, Hess=True, trace=False)',
        "multinom(three ~ a + f, gaps, Hess = TRUE, trace = FALSE)",
    ),
    "multinom_two": ('multinom("two ~ a", d, trace=False)', "multinom(two ~ a, d, trace = FALSE)"),
    "lvq": (
        "lvq1(x, d.three, lvqinit(x, d.three, 6, k=3))",
        "lvq1(x, d$three, lvqinit(x, d$three, 6, k = 3))",
    ),
    "svm": (
        'svm("three ~ a + b + f + o", gaps, probability=True, cross=2)',
        "svm(three ~ a + b + f + o, gaps, probability = TRUE, cross = 2)",
    ),
    "svm_xy": ('svm(x, d.y, kernel="linear")', 'svm(x, d$y, kernel = "linear")'),
    "svm_one": ("svm(x, nu=0.2)", "svm(x, nu = 0.2)"),
    "rpart": (
        'rpart("three ~ a + b + f + o + l", gaps, minsplit=6)',
        "rpart(three ~ a + b + f + o + l, gaps, minsplit = 6)",
    ),
    "rpart_numbers": ('rpart("y ~ a + log(b)", d, x=True)', "rpart(y ~ a + log(b), d, x = TRUE)"),
    "rpart_snipped": (
        'snip_rpart(rpart("y ~ a + b + f", d, minsplit=6), toss=[2, 3])',
        "{ m <- snip.rpart(rpart(y ~ a + b + f, d, minsplit = 6), toss = c(2, 3));"
        " names(m$where) <- rownames(d); m }",
    ),
    "rpart_model": (
        'rpart("Surv(y, l) ~ a + poly(b, 2) + day + f", gaps, weights="k", model=True)',
        "{ Surv <- survival::Surv;"
        " rpart(Surv(y, l) ~ a + poly(b, 2) + day + f, gaps, weights = k, model = TRUE) }",
    ),
    "glm_parts": (
        'glm("d$y ~ d$a + bs(d$b, 4)", data={"d": d})',
        "glm(d$y ~ d$a + bs(d$b, 4))",
    ),
    "rpart_rates": ('rpart("cbind(b, count) ~ a + f", d)', "rpart(cbind(b, count) ~ a + f, d)"),
    "rpart_survival": (
        'rpart("Surv(y, l) ~ a + f", d)',
        "{ Surv <- survival::Surv; rpart(Surv(y, l) ~ a + f, d) }",
    ),
    "forest": (
        'randomForest("three ~ a + f + o + l", gaps, ntree=9, importance=True,'
        ' na_action="na.omit")',
        "randomForest(three ~ a + f + o + l, gaps, ntree = 9, importance = TRUE,"
        " na.action = na.omit)",
    ),
    "forest_xy": (
        "randomForest(x, d.y, x[:9], d.y[:9], ntree=9, keep_forest=True, proximity=True)",
        "randomForest(x, d$y, x[1:9, ], d$y[1:9], ntree = 9, keep.forest = TRUE, proximity = TRUE)",
    ),
    "bagging": (
        'bagging("three ~ a + f + o", d, nbagg=10, coob=True)',
        "bagging(three ~ a + f + o, d, nbagg = 10, coob = TRUE)",
    ),
    "bagging_numbers": ('bagging("y ~ a + f", d, nbagg=10)', "bagging(y ~ a + f, d, nbagg = 10)"),
    "gbm_folds": (
        'gbm("y ~ a + f + o", "gaussian", gaps, n_trees=9, cv_folds=4, n_cores=1)',
        'gbm(y ~ a + f + o, "gaussian", gaps, n.trees = 9, cv.folds = 4, n.cores = 1)',
    ),
    "gbm_offset": (
        'gbm("log(y) ~ a * b + offset(k / 9)", "gaussian", d, "k", n_trees=9)',
        'gbm(log(y) ~ a * b + offset(k / 9), "gaussian", d, k, n.trees = 9)',
    ),
    "gbm_xy": (
        'gbm_fit(x, d.three, distribution="multinomial", n_trees=9, verbose=False)',
        'gbm.fit(`colnames<-`(x, c("X1", "X2")), d$three, distribution = "multinomial",'
        " n.trees = 9, verbose = FALSE)",
    ),
    "ksvm_numbered": (
        'ksvm("k ~ a + o + f + a:f", gaps, type="C-svc")',
        'ksvm(k ~ a + o + f + a:f, gaps, type = "C-svc")',
    ),
    "ksvm_xy": ("ksvm(x, d.two, C=2)", "ksvm(x, d$two, C = 2)"),
    "som": (
        'SOM(x, somgrid(3, 2, "hexagonal"), 50, winner="first")',
        'SOM(x, somgrid(3, 2, "hexagonal"), 50)',
    ),
    "tune": (
        'tune(svm, "two ~ a + b", data=d, ranges={"cost": [1, 4], "kernel": ["radial", "linear"]})',
        "tune(svm, two ~ a + b, data = d,"
        ' ranges = list(cost = c(1, 4), kernel = c("radial", "linear")))',
    ),
}


class Names(dict):
    def __missing__(self, name):
        return getattr(rc, name)


@functools.cache
def fitted(case):
    with rc.seeded(1), warnings.catch_warnings(action="ignore", category=rc.RCompatWarning):
        return eval(CASES[case][0], {}, Names(tables()))


def new_rows(case):
    if case.endswith("parts"):
        return {"d": tables()["d"]}
    return tables()["x" if case.endswith(("xy", "one", "lvq")) else "new"]


@pytest.mark.live
def test_r_takes_them_for_its_own(tmp_path):
    cases = {
        case: (code, tables() | {"new": new_rows(case)}, fitted(case))
        for case, (_, code) in CASES.items()
    }
    results = ask_r(tmp_path, PACKAGES, cases)
    found = {case: it.get("refusal") or it.differences for case, it in results.items()}
    assert not any(found.values()), "\n".join(f"{case}: {x}" for case, x in found.items() if x)
    for case in CASES:
        print(case)  # shown if it fails
        with quiet(1):
            loaded = rc.readRDS(tmp_path / f"{case}.own.rds")
        assert type(loaded) is type(fitted(case))
        assert_prints_as_r(loaded, results[case])
        if hasattr(loaded, "predict"):
            assert_predicts_as_r(loaded, new_rows(case), results[case])


@pytest.mark.parametrize("case", CASES)
def test_what_is_written_is_read_back(case, tmp_path):
    rc.saveRDS(pickle.loads(pickle.dumps(fitted(case))), tmp_path / "fit.rds")
    back = rc.readRDS(tmp_path / "fit.rds")
    assert type(back) is type(fitted(case))
    if hasattr(back, "predict"):
        np.testing.assert_equal(*(predictions(fit, new_rows(case)) for fit in (back, fitted(case))))
    else:
        assert str(back) == str(fitted(case))


@pytest.mark.parametrize("case", answers_in(SAVED / "4.5"))
def test_r_s_own_models_pass_through(case, tmp_path):
    fit = rc.readRDS(SAVED / "4.5" / f"{case}.rds")
    rc.saveRDS(fit, tmp_path / "fit.rds")
    back = rc.readRDS(tmp_path / "fit.rds")
    back.call = fit.call
    assert_answers_as_r(back, SAVED / "4.5", case)


def test_call_is_r_s():
    assert code_of(to_r(fitted("glm_offset")).get("call")) == (
        "glm(formula = count ~ ns(a, 2) + f + f:o + day + `a b`, family = poisson, data = data, "
        "offset = log(k), subset = b > 1.2)"
    )


@pytest.mark.parametrize(
    "text, expected",
    [
        ('glm(data = system("ls"), weights = "system(1)")', "glm(data = data, weights = weights)"),
        ('glm(contrasts = list(a = q(), "x"))', 'glm(contrasts = list(a = a, "x"))'),
    ],
)
def test_no_text_becomes_code_but_that_of_formulas(text, expected):
    fit = pickle.loads(pickle.dumps(fitted("glm_power")))
    fit.call = rc.Call("glm", {}, text)
    assert code_of(to_r(fit).get("call")) == expected
