"""Every learner's models go to R and come from it. R loads only the learner's own package."""

import pickle

import numpy as np
import pytest
from hypothesis import settings

import rcompat as rc
from rcompat.conversion import to_r
from rcompat.robject import serialize, unserialize
from tests.r_packages import require_r_packages
from tests.rds.both_ways import ask_r, assert_predicts_as_r, assert_prints_as_r, predictions
from tests.rds.test_bad_files import fuzzed, use_in_every_way
from tests.shared.conftest import TRIALS
from tests.shared.drawn_fits import drawn_fit
from tests.shared.trials import only

#: Two for each learner and kind of response, or up to 25 under the longer profiles.
DRAWS = range(min(25, max(2, settings().max_examples // 20)))
_drawn, _asked = {}, {}


def has_r_class(trial):
    result = trial.learner.result
    return bool(result and (result.r_classes or result.r_fields))


def fits_of(trial):
    if trial not in _drawn:
        name = f"{trial.learner.name} {trial.kind}"
        _drawn[trial] = {f"{name} {seed}": drawn_fit(trial, seed) for seed in DRAWS}
    return _drawn[trial]


@pytest.fixture
def answered(trial, tmp_path_factory):
    """Each drawn fit that R makes too, with R's result and R's file. One R serves a package."""
    package = trial.learner.package
    assert trial.learner.result.writer, "the learner's class declares no R form"
    if package == "caret":
        require_r_packages(package)
    if package not in _asked:
        trials = [it for it in TRIALS if it.learner.package == package and has_r_class(it)]
        trials = [it for it in trials if it.learner.result.writer]
        fits = {name: fit for it in trials for name, fit in fits_of(it).items()}
        cases = {name: (fit.code, fit.variables, fit.model) for name, fit in fits.items()}
        folder = tmp_path_factory.mktemp(package)
        _asked[package] = folder, ask_r(folder, [package, "splines"], cases)
    folder, results = _asked[package]
    found = [
        (fit, results[name], folder / f"{name}.own.rds")
        for name, fit in fits_of(trial).items()
        if "refusal" not in results[name]
    ]
    assert 2 * len(found) >= len(DRAWS), [results[name].get("refusal") for name in fits_of(trial)]
    return found


@pytest.mark.live
@only(has_r_class)
def test_r_s_model_predicts_and_prints_here_as_there(trial, answered):
    for fit, result, path in answered:
        print(fit.code)  # shown if it fails
        loaded = pickle.loads(pickle.dumps(rc.readRDS(path)))
        assert type(loaded) is type(fit.model)
        assert_predicts_as_r(loaded, fit.variables["new"], result)
        assert_prints_as_r(loaded, result)


@pytest.mark.live
@only(has_r_class)
def test_r_takes_our_model_for_its_own(trial, answered):
    found = [f"{fit.code}\n{it.differences}" for fit, it, _ in answered if it.differences]
    assert not found, "\n".join(found)


@only(has_r_class)
def test_what_is_written_is_read_back(trial, tmp_path):
    for fit in (drawn_fit(trial, seed) for seed in DRAWS[::2]):
        rc.saveRDS(fit.model, tmp_path / "fit.rds")
        back, new = rc.readRDS(tmp_path / "fit.rds"), fit.variables["new"]
        np.testing.assert_equal(predictions(back, new), predictions(fit.model, new), fit.code)


@pytest.mark.filterwarnings("ignore")
@only(has_r_class, lambda trial: trial.kind == trial.learner.responses[0])
def test_a_damaged_model_is_refused_or_safe_to_use(trial):
    fit = drawn_fit(trial, 0)
    for damaged in fuzzed(unserialize(serialize(to_r(fit.model)))):
        use_in_every_way(damaged, fit.variables["new"])
