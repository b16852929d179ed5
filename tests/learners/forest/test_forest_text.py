"""Text predictors, which R numbers and splits like numbers, and values given by label."""

import pickle

import numpy as np
import pandas as pd
import pytest

import rcompat as rc
from tests.parity.support import r_eval

pytestmark = pytest.mark.filterwarnings("ignore:as in R, text")

births = rc.datasets.load("birthwt")
births["race"] = births["race"].map({1: "white", 2: "black", 3: "other"})
FORMULA = "bwt ~ age + lwt + race"


def grown(*args, **arguments):
    with rc.seeded(1):
        return rc.randomForest(*args, ntree=20, **arguments)


def test_text_grows_rs_forest_and_says_how_to_get_a_factor():
    with pytest.warns(rc.RDefectWarning, match=r"factor\(data\['race'\]\)"):
        assert round(grown(FORMULA, births).mse[-1], 1) == 559326.6
    assert round(grown(FORMULA, births.assign(race=rc.factor(births.race))).mse[-1], 1) == 520024.6


def test_new_rows_keep_the_numbers_of_training():
    fit, white = pickle.loads(pickle.dumps(grown(FORMULA, births))), births.race == "white"
    with pytest.warns(rc.RCompatWarning, match="coded by the labels of training"):
        pd.testing.assert_series_equal(fit.predict(births[white]), fit.predict(births)[white])
    with pytest.raises(rc.DataError, match="green"):
        fit.predict(births.assign(race="green"))


@pytest.mark.live
@pytest.mark.parametrize("call", [f"{FORMULA}, b", "b[c('age', 'lwt', 'race')], b$bwt"])
def test_a_forest_of_text_saved_by_r_predicts(call, tmp_path):
    code = (
        "b <- transform(MASS::birthwt, race = c('white', 'black', 'other')[race]); set.seed(1); "
        f"fit <- randomForest::randomForest({call}, ntree = 20); "
        "saveRDS(fit, path); predict(fit, b)"
    )
    in_r = r_eval(code, ["randomForest"], path=str(tmp_path / "forest.rds"))["values"]
    with pytest.warns(rc.RDefectWarning, match="race.* numbered by"):
        np.testing.assert_array_equal(rc.readRDS(tmp_path / "forest.rds").predict(births), in_r)


@pytest.mark.parametrize(
    "name, values",
    [("cutoff", [0.2, 0.3, 0.5]), ("classwt", [5, 1, 2]), ("sampsize", [10, 20, 60])],
)
def test_values_by_class_go_by_label(name, values):
    def votes(value):
        return grown("race ~ age + lwt", births, **{name: value}).votes

    labelled = pd.Series(values, ["black", "other", "white"])
    pd.testing.assert_frame_equal(votes(labelled[::-1]), votes(values))
    with pytest.raises(rc.ArgumentError, match=f"names of '{name}'"):
        votes(labelled.rename({"black": "green"}))
