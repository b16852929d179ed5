"""nnet and multinom on drawn data and arguments, against live R."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rcompat import multinom, nnet
from tests.parity.strategies import formulas, frames, rarely, seeds
from tests.parity.support import assert_agrees

pytestmark = pytest.mark.live

STOPPING = {
    "decay": st.sampled_from([1e-4, 0.1, 1]),
    "maxit": st.sampled_from([0, 1, 10, 25, 400]),
    "trace": st.just(False),
    "abstol": st.sampled_from([0, 1.0]),
    "reltol": st.sampled_from([0, 1e-14, 1e-3]),
}
NETWORK = STOPPING | {
    "skip": st.booleans(),
    "rang": st.sampled_from([0, 0.1, 5]),
    "Hess": st.just(True),
}


def draw_formula_call(data, responses):
    frame = data.draw(frames(data.draw(st.sampled_from(responses)), max_rows=200))
    formula = data.draw(formulas(frame))
    rng = np.random.default_rng(data.draw(seeds))
    rows = {
        "na_action": st.just("na.exclude") | rarely("na.omit", "na.fail"),
        # Sums of quarters are exact. R's BLAS decides how other counts of a row add up.
        "weights": st.just(rng.integers(0, 7, len(frame)) / 4),
        "subset": st.just(rng.random(len(frame)) < 0.8),
    }
    arguments = data.draw(st.fixed_dictionaries({}, optional=rows))
    # The last bits of polynomial contrasts depend on R's BLAS, and a fit magnifies them.
    ordered = [name for name in frame if getattr(frame[name].dtype, "ordered", False)]
    if contrasts := {
        name: "contr.helmert" for name in ordered if name in formula or "." in formula
    }:
        arguments["contrasts"] = contrasts
    return (formula, frame), arguments | {"seed": data.draw(seeds)}


@given(st.data())
def test_nnet_by_formula(data):
    call, arguments = draw_formula_call(data, ["binary", "classes", "numeric"])
    arguments |= data.draw(
        st.fixed_dictionaries({"size": st.sampled_from([3, 1, 5, 2, 9, 0])}, optional=NETWORK)
    )
    if arguments["size"] == 0:
        arguments["skip"] = True
    if call[1]["y"].dtype != "category":
        arguments["linout"] = data.draw(st.booleans())
    assert_agrees(nnet, *call, **arguments)


@given(st.data())
def test_nnet_by_matrices(data):
    rng = np.random.default_rng(data.draw(seeds))
    cases, inputs, outputs, size = map(int, rng.integers([1, 1, 1, 0], [200, 20, 8, 12]))
    x = rng.normal(size=(cases, inputs)) * rng.choice([1, 1, 30])
    y = rng.random((cases, outputs)) + x[:, :1].clip(-0.3, 0.3)
    y = y.clip(0, 1).round(rng.choice([0, 0, 2]))
    skip = size == 0 or data.draw(st.booleans())
    count = size * (1 + inputs) + outputs * (1 + size + skip * inputs)
    optional = NETWORK | {
        "weights": st.just(rng.random(cases) * 2),
        "Wts": st.just(rng.normal(size=count)),
        "mask": st.just(rng.random(count) < 0.7),
        "decay": STOPPING["decay"] | st.just(rng.random(count)),
    }
    arguments = data.draw(st.fixed_dictionaries({}, optional=optional))
    switches = [data.draw(st.sampled_from([None, "linout", "entropy"]))]
    if outputs > 1:
        switches.append(data.draw(st.sampled_from([None, None, "softmax", "censored"])))
    arguments |= dict.fromkeys(filter(None, switches), True)
    if "censored" in arguments:
        y = y.round()
        y[~y.any(axis=1), 0] = 1
    assert_agrees(nnet, x, y, **arguments | {"size": size, "skip": skip}, seed=data.draw(seeds))


@given(st.data())
def test_multinom(data):
    call, arguments = draw_formula_call(data, ["binary", "classes", "count"])
    merges_classes = call[1]["y"].nunique() > 2
    optional = STOPPING | {"Hess": st.just(True), "summ": st.integers(0, 1 + 2 * merges_classes)}
    assert_agrees(
        multinom, *call, **arguments | data.draw(st.fixed_dictionaries({}, optional=optional))
    )
