"""`compare` finds what differs, and says where."""

import functools

import numpy as np
import pandas as pd
import pytest

import parity
import rcompat
from parity._arithmetic import arithmetic_of_live_r
from parity._compare._values import difference
from rcompat.base import using_settings
from rcompat.robject import unserialize
from tests.parity.support import r_eval

pytestmark = pytest.mark.live

iris = rcompat.datasets.load("iris")


def altered(function, change):
    @functools.wraps(function)
    def wrong(*args, **kwargs):
        return change(function, args, kwargs)

    return wrong


def r_value(code):
    saved = r_eval(f"as.integer(serialize(harness$plain({code}), NULL))")["values"]
    return unserialize(saved.astype(np.uint8).tobytes())


def test_agreement_leaves_the_users_stream_alone():
    before = rcompat.get_random_seed()
    result = parity.assert_parity(rcompat.randomForest, "Species ~ .", data=iris, ntree=9, seed=3)
    np.testing.assert_array_equal(rcompat.get_random_seed(), before)
    assert {"model matrix", "err.rate", "print", "stream position"} <= set(result.table["field"])
    assert result.table["ok"].all() and result.first_divergence is None
    assert "SAME" in repr(result) and "<table" in result._repr_html_()


def test_one_draw_too_many():
    def then_draw(function, args, kwargs):
        return (function(*args, **kwargs), rcompat.runif(1))[0]

    result = parity.compare(altered(rcompat.rpart, then_draw), "Species ~ .", data=iris)
    assert not result.ok
    assert result.first_divergence.startswith("stream after fit")


def test_another_model_fails_the_assertion():
    nudged = altered(rcompat.svm, lambda function, args, kwargs: function(*args, **kwargs, cost=2))
    with pytest.raises(AssertionError, match="First divergence"):
        parity.assert_parity(nudged, "Species ~ .", data=iris)


def test_a_call_that_both_refuse_proves_nothing():
    result = parity.compare(rcompat.lda, "Species ~ nowhere", data=iris)
    assert not result.ok and "nowhere" in result.error


def test_a_formula_cannot_run_code_in_r(tmp_path):
    result = parity.compare(
        rcompat.lda, "Species ~ .", data=iris.rename(columns={"Sepal.Width": "stop('ran')"})
    )
    assert result.ok, result
    with pytest.raises(rcompat.FormulaError):
        parity.compare(rcompat.lda, f"Species ~ file.create('{tmp_path}/ran')", data=iris)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    "python, code, where",
    [
        ([1, np.nextafter(2, 3)], "c(1, 2)", "[2] is 2.0000000000000004 in Python, 2.0 in R"),
        ([1, np.nan], "c(1, 2)", "[2] is nan"),
        ([1, 2], "c(1, 2, 3)", "the shape"),
        (np.array([[1, 2], [3, 4]]), "matrix(1:4, 2)", "[2, 1] is 3.0"),
        (rcompat.factor(["a", "b"]), "factor(c('a', 'b'), c('b', 'a'))", "level 1"),
        (rcompat.factor(["a", "b"]), "factor(c('a', NA), c('a', 'b'))", "element 2"),
        ({"a": 1}, "list(a = 1, b = 2)", "the name count"),
        (None, "1", "NULL in Python"),
    ],
)
def test_differences_are_placed(python, code, where):
    found = difference(python, r_value(code), limit=0)
    assert found.size > 0 and where in found.where


def test_the_worker_outlasts_many_values():
    for _ in range(100):
        answer = r_eval("as.list(1:300)")
        assert [item["values"][0] for item in answer["items"]] == list(range(1, 301))


def test_the_order_of_keywords_does_not_matter():
    parity.assert_parity(rcompat.svm, cost=2, data=iris, formula="Species ~ .")


@pytest.mark.parametrize(
    "value, deparsed",
    [
        (["b", "a", None], 'c("b", "a", NA)'),
        (pd.Series(["b", "a"], dtype="string"), 'c("b", "a")'),
        (np.array(["b", "a"]), 'c("b", "a")'),
        ({"b": 0.25, "a": 0.75}, "c(b = 0.25, a = 0.75)"),
        (pd.Series({"b": 0.25, "a": 0.75}), "c(b = 0.25, a = 0.75)"),
        (pd.Series({"b": "x", "a": "y"}), 'c(b = "x", a = "y")'),
        (pd.Series([0.25, 0.75], pd.CategoricalIndex(["b", "a"])), "c(b = 0.25, a = 0.75)"),
        (pd.Series([0.25, 0.75], [1, 0]), 'c("1" = 0.25, "0" = 0.75)'),
    ],
)
def test_r_gets_what_was_given(value, deparsed):
    assert r_eval("deparse(x)", x=value)["values"] == [deparsed]


def test_r_gets_a_frames_text_as_text():
    frame = pd.DataFrame({"t": ["b", "a"], "f": pd.Categorical(["b", "a"], ["b", "a"])})
    found = r_eval("c(class(d$t), levels(d$f))", d=frame)["values"]
    assert found == ["character", "b", "a"]


def test_text_taken_for_a_factor_is_different():
    def as_factors(function, args, kwargs):
        return function(*args, **kwargs | {"data": iris})

    text = iris.assign(Species=iris.Species.astype(str))
    wrong = altered(rcompat.randomForest, as_factors)
    assert parity.compare(wrong, "Sepal.Width ~ .", data=text, ntree=5).verdict == "DIFFERENT"


def test_names_that_r_ignores_are_given_as_the_cause():
    prior = pd.Series({"virginica": 0.7, "setosa": 0.2, "versicolor": 0.1})
    result = parity.compare(rcompat.lda, "Species ~ .", data=iris, prior=prior)
    assert result.verdict == "DIFFERENT" and "ignores the names in 'prior'" in result.cause
    parity.assert_parity(rcompat.lda, "Species ~ .", data=iris, prior=prior.sort_index())


@pytest.mark.parametrize("name", ["lda", "svm", "rpart", "randomForest", "multinom"])
def test_predictions_that_both_refuse_are_unverified(name):
    misspelt = iris.rename(columns={"Petal.Width": "Petal.Widht"})
    result = parity.compare(getattr(rcompat, name), "Species ~ .", data=iris, newdata=misspelt)
    assert result.verdict == "UNVERIFIED" and not result.ok, result
    assert result.unverified and all(field.startswith("predict") for field in result.unverified)
    assert "Petal.Width" in repr(result).splitlines()[1]


def test_a_crash_does_not_agree_with_rs_refusal():
    crashing = altered(rcompat.lda, lambda *_: [][0])
    result = parity.compare(crashing, "Species ~ Sepal.Width", data=iris[:1])
    assert result.verdict == "DIFFERENT" and "Python crashes: IndexError" in result.first_divergence


@pytest.mark.parametrize("kind", ["Rejection", "Rounding"])
def test_a_random_state_is_where_both_start(kind):
    with rcompat.seeded(7, kind):
        rcompat.runif(700)
        state = rcompat.get_random_seed()
        expected = rcompat.sample(50)
    np.testing.assert_array_equal(
        parity.assert_parity(rcompat.sample, 50, state=state).fit, expected
    )


def test_another_blas_is_given_as_the_cause():
    kind = arithmetic_of_live_r().blas_kind()
    if kind is None:
        pytest.skip("set_blas does not offer this R's BLAS")
    data = iris.assign(grade=rcompat.factor(np.arange(150) % 22, ordered=True))
    options = {"data": data, "size": 2, "maxit": 60, "trace": False}
    with using_settings({"blas": "openblas" if kind == "reference" else "reference"}):
        result = parity.compare(rcompat.nnet, "Species ~ grade + Sepal.Width", **options)
    assert result.verdict == "DIFFERENT" and f"set_blas({kind!r})" in result.cause


@pytest.mark.parametrize(
    "contrasts",
    [
        "contr.sum",
        rcompat.contr_helmert,
        np.array([[1, 0], [0, 2], [-1, -1]]),
        pd.DataFrame({"first": [1, 0, -1], "second": [0, 2, -1]}),
    ],
)
def test_a_columns_contrasts_reach_r(contrasts):
    data = iris.copy()
    data.attrs["contrasts"] = {"Species": contrasts}
    result = parity.assert_parity(rcompat.model_matrix, "~ Species", data)
    assert "Speciesversicolor" not in result.fit


@pytest.mark.live
@pytest.mark.parametrize("term", ["ns(wt, 2)", "bs(wt, 4)"])
def test_r_finds_splines_without_their_package(term):
    fit = parity.assert_parity(rcompat.lm, f"mpg ~ {term}", rcompat.datasets.load("mtcars")).fit
    parity.assert_parity(rcompat.confint, fit)
