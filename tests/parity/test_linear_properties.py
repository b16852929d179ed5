"""Drawn linear models, selections and negative binomial fits against live R."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rcompat as rc
from tests.parity.cases.lm import ANOVA, INFLUENCE
from tests.parity.strategies import formulas, frames, seeds
from tests.parity.support import assert_agrees, r_is_at_least

pytestmark = pytest.mark.live
fewer = settings(max_examples=max(8, settings().max_examples // 3))


def drawn_table(rng):
    """Predictors of which some matter, a signal, weights and an offset."""
    n = int(rng.integers(40, 700))
    table = pd.DataFrame(rng.normal(size=(n, 4)) + rng.normal(size=(n, 1)), columns=[*"abcd"])
    table["f"] = pd.Categorical(rng.permutation(np.resize(["u", "v", "w"], n)))
    signal = table[[*"abc"]] @ rng.choice([0, 0.1, 0.4], 3) + 0.3 * (table.f == "v") * table.a
    return table.assign(w=rng.integers(1, 4, n), o=rng.uniform(0, 0.3, n)), signal


def drawn_options(rng, **options):
    options |= {"weights": "w", "subset": "o > 0.03"}
    return {name: value for name, value in options.items() if rng.random() < 0.25}


@given(st.data(), seeds)
def test_lm(data, seed):
    rng, frame = np.random.default_rng(seed), data.draw(frames("numeric", min_rows=8))
    predictors = " + ".join(name for name in frame if name.startswith("x"))
    formula = data.draw(formulas(frame)).replace(".", predictors) + " - 1" * (rng.random() < 0.15)
    frame["w"], frame["o"] = rng.integers(4, size=len(frame)), rng.uniform(0, 0.3, len(frame))
    assert_agrees(rc.lm, formula, frame, **drawn_options(rng, na_action="na.exclude"))


@fewer
@given(seeds)
def test_inference(seed):
    table, signal = drawn_table(rng := np.random.default_rng(seed))
    table["y"] = signal + rng.normal(size=len(table))
    options = drawn_options(rng, **{"offset": "o"} if r_is_at_least("4.5") else {})
    assert_agrees(rc.lm, "y ~ a * f + b + log(w)", table, probes=[*ANOVA, *INFLUENCE], **options)


@fewer
@given(seeds)
def test_selection(seed):
    table, signal = drawn_table(rng := np.random.default_rng(seed))
    noisy = signal + rng.normal(size=len(table))
    start, options = f"y ~ {rng.choice(['1', 'a + d', 'a * f + b + c + d'])}", drawn_options(rng)
    if rng.random() < 0.5:
        fit = rc.lm(start, table.assign(y=noisy), **options)
    else:
        fit = rc.glm(start, "binomial", table.assign(y=noisy > 0), **options)
    assert_agrees(
        rng.choice([rc.step, rc.stepAIC]),
        fit,
        "~ (a + b + f)^2 + c + d",
        direction=str(rng.choice(["both", "both", "backward", "forward"])),
        k=float(rng.choice([2, np.log(len(table))])),
    )


@fewer
@given(seeds)
def test_glm_nb(seed):
    table, signal = drawn_table(rng := np.random.default_rng(seed))
    theta = rng.choice([0.5, 2, 8])
    table["y"] = rng.negative_binomial(theta, theta / (theta + np.exp(1.5 + signal / 2)))
    formula = "y ~ a * f + b" + " + offset(o)" * (rng.random() < 0.4)
    assert_agrees(rc.glm_nb, formula, table, **drawn_options(rng, init_theta=1.5))
