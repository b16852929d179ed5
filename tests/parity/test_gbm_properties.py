import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rcompat import gbm
from rcompat.formula import expand_terms
from tests.parity.cases.gbm import grid
from tests.parity.strategies import ALL_KINDS, formulas, frames, seeds
from tests.parity.support import assert_agrees, r_is_at_least

pytestmark = pytest.mark.live

# R refuses logical and text predictors and a missing response, so they would only waste cases.
KINDS = tuple(kind for kind in ALL_KINDS if kind not in ("logical", "text"))


def r_can_cross_validate(formula, frame, n_trees):
    """R's defect: it fails with a single tree, or with a term that is a function of columns.

    gbm 2.1 also fails with a single predictor.
    """
    several = len(expand_terms(formula, tuple(frame)).used_names) > 1
    return n_trees > 1 and "(" not in formula and (several or r_is_at_least("4.5"))


@given(st.data())
def test_gbm(data):
    def one_of(*options):
        return data.draw(st.sampled_from(options))

    loss = one_of("gaussian", "bernoulli", "adaboost", "multinomial")
    response = {"gaussian": "numeric", "multinomial": "classes"}.get(loss, "binary")
    frame = data.draw(frames(response, KINDS, min_rows=12, max_rows=120, as_text=False)).dropna(
        subset="y"
    )
    if response == "binary":
        frame["y"] = frame.y.cat.codes
    # R cannot keep the data of a multinomial model with an interaction.
    formula = data.draw(formulas(frame, interactions=loss != "multinomial"))
    if loss == "multinomial" and len(expand_terms(formula, tuple(frame)).used_names) < 2:
        frame["x9"] = np.arange(len(frame)) % 7  # R fails on a single predictor
        formula += "" if formula == "y ~ ." else " + x9"
    rng = np.random.default_rng(data.draw(seeds))
    arguments = {
        "n_trees": one_of(1, 6, 25),
        "interaction_depth": one_of(1, 2, 3, 7),
        "n_minobsinnode": one_of(0, 1, 2, 2, 5),
        "shrinkage": one_of(0.1, 0.01, 1),
        "bag_fraction": one_of(0.5, 0.8, 1),
        "train_fraction": one_of(1, 1, 0.8),
        "weights": one_of(
            None, None, rng.uniform(0.1, 3, len(frame)), rng.integers(0, 4, len(frame))
        ),
        "verbose": one_of(False, False, True),
    }
    if formula == "y ~ ." and one_of(False, True):
        arguments["var_monotone"] = rng.integers(-1, 2, frame.shape[1] - 1)
    if r_can_cross_validate(formula, frame, arguments["n_trees"]) and one_of(False, False, True):
        arguments |= {"cv_folds": one_of(2, 3), "n_cores": 1}
        # A weight of 0 makes the multinomial errors NaN, and R's cross-validation crashes.
        if loss == "multinomial" and arguments["weights"] is not None:
            arguments["weights"] = arguments["weights"] + 1
    # gbm 2.1, which comes with R 4.2, has another starting value for bernoulli with an offset.
    if one_of(False, False, True) and (loss != "bernoulli" or r_is_at_least("4.5")):
        frame["shift"] = rng.normal(0, 0.5, len(frame))
        formula += " - shift + offset(shift)"
    points = one_of(1, 2, 9)
    if formula == "y ~ ." and frame.shape[1] > 2 and one_of(False, True):
        arguments["probes"] = [grid(f"2:1, continuous.resolution = {points}", [2, 1], None, points)]
    else:
        arguments["probes"] = [grid(f"1, continuous.resolution = {points}", 1, None, points)]
    assert_agrees(gbm, formula, loss, frame, seed=data.draw(seeds), **arguments)
