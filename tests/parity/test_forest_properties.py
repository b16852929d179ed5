"""Drawn frames, formulas and arguments, against live R."""

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import rcompat as rc
from tests.parity.arrivals import ByClass
from tests.parity.strategies import formulas, frames, rarely, seeds
from tests.parity.support import assert_agrees

pytestmark = pytest.mark.live


def some_of(draw, **choices):
    """Each argument is given with a chance of one in three."""
    return {name: draw(values) for name, values in choices.items() if draw(st.integers(0, 2)) == 2}


def shared_arguments(draw, rows):
    return {"ntree": draw(st.integers(1, 12)), "seed": draw(seeds)} | some_of(
        draw,
        mtry=st.integers(1, 5),
        replace=st.just(False),
        sampsize=st.integers(2, max(rows, 2)),
        nodesize=st.integers(1, 6),
        maxnodes=st.integers(2, 9),
        importance=st.just(True),
        proximity=st.booleans(),
        oob_prox=st.booleans(),
        do_trace=st.integers(1, 4),
        keep_inbag=st.just(True),
    )


def positive(draw, count):
    return np.random.default_rng(draw(seeds)).choice([0.3, 1.0, 1.0, 2.7], count)


def supervised_arguments(draw, frame):
    complete = frame.dropna()
    arguments = shared_arguments(draw, len(complete)) | some_of(draw, localImp=st.just(True))
    if draw(st.integers(0, 3)) == 3:
        arguments["weights"] = positive(draw, len(complete))
    return arguments


def class_arguments(draw, frame):
    sizes = frame.dropna()["y"].value_counts(sort=False).to_numpy()
    shares = positive(draw, len(sizes))
    return supervised_arguments(draw, frame) | some_of(
        draw,
        classwt=st.just(ByClass(positive(draw, len(sizes)), frame.y)),
        cutoff=st.just(ByClass(0.99 * shares / shares.sum(), frame.y)),
        sampsize=st.tuples(*(st.integers(1, max(size, 1)) for size in sizes)).map(
            lambda drawn: ByClass(drawn, frame.y)
        ),
        norm_votes=st.just(False),
    )


def r_would_hang(function, *args, seed, **arguments):
    """R draws samples for ever if none can be split. rcompat says so, and R is not asked."""
    with rc.seeded(seed):
        try:
            function(*args, **arguments | {"do_trace": False})
        except rc.RCompatError as error:
            return "no tree can be grown" in str(error) or "could not be split" in str(error)
    return False


def check(*args, newdata=None, **arguments):
    assume(not r_would_hang(rc.randomForest, *args, **arguments))
    assert_agrees(rc.randomForest, *args, newdata=newdata, **arguments)


def by_formula(draw, frame, arguments):
    formula = draw(formulas(frame))
    # Vectors for each row were drawn for the rows that are complete in every column.
    data = frame.dropna() if "weights" in arguments else frame
    action = draw(
        st.sampled_from(["na.omit", "na.exclude", "na.roughfix"]) | rarely("na.omit", "na.fail")
    )
    check(formula, data=data, na_action=action, **arguments)


def with_test_set(draw, frame, arguments):
    x, y = frame.drop(columns="y"), frame["y"]
    held_out = np.random.default_rng(draw(seeds)).choice(len(x), 7)
    ytest = y.iloc[held_out] if draw(st.booleans()) else None
    check(x, y, x.iloc[held_out], ytest, keep_forest=draw(st.booleans()), **arguments)


@pytest.mark.filterwarnings("ignore::rcompat.RCompatWarning")
class TestRandomForest:
    @given(st.data(), st.sampled_from(["binary", "binary", "classes"]), st.booleans())
    def test_classification(self, data, response, has_test_set):
        frame = data.draw(frames(response, missing=not has_test_set))
        fit = with_test_set if has_test_set else by_formula
        fit(data.draw, frame, class_arguments(data.draw, frame))

    @given(st.data(), st.sampled_from(["numeric", "count"]), st.booleans())
    def test_regression(self, data, response, has_test_set):
        frame = data.draw(frames(response, missing=not has_test_set))
        arguments = supervised_arguments(data.draw, frame)
        arguments |= some_of(data.draw, nPerm=st.integers(1, 3), corr_bias=st.just(True))
        (with_test_set if has_test_set else by_formula)(data.draw, frame, arguments)

    @given(st.data())
    def test_unsupervised(self, data):
        x = data.draw(frames(missing=False)).drop(columns="y")
        arguments = shared_arguments(data.draw, 2 * len(x))
        check(
            x,
            **arguments | some_of(data.draw, classwt=st.just([1, 2.5]), keep_forest=st.just(True)),
        )
