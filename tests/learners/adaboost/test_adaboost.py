import numpy as np
import pytest

from rcompat import (
    ArgumentError,
    DataError,
    FitError,
    RCompatWarning,
    adaboost,
    datasets,
    rpart_control,
    seeded,
)

kyphosis, iris = datasets.load("kyphosis"), datasets.load("iris")
STUMPS = rpart_control(maxdepth=1, cp=-1, minsplit=2, xval=0)


def test_the_last_trees_mistakes_end_with_half_of_the_weight():
    fit = adaboost("Kyphosis ~ .", kyphosis, n_rounds=5)
    wrong = fit.trees[-1].predict(kyphosis, "class") != kyphosis.Kyphosis
    assert fit.weights[wrong].sum() == pytest.approx(0.5)


def test_two_classes_follow_the_sign_of_the_weighted_vote():
    fit = adaboost("Kyphosis ~ .", kyphosis, n_rounds=15, control=STUMPS)
    signs = np.array([2 * tree.predict(kyphosis, "vector") - 3 for tree in fit.trees])
    for used in (4, 15):
        present = fit.votes[:used] @ signs[:used] > 0
        np.testing.assert_array_equal(fit.predict(kyphosis, n_rounds=used) == "present", present)


def test_a_perfect_tree_alone_decides():
    fit = adaboost("Species ~ .", iris[50:], control=rpart_control(4, xval=0))
    assert len(fit.trees) > 1
    assert (fit.errors[-1], fit.votes[-1]) == (0, np.inf)
    assert fit.predict(iris).equals(fit.trees[-1].predict(iris, "class"))
    assert set(np.unique(fit.predict(type="prob"))) == {0, 1}
    assert "Training error: 0/100" in str(fit)


def test_a_weak_tree_is_discarded():
    with seeded(1), pytest.warns(RCompatWarning, match="not below 1/2"):
        fit = adaboost("Kyphosis ~ Age", kyphosis, resample=True, control=STUMPS)
    assert len(fit.trees) < 50
    assert fit.errors.max() < 0.5


@pytest.mark.parametrize(
    "data, options, error, message",
    [
        (iris[:0], {}, DataError, "no usable rows"),
        (iris[:50], {}, DataError, "two classes"),
        (iris, {"n_rounds": 0}, ArgumentError, "'n_rounds'"),
        (iris, {"n_rounds": 10**9}, ArgumentError, "GiB"),
        (iris, {"control": {"minsplit": 200}}, FitError, "cannot start"),
    ],
)
def test_bad_input_is_refused(data, options, error, message):
    with pytest.raises(error, match=message):
        adaboost("Species ~ .", data, **options)
