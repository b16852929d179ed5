"""Drawn data and settings for tune and errorest, against live R."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rcompat import errorest, rpart, tune_knn, tune_rpart
from tests.parity.cases.resampling import classes, neighbours
from tests.parity.strategies import frames, seeds
from tests.parity.support import assert_agrees

pytestmark = pytest.mark.live

NUMBERS = ("normal", "tied", "integer")

tune_controls = st.fixed_dictionaries(
    {"sampling": st.sampled_from(["cross", "fix", "bootstrap"])},
    optional={
        "cross": st.integers(2, 12),
        "fix": st.floats(0.3, 0.9),
        "nboot": st.integers(1, 4),
        "boot_size": st.floats(0.3, 1.2),
        "nrepeat": st.integers(1, 2),
        "random": st.integers(1, 5),
        "best_model": st.booleans(),
    },
)
errorest_controls = st.fixed_dictionaries(
    {"predictions": st.just(True), "nboot": st.integers(3, 6)},
    optional={"k": st.integers(2, 12), "strat": st.booleans(), "random": st.booleans()},
)
estimators = st.sampled_from(["cv", "cv", "boot", "632plus", ["boot", "632plus"]])


# Two predictors and two parameters, since R drops a single column to a vector and then fails.
# No doubt (l = 0): if every error is NA, R returns no best parameters, and rcompat raises.
@given(frames("classes", NUMBERS, missing=False, min_rows=12), tune_controls, seeds)
def test_tune_of_classes(frame, settings, seed):
    x = frame.drop(columns="y").assign(first=frame.x1)
    assert_agrees(tune_knn, x, frame.y, [1, 3, 4], 0, tunecontrol=settings, seed=seed)


@given(frames("positive", NUMBERS, missing=False, min_rows=12), tune_controls, seeds)
def test_tune_of_numbers(frame, settings, seed):
    ranges = {"maxdepth": [1, 2], "xval": 0}
    assert_agrees(tune_rpart, "y ~ .", frame, **ranges, tunecontrol=settings, seed=seed)


@given(frames("classes", NUMBERS, min_rows=12), estimators, errorest_controls, st.booleans(), seeds)
def test_errorest_of_classes(frame, estimator, settings, tree, seed):
    learner = {"model": rpart, "predict": classes} if tree else {"model": neighbours}
    assert_agrees(
        errorest, "y ~ .", frame, estimator=estimator, est_para=settings, seed=seed, **learner
    )


@given(
    frames("numeric", NUMBERS, min_rows=12),
    st.sampled_from(["cv", "boot"]),
    errorest_controls,
    seeds,
)
def test_errorest_of_numbers(frame, estimator, settings, seed):
    assert_agrees(
        errorest, "y ~ .", frame, model=rpart, estimator=estimator, est_para=settings, seed=seed
    )
