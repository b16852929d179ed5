"""Models that only R can make: gbm's other losses, and slimmed objects."""

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_matrix

import rcompat as rc
from tests.r_packages import REFERENCE_R, r_is_at_least
from tests.rds.both_ways import ask_r, assert_predicts_as_r, assert_prints_as_r, quiet
from tests.rds.test_written_models import fitted, tables

LOSSES = {
    "poisson": ("count", '"poisson"'),
    "laplace": ("y", '"laplace"'),
    "quantile": ("y", 'list(name = "quantile", alpha = 0.8)'),
    "tdist": ("y", 'list(name = "tdist", df = 6)'),
    "huberized": ("as.numeric(l)", '"huberized"'),
    "adaboost": ("as.numeric(l)", '"adaboost"'),
    "multinomial": ("three", '"multinomial"'),
    "coxph": ("survival::Surv(y, l)", '"coxph"'),
    "pairwise": ("count", 'list(name = "pairwise", group = "k", metric = "ndcg", max.rank = 3L)'),
}
BOOSTED = {
    loss: f"gbm({y} ~ a + b + f + o, {how}, gaps, n.trees = 9, interaction.depth = 3,"
    " n.minobsinnode = 4)"
    for loss, (y, how) in LOSSES.items()
}
SLIMMED = {
    "slim gbm": f"{{ m <- {BOOSTED['poisson']}; m$data <- NULL; m$fit <- numeric(); m }}",
    "slim ksvm": "{ m <- ksvm(three ~ a + f + o, d, prob.model = TRUE);"
    " m@ymatrix <- m@fitted <- numeric(); m }",
    "text in knn3": "caret::knn3(two ~ a + f + l, transform(d, f = as.character(f)))",
}


def variables():
    return tables() | {"new": tables()["gaps"].iloc[:30]}


@pytest.mark.live
def test_every_loss_of_gbm_comes_from_r_and_goes_back(tmp_path):
    cases = {loss: (code, variables(), None) for loss, code in BOOSTED.items()}
    results = ask_r(tmp_path, ["gbm"], cases)
    for loss, code in BOOSTED.items():
        loaded = rc.readRDS(tmp_path / f"{loss}.own.rds")
        assert loaded.distribution.name == loss
        assert_predicts_as_r(loaded, variables()["new"], results[loss])
        if results[loss].printed or r_is_at_least(REFERENCE_R):  # gbm 2.1 cannot print them all
            assert_prints_as_r(loaded, results[loss])
        if loss in ("coxph", "pairwise"):  # whose sorted rows are not written
            code = f"{{ m <- {code}; m$data <- m$ord.group <- NULL; m }}"
        cases[loss] = (code, variables(), loaded)
    found = {
        loss: it.get("refusal") or it.differences
        for loss, it in ask_r(tmp_path, ["gbm"], cases).items()
    }
    assert found == dict.fromkeys(LOSSES, "")
    with pytest.raises(NotImplementedError, match="'poisson' is not built"):
        rc.gbm_more(cases["poisson"][2])


@pytest.mark.r_packages("caret")
def test_models_that_lack_parts_predict(tmp_path):
    new = tables()["new"]
    rows = {"text in knn3": new.assign(f=new.f.astype(str))}
    cases = {x: (code, tables() | {"new": rows.get(x, new)}, None) for x, code in SLIMMED.items()}
    for case, result in ask_r(tmp_path, ["gbm", "kernlab"], cases).items():
        assert_predicts_as_r(rc.readRDS(tmp_path / f"{case}.own.rds"), rows.get(case, new), result)
    with pytest.raises(rc.ReadError, match="without its 'fit'"):
        _ = rc.readRDS(tmp_path / "slim gbm.own.rds").fit


def test_a_ksvm_of_ours_keeps_its_levels(tmp_path):
    rc.saveRDS(fitted("ksvm_numbered"), tmp_path / "fit.rds")
    row = pd.DataFrame({"a": [0.3], "o": ["high"], "f": ["east"]})
    expected = rc.predict(fitted("ksvm_numbered"), row, type="decision")
    found = rc.predict(rc.readRDS(tmp_path / "fit.rds"), row, type="decision")
    np.testing.assert_array_equal(found, expected)


def test_a_sparse_svm_is_read_back(tmp_path):
    x = csr_matrix(np.maximum(tables()["x"] - 1, 0))
    with quiet(1):
        fit = rc.svm(x, tables()["d"].three)
    rc.saveRDS(fit, tmp_path / "fit.rds")
    back = rc.readRDS(tmp_path / "fit.rds")
    assert back.sparse
    found, expected = (rc.predict(m, x, decision_values=True).decision_values for m in (back, fit))
    np.testing.assert_array_equal(found, expected)
