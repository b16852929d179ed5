"""Drawn data and arguments, against live R: rpart, bagging and adaboost."""

import contextlib
import warnings

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import rcompat
from parity._counterparts.bagging import r_misplaces_votes
from rcompat.learners.tree._abbreviate import short_labels
from tests.parity.arrivals import ByClass
from tests.parity.cases.tree import XPRED, paths, shown, snipped
from tests.parity.strategies import formulas, frames, seeds
from tests.parity.support import assert_agrees, r_eval

pytestmark = [pytest.mark.live, pytest.mark.filterwarnings("ignore::rcompat.RCompatWarning")]

SETTINGS = st.fixed_dictionaries(
    {"minsplit": st.sampled_from([2, 2, 3, 6, 20])},
    optional={
        "minbucket": st.integers(1, 4),
        "cp": st.sampled_from([0, 0, 0.003, 0.05, -1]),
        "maxcompete": st.integers(0, 4),
        "maxsurrogate": st.integers(0, 3),
        "usesurrogate": st.integers(0, 2),
        "surrogatestyle": st.integers(0, 1),
        "maxdepth": st.integers(1, 6),
        "xval": st.sampled_from([0, 1, 2, 5]),
    },
)
INFORMATIVE_KINDS = ("normal", "skewed", "tied", "integer", "many", "ordered", "text")
RATE_PARMS = st.fixed_dictionaries(
    {"method": st.sampled_from(["deviance", "sqrt"])}, optional={"shrink": st.sampled_from([0, 2])}
)


def class_parms(rng, response):
    classes = response.cat.codes.max() + 1
    parms = {"split": rng.choice(["gini", "gini", "information"]).item()}
    if rng.random() < 0.4:
        parms["prior"] = ByClass(rng.multinomial(16, np.ones(classes) / classes) / 16, response)
    if rng.random() < 0.4:
        parms["loss"] = rng.integers(1, 8, (classes, classes)) / 3 * (1 - np.eye(classes))
    return parms


def weights(rng, n):
    drawn = [None, None, rng.random(n), rng.integers(0, 4, n), rng.lognormal(0, 8, n)]
    chosen = drawn[rng.integers(len(drawn))]
    return chosen if chosen is None else chosen + (np.arange(n) == 0)


@given(st.data())
def test_rpart(data):
    kind = data.draw(st.sampled_from(["binary", "classes", "numeric", "count", "positive"]))
    frame, seed = data.draw(frames(kind, max_rows=90)), data.draw(seeds)
    formula, rng = data.draw(formulas(frame, interactions=False)), np.random.default_rng(seed)
    options = data.draw(SETTINGS) | {"weights": weights(rng, len(frame))}
    if kind in ("binary", "classes"):
        options["parms"] = class_parms(rng, frame["y"])
    elif kind == "count":
        options |= {"method": "poisson", "parms": data.draw(RATE_PARMS)}
        # Unshrunk, a node whose only events have weight 0 has no deviance, and R's cptable is void.
        if options["weights"] is not None and options["parms"].get("shrink") != 2:
            options["weights"] = np.where(options["weights"] == 0, 0.5, options["weights"])
    elif kind == "positive":
        frame = frame.assign(y=frame["y"].round(1) + 0.1, died=rng.random(len(frame)) < 0.7)
        formula = formula.replace("y ~", "Surv(y, died) ~")
    if formula.endswith("~ .") and kind != "positive" and rng.random() < 0.3:
        options["cost"] = rng.integers(1, 4, frame.shape[1] - 1)
    # Without surrogates, the last resort of R's xpred.rpart is a value that it never set.
    probes = XPRED if options.get("maxsurrogate") != 0 or frame.notna().all(axis=None) else ()
    nodes = rng.integers(1, 12, rng.integers(1, 4)).tolist()
    text = {"digits": rng.integers(1, 10), "minlength": rng.integers(4), "spaces": rng.integers(4)}
    probes = [*probes, snipped(*nodes), paths(*nodes), shown(cp=rng.choice([0, 0.05]), **text)]
    assert_agrees(rcompat.rpart, formula, frame, seed=seed, probes=probes, **options)


@given(st.lists(st.text("aeobnrXY2 ", min_size=1, max_size=14), min_size=1), st.integers(2, 6))
def test_abbreviated_levels(texts, length):
    labels = list({" ".join(text.split()) or "a": None for text in texts})
    in_r = r_eval("unname(abbreviate(labels, length))", labels=np.array(labels), length=length)
    assert short_labels(labels, length) == list(in_r["values"])


@given(st.data())
def test_bagging(data):
    frame = data.draw(st.sampled_from(["binary", "classes", "numeric"]).flatmap(frames))
    formula, seed = data.draw(formulas(frame)), data.draw(seeds)
    optional = {
        "na_action": st.just("na.rpart"),
        "ns": st.integers(max(len(frame) // 2, 2), 2 * len(frame)),
        "control": SETTINGS.map(lambda settings: rcompat.rpart_control(**settings)),
    }
    options = data.draw(
        st.fixed_dictionaries({"nbagg": st.sampled_from([1, 2, 4, 10])}, optional=optional)
    )
    if options["nbagg"] == 10:
        options["coob"] = True
    with rcompat.seeded(seed), contextlib.suppress(rcompat.RCompatError):
        with warnings.catch_warnings(record=True, action="always") as warned:
            fit = rcompat.bagging(formula, frame, **options)
        assume("coob" not in options or not r_misplaces_votes(fit))
        # R then reads out of bounds, and may crash.
        assume(not any("a sample lacks a label" in str(it.message) for it in warned))
    assert_agrees(rcompat.bagging, formula, frame, seed=seed, **options)


@given(st.data())
def test_adaboost(data):
    response = data.draw(st.sampled_from(["binary", "binary", "classes"]))
    frame = data.draw(frames(response, kinds=INFORMATIVE_KINDS, min_rows=25))
    # Boosting starts only from a tree that is right about more than half of the rows.
    settings = data.draw(SETTINGS) | {"minsplit": 4, "minbucket": 1}
    if response == "classes":
        settings |= {"maxdepth": 6, "cp": 0}
    assert_agrees(
        rcompat.adaboost,
        "y ~ ." if response == "classes" else data.draw(formulas(frame, interactions=False)),
        frame,
        seed=data.draw(seeds),
        n_rounds=data.draw(st.integers(1, 10)),
        resample=data.draw(st.booleans()),
        control=rcompat.rpart_control(**settings),
    )
