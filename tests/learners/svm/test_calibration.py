import numpy as np
import pytest

from rcompat.learners.svm._calibration import kernlab_totals, sigmoid_path
from tests.parity.support import r_eval

_STALLS = """platt <- getFromNamespace(".probPlatt", "kernlab")
stalls <- function(d) {capture.output(fit <- platt(d, y)); !is.list(fit)}
apply(decisions, 2, stalls)"""


@pytest.mark.r_packages("kernlab")
def test_every_search_that_stalls_in_r_is_doubted():
    rng, y = np.random.default_rng(1), np.resize([1.0, -1.0], 80)
    decisions = (y[:, None] + rng.normal(size=(80, 60))) * np.geomspace(1, 1e4, 60)
    by_another_blas = decisions * (1 + 1e-15 * rng.normal(size=decisions.shape))
    stalls = np.array(r_eval(_STALLS, ("kernlab",), decisions=by_another_blas, y=y)["values"]) > 0
    paths = [sigmoid_path(column.copy(), y > 0, kernlab_totals) for column in decisions.T]
    doubted = np.array([any(step.is_left_to_rounding() for step in path) for path in paths])
    assert stalls.any() and doubted[stalls].all() and doubted.mean() < 0.5
