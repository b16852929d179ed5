import pickle

import numpy as np
import pandas as pd
import pytest

import rcompat as rc
from tests.parity.support import r_eval

observed = rc.factor(list("aaaabbbbcc"))
predicted = rc.factor(list("aabcbbbacc"))
counts = pd.crosstab(predicted, observed)


def test_text_serves_as_classes_of_a_confusion_matrix():
    expected = str(rc.confusionMatrix(predicted, observed))
    assert str(rc.confusionMatrix(list(predicted), np.array(observed))) == expected
    assert rc.confusionMatrix(["a", "a"], ["a", "b"]).table.to_numpy().tolist() == [[1, 1], [0, 0]]
    assert rc.postResample(["a", "b"], ["a", "a"])["Accuracy"] == 0.5


def test_numeric_classes_may_be_named_by_their_value():
    ones = rc.factor([0, 1, 1, 0, 1])
    found = rc.confusionMatrix(rc.factor([0, 1, 0, 0, 1]), ones, positive=1)
    assert (found.positive, found.byClass["Sensitivity"]) == ("1", 2 / 3)


def test_rates_of_a_larger_table_have_a_default_class():
    assert (rc.sensitivity(counts), rc.specificity(counts)) == (2 / 4, 5 / 6)


def test_a_confusion_matrix_pickles_with_its_nan():
    found = rc.confusionMatrix(rc.factor(["a"] * 10, list("abc")), observed)
    assert "NaN" in str(found) and str(pickle.loads(pickle.dumps(found))) == str(found)


def test_notebooks_get_tables_in_which_labels_stay_text():
    classes = rc.factor(["<b>", "no", "no"])
    page = rc.confusionMatrix(classes, classes)._repr_html_()
    assert page.count("<table") == 3 and "<b>" not in page


@pytest.mark.live
@pytest.mark.r_packages("caret")
def test_traditional_r2_is_carets():
    x, y = np.array([1.1, np.nan, 2.9, 4.5, 5]), np.array([1, 2, 3, np.nan, 5.5])
    expected = r_eval('caret::R2(x, y, "traditional", TRUE)', x=x, y=y)["values"][0]
    assert rc.R2(x, y, "traditional", True) == expected


@pytest.mark.parametrize(
    "call, text",
    [
        (lambda: rc.confusionMatrix(predicted), "'reference' is needed"),
        (lambda: rc.confusionMatrix(predicted[1:], observed), "9 values"),
        (lambda: rc.confusionMatrix(predicted, range(10)), r"factor\(reference\)"),
        (lambda: rc.confusionMatrix(predicted, observed, "z"), "one of the classes"),
        (lambda: rc.confusionMatrix(list("xyxyxyxyxy"), observed), "the data has the levels"),
        (lambda: rc.confusionMatrix(predicted, observed, prevalence=0.2), "length 3"),
        (lambda: rc.confusionMatrix(predicted, observed, dnn="x"), "two titles"),
        (lambda: rc.confusionMatrix(counts[:2]), "same classes"),
        (lambda: rc.confusionMatrix(-counts), "counts"),
        (lambda: rc.confusionMatrix(counts * 0), "no row"),
        (lambda: rc.confusionMatrix(counts, observed), "no 'reference'"),
        (lambda: rc.sensitivity(predicted, observed), "same two levels"),
        (lambda: rc.postResample([1, 2], [1, 2, 3]), "2 values"),
        (lambda: rc.postResample(predicted, range(10)), "must be numeric"),
        (lambda: rc.twoClassSummary({"obs": observed}, list("abc")), "3 levels"),
        (lambda: rc.mnLogLoss({"obs": observed}), "'lev'"),
        (lambda: rc.mnLogLoss({"obs": observed}, list("cba")), "levels of 'obs'"),
    ],
)
def test_bad_predictions_are_refused(call, text):
    with pytest.raises(rc.RCompatError, match=text):
        call()
