"""Drawn data, formulas and arguments for svm, ksvm and sigest, against live R."""

from unittest import mock

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rcompat import ksvm, sigest, svm
from rcompat.learners.svm._ksvm_model import votes_of
from tests.parity.strategies import NUMERIC_KINDS, formulas, frames, seeds
from tests.parity.support import assert_agrees

pytestmark = pytest.mark.live

choice = st.sampled_from
RESPONSES = {
    "C-classification": ["binary", "classes"],
    "nu-classification": ["binary", "classes"],
    "one-classification": ["numeric"],
    "eps-regression": ["numeric", "count"],
    "nu-regression": ["numeric", "count"],
}
SVM_OPTIONS = {
    "kernel": choice(["linear", "polynomial", "radial", "sigmoid"]),
    "degree": st.integers(1, 3),
    "gamma": choice([0.01, 0.3]),
    "coef0": choice([0.5, 1]),
    "cost": choice([0.1, 3.3, 40]),
    "nu": choice([0.1, 0.3, 0.7]),
    "epsilon": choice([0, 0.5]),
    "tolerance": choice([1e-5, 0.05]),
    "shrinking": st.booleans(),
    "cachesize": st.just(0),
    "cross": st.integers(2, 4),
    "probability": st.booleans(),
    "scale": st.booleans(),
}
KSVM_OPTIONS = {
    "C": choice([0.1, 3.3, 40]),
    "epsilon": choice([0, 0.5]),
    "tol": choice([1e-5, 0.05]),
    "shrinking": st.booleans(),
    "cross": st.integers(2, 4),
    "scaled": st.booleans(),
}
KSVM_KERNELS = [
    {},
    {"kpar": {"sigma": 0.1}},
    {"kernel": "vanilladot"},
    {"kernel": "polydot", "kpar": {"degree": 2, "scale": 0.1}},
]


def options(optional):
    return st.fixed_dictionaries({}, optional=optional)


def svm_options(kind, **others):
    optional = SVM_OPTIONS | others
    if kind == "one-classification":
        del optional["probability"]
    return options(optional)


@st.composite
def class_weights(draw, frame):
    """R matches these by name too, so both sides get them in the drawn order."""
    levels = draw(st.permutations(list(frame["y"].cat.categories)))
    return draw(choice([dict, pd.Series]))({level: draw(choice([0.3, 1, 2.5])) for level in levels})


def tamed(frame):
    """Large unscaled values take both solvers ten million steps, which proves nothing more."""
    return frame.apply(lambda x: x / 30 if x.dtype.kind == "f" and x.max() > 8 else x)


def is_decided_by_rounding(comparison, decisions):
    """kernlab's BLAS decides the vote of a row whose decision value is zero but for rounding."""
    counts_votes = (comparison.first_divergence or "").startswith(("cross", "predict votes"))
    return counts_votes and any((np.abs(values) < 1e-12).any() for values in decisions)


def prints_an_exact_half(comparison):
    """The BLAS's last bit also decides how an error such as 1.0694205 prints with six decimals."""
    if list(comparison.table.query("not ok")["field"]) != ["print"]:
        return False
    line = comparison.first_divergence
    error = comparison.fit.cross if "Cross validation error" in line else comparison.fit.error
    return " error : " in line and abs(error * 1e6 % 1 - 0.5) < 1e-8


@given(st.data())
def test_svm_by_formula(data):
    kind = data.draw(choice(list(RESPONSES)))
    frame = tamed(data.draw(frames(data.draw(choice(RESPONSES[kind])))))
    arguments = data.draw(svm_options(kind, na_action=st.just("na.exclude")))
    if kind == "C-classification" and data.draw(st.booleans()):
        arguments["class_weights"] = data.draw(class_weights(frame) | st.just("inverse"))
    formula = data.draw(formulas(frame))
    assert_agrees(svm, formula, data=frame, type=kind, seed=data.draw(seeds), **arguments)


@given(st.data())
def test_svm_by_matrix(data):
    kind = data.draw(choice(list(RESPONSES)))
    frame = tamed(data.draw(frames(data.draw(choice(RESPONSES[kind])), kinds=NUMERIC_KINDS)))
    x, y = frame.drop(columns="y"), None if kind == "one-classification" else frame["y"]
    arguments = data.draw(svm_options(kind))
    assert_agrees(svm, x, y, type=kind, seed=data.draw(seeds), **arguments)


@given(st.data())
def test_ksvm(data):
    frame = tamed(data.draw(frames(data.draw(choice(["binary", "classes", "numeric"])))))
    arguments = data.draw(options(KSVM_OPTIONS)) | data.draw(choice(KSVM_KERNELS))
    formula = data.draw(formulas(frame))

    def excused(comparison):
        decisions = [call.args[0] for call in voting.call_args_list]
        return is_decided_by_rounding(comparison, decisions) or prints_an_exact_half(comparison)

    with (
        mock.patch("rcompat.learners.svm._ksvm.votes_of", wraps=votes_of) as voting,
        mock.patch("rcompat.learners.svm._ksvm_model.votes_of", voting),
    ):
        assert_agrees(ksvm, formula, frame, seed=data.draw(seeds), excused=excused, **arguments)


@given(st.data())
def test_ksvm_probabilities(data):
    kind = data.draw(choice(["binary", "classes", "numeric"]))
    frame = tamed(data.draw(frames(kind, kinds=("normal",), missing=False, min_rows=30)))
    x, y = frame.drop(columns="y"), frame["y"]
    y = y if kind == "numeric" else y.cat.remove_unused_categories()
    arguments = data.draw(choice(KSVM_KERNELS)) | {"C": data.draw(KSVM_OPTIONS["C"])}
    assert_agrees(ksvm, x, y, prob_model=True, seed=data.draw(seeds), **arguments)


@given(st.data())
def test_sigest(data):
    frame = data.draw(frames(min_rows=4))
    arguments = data.draw(options({"frac": choice([0.3, 1, 2]), "scaled": st.booleans()}))
    assert_agrees(
        sigest, data.draw(formulas(frame)), data=frame, seed=data.draw(seeds), **arguments
    )
