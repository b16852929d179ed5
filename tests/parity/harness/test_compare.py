"""`compare` finds what differs, and says where."""

import functools

import numpy as np
import pytest

import parity
import rcompat
from parity._compare._values import difference
from tests.parity.support import r_eval

pytestmark = pytest.mark.live

iris = rcompat.datasets.load("iris")


def altered(function, change):
    @functools.wraps(function)
    def wrong(*args, **kwargs):
        return change(function, args, kwargs)

    return wrong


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
    found = difference(python, r_eval(code), limit=0)
    assert found.size > 0 and where in found.where


def test_the_worker_outlasts_many_values():
    for _ in range(100):
        answer = r_eval("as.list(1:300)")
        assert [item["values"][0] for item in answer["items"]] == list(range(1, 301))


def test_the_order_of_keywords_does_not_matter():
    parity.assert_parity(rcompat.svm, cost=2, data=iris, formula="Species ~ .")
