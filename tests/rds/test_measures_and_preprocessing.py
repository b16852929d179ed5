"""caret's transformations and measures and pROC's curves, to live R and back."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import rcompat as rc
from rcompat.conversion import from_r, to_r
from rcompat.robject import NULL, RObject, doubles, list_of, strings
from tests.rds.both_ways import quiet
from tests.rds.support import run_r_script

pytestmark = [pytest.mark.live, pytest.mark.r_packages("caret", "pROC>=1.19", "RANN")]

d = rc.datasets.load("iris").set_axis(["a", "b", "c", "e", "kind"], axis="columns")
d = d.assign(
    b=d.b.where(np.arange(150) % 11 > 0),
    flat=1.0,
    y=rc.factor(np.where(d.e > 1.5, "yes", "no")),
    guess=rc.factor(np.where(d.a > 6, "yes", "no")),
    never=rc.factor(["setosa"] * 150, d.kind.cat.categories),
    text=np.where(d.c > 4, "long", "short"),
)
TEXT = "capture.output(print(fit))"
TRANSFORMS = [TEXT, "predict(fit, d)", "unclass(fit)[c('dim', 'bc', 'yj', 'mean', 'method')]"]
DUMMIES = ["predict(fit, d)", "fit[c('vars', 'facVars', 'lvls', 'sep', 'fullRank')]"]
CURVES = [
    "tail(capture.output(print(fit)), 1)",
    "coords(fit, 'all', ret = 'all')",
    "c(ci.auc(fit, method = 'bootstrap', boot.n = 9, boot.stratified = FALSE))",
    "roc.test(fit, roc(d$y, d$c), method = 'bootstrap', boot.n = 9)[c('method', 'p.value')]",
    "roc.test(fit, roc(y ~ c, d), method = 'bootstrap', boot.n = 9)[c('method', 'p.value')]",
    "{plot(fit, print.auc = TRUE); par('usr')}",
]
CASES = {
    "standard": ("preProcess(d)", lambda: rc.preProcess(d), TRANSFORMS),
    "range": ("preProcess(d, 'range')", lambda: rc.preProcess(d, "range"), TRANSFORMS),
    "components": (
        "preProcess(d, c('zv', 'BoxCox', 'knnImpute', 'pca'))",
        lambda: rc.preProcess(d, ["zv", "BoxCox", "knnImpute", "pca"]),
        TRANSFORMS,
    ),
    "one component": (
        "preProcess(d, c('nzv', 'YeoJohnson', 'medianImpute', 'pca'), pcaComp = 1)",
        lambda: rc.preProcess(d, ["nzv", "YeoJohnson", "medianImpute", "pca"], pcaComp=1),
        TRANSFORMS,
    ),
    "median of a matrix": (
        "preProcess(as.matrix(d[1:4]), c('knnImpute', 'spatialSign'), knnSummary = median)",
        lambda: rc.preProcess(d.iloc[:, :4], ["knnImpute", "spatialSign"], knnSummary="median"),
        TRANSFORMS,
    ),
    "dummies": ("dummyVars(a ~ ., d)", lambda: rc.dummyVars("a ~ .", d), DUMMIES),
    "full rank": (
        "dummyVars(~ kind * poly(a, 2), d, sep = NULL, fullRank = TRUE)",
        lambda: rc.dummyVars("~ kind * poly(a, 2)", d, sep=None, fullRank=True),
        DUMMIES,
    ),
    "confusion": (
        "confusionMatrix(d$guess, d$y)",
        lambda: rc.confusionMatrix(d.guess, d.y),
        [TEXT, "fit"],
    ),
    "confusion with NaN": (
        "confusionMatrix(d$never, d$kind, mode = 'everything')",
        lambda: rc.confusionMatrix(d.never, d.kind, mode="everything"),
        [TEXT, "fit"],
    ),
    "curve": ("roc(d$y, d$b, ci = TRUE)", lambda: rc.roc(d.y, d.b, ci=True), CURVES),
    "curve of a formula": (
        "roc(y ~ a, d, percent = TRUE, partial.auc = c(95, 70))",
        lambda: rc.roc("y ~ a", d, percent=True, partial_auc=[95, 70]),
        [*CURVES, "tail(capture.output(print(fit)), 2)"],
    ),
    "curve of groups": (
        "roc(controls = d$a[1:70], cases = d$a[71:150], auc = FALSE)",
        lambda: rc.roc(controls=d.a[:70], cases=d.a[70:], auc=False),
        [*CURVES, "tail(capture.output(print(fit)), 2)"],
    ),
    "area": (
        "auc(d$y, d$a, partial.auc = c(1, 0.5), partial.auc.focus = 'sens')",
        lambda: rc.auc(d.y, d.a, partial_auc=[1, 0.5], partial_auc_focus="sens"),
        [TEXT, "c(ci.auc(fit, boot.n = 9))"],
    ),
    "interval": ("ci.auc(d$y, d$a)", lambda: rc.ci_auc(d.y, d.a), [TEXT, "c(fit)"]),
    "test": (
        "with(d, roc.test(y, a, b))",
        lambda: rc.roc_test(d.y, d.a, d.b),
        [TEXT, "c(fit$roc2$auc)"],
    ),
}


@pytest.fixture(scope="module")
def exchange(tmp_path_factory):
    folder, sent, ours = tmp_path_factory.mktemp("measures"), {}, {}
    for name, (code, make, questions) in CASES.items():
        with quiet(2):
            ours[name] = make()
            rc.saveRDS(ours[name], folder / f"{name}.rds")
        sent[name] = {"code": code, "file": f"{name}.rds", "questions": questions}
    rc.saveRDS({"variables": {"d": d}, "cases": sent}, folder / "cases.rds")
    said = run_r_script(Path(__file__).with_name("check_measures.R"), folder)
    assert (folder / "results.rds").exists(), "\n".join(said)
    return folder, ours, rc.readRDS(folder / "results.rds")


@pytest.mark.parametrize("name", CASES)
def test_ours_serves_in_r(name, exchange):
    result = exchange[2][name]
    assert result.faults == ""
    assert set(result.lacking.split()) <= {"fun.sesp"}  # a function that pROC has deprecated


@pytest.mark.parametrize("name", [name for name in CASES if name != "test"])
def test_rs_serves_here(name, exchange):
    folder, ours, results = exchange
    result, reread = results[name], rc.readRDS(folder / f"{name}.rds")
    assert type(result.fit) is type(reread) is type(ours[name]), repr(result.fit)
    assert str(result.fit) == re.sub(r"<environment.*\n", "", result.printed)
    for loaded in (result.fit, reread):
        if result.predicted is not None:
            predicted = loaded.predict(d).reset_index(drop=True)
            pd.testing.assert_frame_equal(predicted, result.predicted, rtol=0, atol=1e-10)
        elif isinstance(loaded, rc.Roc):
            with quiet(1):
                test = rc.roc_test(loaded, ours[name], "bootstrap", boot_n=5)
            assert "correlated" in test.method and test.p_value == 1


def test_a_summary_written_in_r_matters_only_when_it_is_needed(exchange):
    fit, iris = rc.readRDS(exchange[0] / "own summary.rds"), rc.datasets.load("iris")
    pd.testing.assert_frame_equal(fit.predict(iris), rc.preProcess(iris).predict(iris))
    with pytest.raises(rc.ReadError, match="knnSummary"):
        fit.predict(iris.assign(**{"Sepal.Width": np.nan}))


def without_each_part(saved):
    """Copies of a list in which one element at a time is absent, or of another type or length."""
    for position in range(saved.length):
        for other in (NULL, strings("x"), doubles([-1.0, np.nan, 3.0]), list_of([NULL])):
            parts = [*saved.value[:position], other, *saved.value[position + 1 :]]
            yield RObject("list", parts, saved.attributes)


@pytest.mark.parametrize("name", ["components", "range", "dummies", "confusion with NaN", "curve"])
def test_a_damaged_object_is_refused_or_works(name, exchange):
    refused = 0
    for damaged in without_each_part(to_r(exchange[1][name])):
        try:
            with quiet(1):
                loaded = from_r(damaged)
                assert str(loaded) and (not hasattr(loaded, "predict") or len(loaded.predict(d)))
        except rc.RCompatError:
            refused += 1
    assert refused
