import contextlib
import io
import warnings

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from rcompat import RCompatError, lda, model_matrix, qda
from tests.parity.arrivals import ByClass
from tests.parity.strategies import ALL_KINDS, formulas, frames, seeds
from tests.parity.support import assert_agrees

pytestmark = pytest.mark.live

# Both sides refuse a constant column and an unused level, so those come less often.
KINDS = ALL_KINDS + 3 * tuple(kind for kind in ALL_KINDS if kind not in ("constant", "unused"))
FITS = [("moment", False)] * 3 + [("mle", False), ("t", False), ("moment", True), ("mle", True)]
NOISE = 1e-8


def rests_on_rounding_error(formula, frame, method, cv):
    """Whether R divides by, or takes a direction from, a number that is zero but for rounding."""
    try:
        x = model_matrix(formula, frame).iloc[:, 1:]
    except RCompatError:
        return False
    groups = x.groupby(frame.y[x.index], observed=True)
    means = groups.transform("mean")
    residuals = (x - means).to_numpy()
    if not residuals.size or not residuals.any(axis=0).all():
        return False
    left, sizes, _ = np.linalg.svd(residuals / np.linalg.norm(residuals, axis=0), False)
    collinear = np.count_nonzero(sizes > NOISE) < x.shape[1]
    leverages = (left[:, sizes > NOISE] ** 2).sum(axis=1) + 1 / groups.transform("size")
    singular_without_a_row = (leverages > 1 - NOISE).any()
    same_means = np.ptp(means.to_numpy(), axis=0).max() < NOISE and len(groups) > 1
    return (method == "t" and collinear) or (cv and singular_without_a_row) or same_means


def t_scatter_collapses(formula, frame, nu):
    """Whether reweighting all but removes a variable's spread, as it does for a rare indicator.

    R's result then moves by up to 1e-8 when the rows are merely reversed.
    """
    with (
        contextlib.redirect_stdout(io.StringIO()) as summaries,
        contextlib.suppress(RCompatError),
        warnings.catch_warnings(action="ignore"),
    ):
        lda(formula, frame, method="t", nu=nu)
    least_weights = [float(line.split()[0]) for line in summaries.getvalue().splitlines()[1::2]]
    return min(least_weights, default=1) < 1e-4


@given(st.data())
def test_lda(data):
    frame = data.draw(frames(data.draw(st.sampled_from(["binary", "classes"])), KINDS, max_rows=90))
    formula = data.draw(formulas(frame))
    method, cv = data.draw(st.sampled_from(FITS))
    assume(not rests_on_rounding_error(formula, frame, method, cv))
    arguments = {"method": method, "CV": cv, "tol": data.draw(st.sampled_from([1e-4, 1e-4, 0.05]))}
    if method == "t":
        arguments["nu"] = data.draw(st.sampled_from([2.5, 5, 30]))
        assume(not t_scatter_collapses(formula, frame, arguments["nu"]))
    assert_agrees(lda, formula, frame, seed=data.draw(seeds), **arguments | prior(data, frame))


def prior(data, frame):
    if data.draw(st.booleans()):
        return {}
    shares = np.random.default_rng(data.draw(seeds)).uniform(0.1, 1, len(frame.y.cat.categories))
    return {"prior": ByClass(shares / shares.sum(), frame.y)}


@given(st.data())
def test_qda(data):
    method, cv = data.draw(st.sampled_from(FITS))
    # Every group needs full rank, so the groups are large. x1 decides them, so it is no factor.
    kinds = ("normal", "skewed", "tied")
    response = data.draw(st.sampled_from(["binary", "classes"]))
    frame = data.draw(frames(response, kinds, min_rows=120, max_rows=200))
    if method != "t" and data.draw(st.booleans()):
        texts = np.random.default_rng(data.draw(seeds)).choice(["b", "A", "a"], len(frame))
        frame.insert(
            1, "site", pd.Series(texts).astype(data.draw(st.sampled_from([str, "category"])))
        )
    formula = data.draw(formulas(frame))
    if method == "t":  # R's fails on a single variable
        frame["extra"] = np.random.default_rng(data.draw(seeds)).normal(size=len(frame))
        formula += " + extra"
    groups = (rows for _, rows in frame.groupby("y", observed=True))
    assume(not cv or not any(rests_on_rounding_error(formula, rows, method, cv) for rows in groups))
    arguments = {"method": method, "CV": cv} | prior(data, frame)
    if method == "t":
        arguments["nu"] = data.draw(st.sampled_from([2.5, 5, 30]))
    assert_agrees(qda, formula, frame, seed=data.draw(seeds), **arguments)
