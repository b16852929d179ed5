import contextlib
import io
import warnings

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from rcompat import RCompatError, lda, model_matrix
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
    if data.draw(st.booleans()):
        shares = np.random.default_rng(data.draw(seeds)).uniform(
            0.1, 1, len(frame.y.cat.categories)
        )
        arguments["prior"] = shares / shares.sum()
    assert_agrees(lda, formula, frame, seed=data.draw(seeds), **arguments)
