"""Drawn predictions for caret's measures and pROC's curves, against live R."""

import warnings

import hypothesis
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rcompat as rc
from tests.parity.strategies import frames, seeds
from tests.parity.support import assert_agrees

pytestmark = [pytest.mark.live, pytest.mark.r_packages("caret", "pROC>=1.19")]

#: caret and pROC are slow, and the recorded cases are many.
FEWER = hypothesis.settings(max_examples=hypothesis.settings().max_examples // 4)
SCORES = ("normal", "skewed", "tied", "integer")
scored = frames("binary", SCORES, min_rows=14)
limits = st.lists(st.integers(0, 20), min_size=2, max_size=2, unique=True)


@st.composite
def predictions(draw, most_classes):
    """Observed and predicted classes, with a column of probabilities for each."""
    rng = np.random.default_rng(draw(seeds))
    classes = list("badce"[: draw(st.integers(2, most_classes))])
    n = int(rng.choice([4, 12, 60, 900]))
    observed = rng.choice(len(classes), n, p=rng.dirichlet(np.full(len(classes), 2)))
    weights = (
        rng.integers(1, 9, (n, len(classes))) + rng.integers(6) * np.eye(len(classes))[observed]
    )
    table = pd.DataFrame(weights / weights.sum(axis=1, keepdims=True), columns=classes)
    guessed = np.where(rng.random(n) < 0.04, -1, weights.argmax(axis=1))
    obs, pred = (pd.Categorical.from_codes(codes, classes) for codes in (observed, guessed))
    return table.assign(obs=obs, pred=pred), classes


@st.composite
def curve_settings(draw):
    settings = {"percent": draw(st.booleans()), "direction": draw(st.sampled_from("a<>"))}
    if draw(st.booleans()):
        settings |= {
            "partial_auc": [end / 20 * (100 if settings["percent"] else 1) for end in draw(limits)],
            "partial_auc_focus": draw(st.sampled_from(["specificity", "sensitivity"])),
            "partial_auc_correct": draw(st.booleans()),
        }
    return settings


def curve(response, predictor, settings):
    with warnings.catch_warnings(action="ignore", category=rc.RCompatWarning):
        return rc.roc(response, predictor, quiet=True, **settings)


@FEWER
@given(predictions(5), st.sampled_from(["sens_spec", "prec_recall", "everything"]))
def test_confusion_matrix(drawn, mode):
    table, classes = drawn
    assert_agrees(rc.confusionMatrix, table.pred, table.obs, classes[1], mode=mode)


@FEWER
@given(predictions(2), st.sampled_from([rc.defaultSummary, rc.twoClassSummary, rc.mnLogLoss]))
def test_summaries_of_classes(drawn, function):
    assert_agrees(function, *drawn)


@FEWER
@given(frames("numeric", SCORES))
def test_summary_of_numbers(frame):
    assert_agrees(rc.postResample, frame.x1, frame.y)


@FEWER
@given(scored, curve_settings(), st.booleans(), seeds)
def test_curve_and_interval(frame, settings, stratified, seed):
    bootstrap = {"ci_method": "bootstrap", "boot_n": 20} if seed % 3 else {}
    if "partial_auc" in settings:
        bootstrap = {"boot_n": 20}
    arguments = settings | bootstrap | {"ci": True, "boot_stratified": stratified}
    assert_agrees(rc.roc, frame.y, frame.x1, **arguments, seed=seed)


@FEWER
@given(scored, curve_settings(), st.booleans(), st.booleans(), seeds)
def test_comparison(frame, settings, paired, stratified, seed):
    other = frame if paired else frame[3:]
    noise = np.random.default_rng(seed).normal(size=len(other)).round(1)
    curves = curve(frame.y, frame.x1, settings), curve(other.y, noise, settings)
    method = "bootstrap" if seed % 2 else None
    assert_agrees(
        rc.roc_test, *curves, method=method, boot_n=20, boot_stratified=stratified, seed=seed
    )


@FEWER
@given(scored, curve_settings(), st.sampled_from(["all", "local maximas", "se", "sp", "t"]))
def test_points(frame, settings, which):
    fit = curve(frame.y, frame.x1, settings)
    places = np.array([0, 0.25, 0.4, 0.5, 1]) * (100 if fit.percent else 1)
    asked = (which,) if len(which) > 2 else (places, {"se": "sensitivity"}.get(which, which))
    assert_agrees(rc.coords, fit, *asked, ret="all")
