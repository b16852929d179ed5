"""caret's saved trains, made by scripts/save_caret_models.R. They hold caret's own code, so they
are made afresh and not kept."""

import pickle
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import settings

import rcompat as rc
from rcompat.conversion import from_r
from rcompat.robject import read_file
from tests.parity.support import r_eval

pytestmark = [pytest.mark.live, pytest.mark.r_packages("caret")]

SCRIPT = Path(__file__).parents[2] / "scripts" / "save_caret_models.R"
NAMES = "rf avNNet svmLinear glm knn knn_slim lvq".split()
if settings().max_examples > settings.get_profile("quick").max_examples:
    NAMES += "rf_table nnet multinom svmRadial svmPoly svmLinear2 lda qda glmStepAIC".split()
    NAMES += "lm rpart rpart2 treebag gbm gbm_classes".split()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("trains")
    # A model is saved with its formula's environment, which must not reach into the harness.
    code = """own <- list2env(list(given = c(folder, name)), parent = globalenv())
    evalq(commandArgs <- function(...) given, own)
    source(script, local = own); NULL"""
    for name in (*NAMES, "other_method", "recipe"):
        r_eval(code, ["caret"], folder=str(path), name=name, script=str(SCRIPT))
    return path


@pytest.mark.parametrize("name", NAMES)
def test_a_saved_train_predicts_and_prints_as_in_r(folder, name):
    with warnings.catch_warnings(action="error"):
        fit = rc.readRDS(folder / f"{name}.rds")
    in_r = rc.readRDS(folder / f"{name}-answers.rds")
    for model in (fit, pickle.loads(pickle.dumps(fit))):
        rc.set_seed(3)
        predicted = model.predict(in_r.new.iloc[:, ::-1])
        assert predicted.index.equals(in_r.new.index)
        if model.levels:
            assert list(predicted) == list(in_r.raw)
            assert list(predicted.cat.categories) == list(in_r.raw.cat.categories)
        else:
            np.testing.assert_allclose(predicted, in_r.raw, rtol=1e-10, atol=1e-12)
        if in_r.prob is not None:
            shares = model.predict(in_r.new, type="prob")
            assert list(shares) == list(in_r.prob)
            np.testing.assert_allclose(shares, in_r.prob, rtol=1e-10, atol=1e-12)
        assert str(model).split("\n") == list(in_r.text)
        pd.testing.assert_frame_equal(
            *(x.reset_index(drop=True) for x in (model.results, in_r.results))
        )


def test_loaded_trains_serve_the_functions_around_train(folder):
    fits = {name: rc.readRDS(folder / f"{name}.rds") for name in ("rf", "knn", "avNNet")}
    values = rc.resamples(fits).values
    assert values["rf~Accuracy"].mean() == pytest.approx(rc.getTrainPerf(fits["rf"]).iat[0, 0])
    assert rc.confusionMatrix(fits["knn"], norm="none").table.to_numpy().sum() == 70
    assert rc.varImp(fits["rf"]).importance.Overall["a"] == 100


@pytest.mark.parametrize(
    ("name", "reason"), [("other_method", "'lmStepAIC'"), ("recipe", "recipe")]
)
def test_other_trains_are_refused_by_name(folder, name, reason):
    with pytest.raises(rc.ReadError, match=reason):
        rc.readRDS(folder / f"{name}.rds")


@pytest.mark.parametrize("name", ["rf", "avNNet", "glm", "knn"])
def test_a_final_model_alone_warns(folder, name):
    with pytest.warns(rc.RCompatWarning, match="'finalModel' of caret's train"):
        from_r(read_file(folder / f"{name}.rds").objects[""].get("finalModel"))
