"""Models that R saved answer as they did in R."""

import bz2
import gzip
import lzma
import pickle
import re
import runpy
from pathlib import Path

import pandas as pd
import pytest

import rcompat as rc
from tests.rds.support import SAVED, VERSIONS, answers_in, assert_answers_as_r, new_rows, unpacked

SCRIPTS = Path(__file__).parents[2] / "scripts"
CASES = [(version, case) for version in VERSIONS for case in answers_in(SAVED / version)]


@pytest.mark.parametrize("version, case", CASES)
def test_saved_model_answers_as_in_r_before_and_after_pickling(version, case):
    fit = rc.readRDS(SAVED / version / f"{case}.rds")
    assert_answers_as_r(fit, SAVED / version, case)
    assert_answers_as_r(pickle.loads(pickle.dumps(fit)), SAVED / version, case)


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress, bytes])
def test_every_compression(pack, tmp_path):
    (path := tmp_path / "fit").write_bytes(pack(unpacked(SAVED / "4.5" / "lda.rds")))
    assert_answers_as_r(rc.readRDS(str(path)), SAVED / "4.5", "lda")


@pytest.mark.live
def test_models_of_live_r(tmp_path):
    from tests.parity.support import r_eval

    # The script fills R's workspace, so it gets a process of its own.
    code = 'system2(file.path(R.home("bin"), "Rscript"), shQuote(c(script, folder, "live")))'
    status = r_eval(code, script=str(SCRIPTS / "save_r_models.R"), folder=str(tmp_path))
    assert status["values"][0] == 0
    (folder,) = tmp_path.iterdir()
    for case in answers_in(folder):
        assert_answers_as_r(
            pickle.loads(pickle.dumps(rc.readRDS(folder / f"{case}.rds"))), folder, case
        )


@pytest.mark.parametrize(
    "version, case", [("4.5", "glm_binomial"), ("4.5", "svm_classes"), ("4.2", "svm_classes")]
)
def test_new_rows_are_matched_by_label(version, case):
    fit, rows = rc.readRDS(SAVED / version / f"{case}.rds"), new_rows(SAVED / version, "new")
    as_text = rows.astype({"f": str})
    pd.testing.assert_series_equal(rc.predict(fit, as_text), rc.predict(fit, rows))


def test_svm_without_saved_levels_needs_all_of_them():
    fit, rows = rc.readRDS(SAVED / "4.2" / "svm_classes.rds"), new_rows(SAVED / "4.2", "new")
    with pytest.raises(rc.DataError, match="did not save the levels of f"):
        rc.predict(fit, rows.head(1).astype({"f": str}))


def test_forest_warns_when_it_must_number_text_itself():
    fit, rows = rc.readRDS(SAVED / "4.5" / "forest_classes.rds"), new_rows(SAVED / "4.5", "new")
    with pytest.warns(rc.RDefectWarning, match="did not save the levels of o"):
        rc.predict(fit, rows.astype({"o": str}))


def test_dropped_rows_keep_their_place():
    fit = rc.readRDS(SAVED / "4.5" / "glm_binomial.rds")
    assert fit.na_action.to_dict() == {1: 2, 4: 5, 8: 9}
    assert rc.fitted(fit).index.equals(pd.RangeIndex(45))


def test_data_inside_a_call_is_abbreviated():
    call = str(rc.readRDS(SAVED / "4.5" / "embedded_data.rds").call)
    assert "data = <data.frame>" in call


def test_installation_check_passes(capsys):
    with rc.seeded(1):
        runpy.run_path(str(SCRIPTS / "predict_from_saved_model.py"))
    assert "as R did" in capsys.readouterr().out


def test_saved_files_hold_no_path():
    for path in SAVED.glob("*/*"):
        assert not re.search(rb"/(home|usr|opt|tmp|work|root|Users)/", unpacked(path)), path
