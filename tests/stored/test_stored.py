"""What earlier releases stored still opens, and still gives R's answers."""

import functools
import io
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import joblib
import pandas as pd
import pytest

import parity
import rcompat as rc
from parity._bench._store import write_report
from rcompat.base._call import Model
from tests.parity.cases.stored import CASES, iris
from tests.parity.support import recorded_r

FORMATS = sorted(Path(__file__).parent.glob("format*"))
each_format = pytest.mark.parametrize("folder", FORMATS, ids=lambda folder: folder.name)


class PublicNamesOnly(pickle.Unpickler):
    def find_class(self, module, name):
        assert module in ("rcompat", "rcompat.estimators") and name in sys.modules[module].__all__
        return super().find_class(module, name)


def check_against_r(name, stand_in):
    """The case's own fit moves the stream; what stands in for it then answers every probe."""
    function, *rest = CASES[name].run.args

    @functools.wraps(function)
    def fit_then_swap(*args, **kwargs):
        return stand_in(function(*args, **kwargs))

    run = CASES[name].run
    comparison = run.func(fit_then_swap, *rest, **run.keywords, ask_r=recorded_r("stored", name))
    assert comparison.ok, comparison
    assert type(comparison.fit) is getattr(rc, name)


@pytest.mark.parametrize("name", CASES)
def test_a_stored_model_answers_as_r_did(name):
    """A class has a sample in each format from the one that brought it."""
    paths = [folder / f"{name}.pickle" for folder in FORMATS]
    first = next((at for at, path in enumerate(paths) if path.exists()), 0)
    for path in paths[first:]:
        check_against_r(name, lambda _, path=path: pickle.loads(path.read_bytes()))


@pytest.mark.parametrize("name", CASES)
def test_a_new_pickle_is_plain_data_under_public_names(name):
    check_against_r(name, lambda fit: PublicNamesOnly(io.BytesIO(pickle.dumps(fit))).load())


def test_every_model_class_has_a_sample():
    public = (getattr(rc, name) for name in rc.__all__)
    within_train = "AvNNet"
    models = {x.__name__ for x in public if isinstance(x, type) and issubclass(x, Model)}
    assert {name for name in models if not name.endswith("Summary")} <= {*CASES, within_train}


@each_format
def test_a_stored_estimator(folder):
    estimator = pickle.loads((folder / "estimator.pickle").read_bytes())
    forest = pickle.loads((folder / "RandomForest.pickle").read_bytes())
    expected = forest.predict(iris, type="prob").to_numpy()
    assert (estimator.predict_proba(iris.iloc[:, :4]) == expected).all()


def test_joblib_files_predict_in_another_process(tmp_path):
    fits = [case.check(recorded_r("stored", name)).fit for name, case in CASES.items()]
    calls = [case.run.args[1] for case in CASES.values()]
    tables = [next((x for x in call if isinstance(x, pd.DataFrame)), None) for call in calls]
    pairs = [(fit, table) for fit, table in zip(fits, tables) if hasattr(fit, "predict")]
    joblib.dump(pairs, tmp_path / "models")
    code = (
        "import joblib, pickle, rcompat; rcompat.set_blas('reference'); rcompat.set_seed(1)\n"
        "joblib.dump([fit.predict(x) for fit, x in joblib.load('models')], 'predictions')"
    )
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)
    with rc.seeded(1):
        for (fit, table), theirs in zip(pairs, joblib.load(tmp_path / "predictions"), strict=True):
            ours = fit.predict(table)
            sides = (pd.DataFrame(getattr(side, "posterior", side)) for side in (ours, theirs))
            pd.testing.assert_frame_equal(*sides, check_exact=True)


def test_a_newer_format_asks_for_an_upgrade():
    state = rc.lda("Species ~ .", iris).__getstate__() | {"format": 99}
    with pytest.raises(rc.ReadError, match="upgrade rcompat"):
        object.__new__(rc.LDAModel).__setstate__(state)


@each_format
def test_a_stored_run(folder, tmp_path):
    # Wine 8 lacks the call by which Windows copies a file's metadata.
    shutil.copytree(folder / "run", tmp_path, dirs_exist_ok=True, copy_function=shutil.copyfile)
    result = parity.read_run(tmp_path)
    assert result.ok and len(result.predictions) == 2 * 2 * (50 + 32)
    pd.testing.assert_frame_equal(
        result.summary, pd.read_csv(tmp_path / "summary.csv"), check_dtype=False
    )
    write_report(tmp_path, result)
    assert "SAME" in (tmp_path / "report.html").read_text()
