"""lm, negbin and selected models, both ways and slimmed, against live R."""

import pickle
import re

import numpy as np
import pytest

import rcompat as rc
from rcompat.conversion import from_r
from rcompat.robject import read_file
from tests.rds.both_ways import ask_r, assert_predicts_as_r, assert_prints_as_r, quiet
from tests.rds.test_slimmed import without
from tests.rds.test_written_models import tables

pytestmark = pytest.mark.live

#: Each fit in R and in Python.
CASES = {
    "weighted": (
        "lm(y ~ poly(b, 2) + a * f, gaps, weights = k - 1, na.action = na.exclude)",
        lambda d, gaps: rc.lm("y ~ poly(b, 2) + a * f", gaps, None, "k - 1", "na.exclude"),
    ),
    "aliased": (
        "lm(y ~ a + I(0 * a) + o + l, d, offset = b / 9)",
        lambda d, gaps: rc.lm("y ~ a + I(0 * a) + o + l", d, offset="b / 9"),
    ),
    "empty": ("lm(y ~ 0 + offset(b), d)", lambda d, gaps: rc.lm("y ~ 0 + offset(b)", d)),
    "step": (
        "step(lm(y ~ a + b + f + l + k, d))",
        lambda d, gaps: rc.step(rc.lm("y ~ a + b + f + l + k", d)),
    ),
    "stepAIC": (
        "stepAIC(glm(two ~ a + b + k, binomial, d))",
        lambda d, gaps: rc.stepAIC(rc.glm("two ~ a + b + k", "binomial", d)),
    ),
    "multinom": (
        "stepAIC(multinom(three ~ a + b + k, d))",
        lambda d, gaps: rc.stepAIC(rc.multinom("three ~ a + b + k", d)),
    ),
    "negbin": (
        "glm.nb(I(count * k) ~ a + f + offset(log(b)), gaps, x = TRUE)",
        lambda d, gaps: rc.glm_nb("I(count * k) ~ a + f + offset(log(b))", gaps, x=True),
    ),
    "known_theta": (
        'glm(count ~ b, negative.binomial(1 / 3, "sqrt"), d)',
        lambda d, gaps: rc.glm("count ~ b", rc.negative_binomial(1 / 3, "sqrt"), d),
    ),
}
DISPENSABLE = {
    "weighted": "model residuals fitted.values effects weights assign df.residual qr$qr call",
    "aliased": "model residuals fitted.values effects offset",
    "negbin": "x y model residuals fitted.values effects qr$qr linear.predictors weights "
    "prior.weights family$variance family$dev.resids family$aic family$validmu family$simulate",
}
QUESTIONS = {
    "summary": lambda fit, new: fit.summary().coefficients,
    "errors": lambda fit, new: fit.predict(new, se_fit=True).se_fit,
    "anova": lambda fit, new: rc.anova(fit),
    "drop1": lambda fit, new: rc.drop1(fit),
    "AIC": lambda fit, new: rc.AIC(fit),
    "rstudent": lambda fit, new: rc.rstudent(fit),
    "fitted": lambda fit, new: rc.fitted(fit),
}


@pytest.fixture(scope="module")
def exchanged(tmp_path_factory):
    folder, data = tmp_path_factory.mktemp("linear"), tables()
    with quiet(1):
        fits = {name: fit(data["d"], data["gaps"]) for name, (_, fit) in CASES.items()}
    cases = {name: (CASES[name][0], data, fit) for name, fit in fits.items()}
    return folder, fits, ask_r(folder, ["MASS", "nnet"], cases)


@pytest.mark.parametrize("case", CASES)
def test_both_ways(case, exchanged):
    folder, fits, results = exchanged
    assert not (results[case].get("refusal") or results[case].differences)
    own, back = (rc.readRDS(folder / f"{case}{end}.rds") for end in (".own", ""))
    assert type(own) is type(back) is type(fits[case])
    assert_predicts_as_r(own, tables()["new"], results[case])
    assert_prints_as_r(own, results[case])
    if not callable(fits[case].anova):
        assert repr(own.anova) == repr(back.anova) == repr(fits[case].anova)


@pytest.mark.parametrize("case", DISPENSABLE)
def test_slimmed_model_predicts_and_else_answers_rightly_or_names_the_part(case, exchanged):
    folder, fits, _ = exchanged
    paths, new = DISPENSABLE[case].split(), tables()["new"]
    whole = read_file(folder / f"{case}.own.rds").objects[""]
    for removed in ([], paths, *([path] for path in paths)):
        saved = whole
        for path in removed:
            saved = without(saved, path)
        with quiet(1):
            fit = pickle.loads(pickle.dumps(from_r(saved)))
            assert repr(fit)
            np.testing.assert_allclose(fit.predict(new), fits[case].predict(new), atol=1e-9)
            for name, question in QUESTIONS.items():
                try:
                    found = question(fit, new)
                except rc.ReadError as error:
                    part = re.search("without its '(.*)'", str(error))
                    assert part and part[1] in removed, (removed, name)
                else:
                    expected = question(fits[case], new)
                    np.testing.assert_allclose(
                        found, expected, 1e-4, 1e-9, err_msg=f"{removed} {name}"
                    )
