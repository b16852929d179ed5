"""Drawn frames, families and arguments against live R."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rcompat
from parity._compare._probes import Probe
from parity._compare._request import r_probes
from parity._compare._tolerances import NUMERICAL
from parity._counterparts.glm import tolerance_for
from tests.parity.recordings import as_stored
from tests.parity.strategies import formulas, frames, seeds
from tests.parity.support import Case, ask_live_r, assert_agrees

pytestmark = pytest.mark.live

SHUFFLES = 10
OUTCOME = """
relative <- function(x) {
  size <- max(abs(x), na.rm = TRUE)
  c(x / size, log(size))
}
c(fit$iter, fit$boundary, relative(coef(fit)), relative(sort(fit$weights)))
"""
FAMILIES = [
    *[("binary", rcompat.binomial())] * 4,
    *[("binary", rcompat.binomial(link)) for link in ("probit", "cloglog", "cauchit", "log")],
    ("classes", rcompat.binomial()),
    ("binary", rcompat.quasibinomial()),
    *[("numeric", rcompat.gaussian())] * 2,
    *[("positive", rcompat.gaussian(link)) for link in ("log", "inverse")],
    *[("positive", rcompat.Gamma(link)) for link in ("inverse", "log", "identity")],
    *[("positive", rcompat.inverse_gaussian(link)) for link in ("1/mu^2", "log")],
    *[("count", rcompat.poisson(link)) for link in ("log", "log", "sqrt", "identity")],
    ("count", rcompat.quasipoisson()),
    ("count", rcompat.quasi("log", "mu")),
    ("positive", rcompat.quasi(rcompat.power(0.5), "mu^2")),
]


@st.composite
def calls(draw):
    rng = np.random.default_rng(draw(seeds))
    response, family = FAMILIES[rng.integers(len(FAMILIES))]
    data = draw(frames(response))
    formula = draw(formulas(data)) + rng.choice(["", " - 1"], p=[0.85, 0.15])
    data["w"] = rng.choice(4, len(data), p=[0.1, 0.5, 0.3, 0.1]).astype(float)
    data["o"] = rng.uniform(0, 0.2, len(data))
    options = {
        "weights": "w",
        "offset": "o",
        "subset": "o > 0.04",
        "na_action": "na.exclude",
        "singular_ok": False,
        "control": {"epsilon": rng.choice([1e-4, 1e-8]), "maxit": int(rng.choice([1, 3, 50]))},
    }
    chosen = {name: value for name, value in options.items() if rng.random() < 0.2}
    predictors = " + ".join(name for name in data if name.startswith("x"))
    return {"formula": formula.replace(".", predictors), "family": family, "data": data, **chosen}


def r_disagrees_with_itself(call):
    """Whether R's own iterations, coefficients, weights or failure depend on the rows' order.

    A change of a tenth of the fit's tolerance counts.

    Such a fit is decided by rounding error: it wanders without an optimum, or meets a limit of the
    family exactly. No other order of summation can be expected to follow it.
    """
    outcome = Probe("outcome", OUTCOME, lambda *_: None)

    def r_outcome(order):
        steps = []

        def ask(packages, request):
            asked = request | {"probes": r_probes([outcome])}
            steps.extend(ask_live_r(packages, asked))
            return steps

        Case(rcompat.glm, **call | {"data": call["data"].iloc[order]}).run(ask_r=ask)
        last = as_stored(steps[-1])
        return np.zeros(1) if last["error"] else last["value"]["values"]

    n, rng = len(call["data"]), np.random.default_rng(0)
    given_order = r_outcome(np.arange(n))
    fit = Case(rcompat.glm, **call).run(ask_r=ask_live_r).fit
    allowed = (NUMERICAL if fit is None else tolerance_for(fit)).limit / 10
    return any(
        not np.allclose(r_outcome(rng.permutation(n)), given_order, 0, allowed, equal_nan=True)
        for _ in range(SHUFFLES)
    )


@given(calls())
def test_glm_agrees(call):
    assert_agrees(rcompat.glm, **call, excused=lambda _: r_disagrees_with_itself(call))
