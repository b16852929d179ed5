"""What `train` promises beside agreement with caret, which tests/parity shows."""

import contextlib
import pickle
import signal
import threading
import warnings

import joblib
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

import rcompat as rc
from rcompat.resampling.caret_train import _workers

iris, cars = rc.datasets.load("iris"), rc.datasets.load("mtcars")
x, y = iris.iloc[:, :4], iris.Species
folds = rc.trainControl("cv", 3)


def trained(*args, trControl=folds, **arguments):
    rc.set_seed(1)
    return rc.train(*args, trControl=trControl, **arguments)


def everything_about_a_noisy_run(capsys):
    control = rc.trainControl("boot", 3, savePredictions=True, verboseIter=True, sampling="up")
    grid = rc.expand_grid(size=[1, 300, 2], decay=0.1)
    with warnings.catch_warnings(record=True, action="always") as warned:
        fit = trained(x, y, "nnet", "scale", trControl=control, tuneGrid=grid, maxit=10)
    messages = [str(each.message) for each in warned if each.category is rc.RCompatWarning]
    assert len([text for text in messages if "model fit failed" in text]) == 3
    printed = capsys.readouterr().out
    assert "decay=0.1 (too many" in printed
    tables = [table.to_csv() for table in (fit.results, fit.pred, fit.resample)]
    return tables, messages, printed, rc.get_random_seed().tolist()


def workers_of(backend):
    if backend != "dask":
        return contextlib.nullcontext()
    from distributed import Client

    return Client(processes=False, threads_per_worker=2, n_workers=1, dashboard_address=None)


@pytest.mark.parametrize("backend", ["threading", "loky", "dask"])
def test_results_text_and_warnings_do_not_depend_on_the_workers(backend, capsys):
    with joblib.parallel_config(n_jobs=1):
        alone = everything_about_a_noisy_run(capsys)
    with workers_of(backend), joblib.parallel_config(backend, n_jobs=2):
        assert everything_about_a_noisy_run(capsys) == alone


def test_fits_leave_the_calling_thread_only_if_allowed():
    def threads_used(**settings):
        seen = set()

        def summary(data, lev, model):
            seen.add(threading.current_thread())
            return rc.defaultSummary(data)

        control = rc.trainControl("cv", 3, summaryFunction=summary, **settings)
        with joblib.parallel_config("threading", n_jobs=2):
            trained(x, y, "lda", trControl=control)
        return seen - {threading.current_thread()}

    assert threads_used() and not threads_used(allowParallel=False)


def test_ctrl_c_stops_the_fits_that_wait():
    calls, stopped = [], threading.Event()

    def summary(data, lev, model):
        calls.append(model)
        if len(calls) == 3:
            signal.raise_signal(signal.SIGINT)
        if len(calls) >= 3:
            stopped.wait(20)
        return rc.defaultSummary(data)

    control = rc.trainControl("boot", 50, summaryFunction=summary)
    with joblib.parallel_config("threading", n_jobs=2), pytest.raises(KeyboardInterrupt):
        trained(x, y, "knn", trControl=control, tuneLength=10)
    stopped.set()
    for thread in threading.enumerate():
        if type(thread).__module__ == "multiprocessing.dummy":
            thread.join(20)
    assert len(calls) <= 5


@pytest.mark.parametrize("workers", [1, 2])
def test_a_long_run_shows_its_progress(workers, monkeypatch, capsys):
    trained(x, y, "knn")
    assert capsys.readouterr() == ("", "")
    monkeypatch.setattr(_workers, "_LOG_SECONDS", 0)
    with joblib.parallel_config("threading", n_jobs=workers):
        trained(x, y, "knn")
    printed = capsys.readouterr()
    assert "train knn: 5 of 9 fits" in printed.err and not printed.out


def test_new_columns_go_by_name_and_rows_keep_their_labels():
    fit = trained(x, y, "lda", ["center", "scale"])
    new = iris.iloc[[140, 3, 77], ::-1].set_axis(["c", "a", "a"])
    predicted = fit.predict(new)
    assert list(predicted.items()) == [("c", "virginica"), ("a", "setosa"), ("a", "versicolor")]
    assert fit.predict(new.iloc[:0], type="prob").shape == (0, 3)
    with pytest.raises(rc.DataError, match=r"Petal\.Width"):
        fit.predict(new.drop(columns="Petal.Width"))


def test_incomplete_new_rows_are_dropped_or_passed():
    fit = trained("mpg ~ wt", cars, "svmLinear2")
    new = cars.head(3).assign(wt=[2, np.nan, 3])
    assert list(fit.predict(new).index) == list(new.index[[0, 2]])
    assert fit.predict(new, na_action="na.pass").isna().tolist() == [False, True, False]


def test_a_tree_takes_names_that_need_backticks():
    odd = iris.rename(columns={"Petal.Length": "petal length"})
    plain, fit = (trained("Species ~ .", data, "rpart") for data in (iris, odd))
    pd.testing.assert_frame_equal(fit.results, plain.results)


def test_a_network_on_factors_has_importances():
    fit = trained(iris.iloc[:, 1:], iris.iloc[:, 0], "nnet", trace=False, linout=True, tuneLength=1)
    assert list(rc.varImp(fit).importance.index[-2:]) == ["Speciesversicolor", "Speciesvirginica"]


def test_ignored_weights_warn():
    with pytest.warns(rc.RDefectWarning, match="without the weights"):
        trained(x, y, "lda", weights=np.arange(150.0))


def test_a_quorum_that_no_resample_gets_warns():
    with pytest.warns(rc.RDefectWarning, match="only the final model gets 'l'"):
        assert trained(x, y, "knn", l=5).finalModel.theDots == {"l": 5}


@pytest.mark.filterwarnings("ignore:group")
def test_a_class_without_training_rows_shifts_no_label():
    control = rc.trainControl(index=[range(52, 151, 2)], classProbs=True, savePredictions=True)
    with pytest.warns(rc.RCompatWarning, match="R's nnet then mislabels"):
        fit = trained(x, y, "nnet", trControl=control, tuneGrid={"size": 2, "decay": 0.1}, trace=0)
    assert not fit.pred.setosa.any() and (fit.pred.pred == fit.pred.obs)[50:].mean() > 0.9


@pytest.mark.filterwarnings("ignore::rcompat.RCompatWarning")
def test_what_caret_cannot_fit():
    assert trained(x, y.cat.as_ordered(), "lvq", tuneLength=1).results.Accuracy.item() > 0.8
    gaps = x.mask((x.index == 7)[:, None] & (x.columns == "Sepal.Width"))
    fit = trained(gaps, y, "avNNet", tuneGrid={"size": 2, "decay": 0.1, "bag": False}, trace=0)
    assert fit.results.Accuracy.item() > 0.8


def test_update_trains_again():
    assert rc.update(trained(x, y, "knn"), tuneLength=2).results.k.tolist() == [5, 7]


def test_a_stalled_probability_model_warns(monkeypatch):
    control = rc.trainControl("cv", 2, classProbs=True)
    with warnings.catch_warnings(action="error"):
        trained(x, y, "svmLinear", trControl=control)
    monkeypatch.setattr("rcompat.learners.svm._calibration._FRACTIONS", ())
    with pytest.warns(rc.RCompatWarning, match="line search fails"):
        trained(x, y, "svmLinear", trControl=control)


def test_a_pickle_keeps_all_but_the_users_functions():
    control = rc.trainControl("cv", 3, summaryFunction=lambda data, *_: {"Accuracy": len(data)})
    fit = trained("Species ~ .", iris, "rf", "pca", trControl=control, ntree=5)
    opened = pickle.loads(pickle.dumps(fit))
    assert str(opened) == str(fit)
    assert opened.predict(iris, type="prob").equals(fit.predict(iris, type="prob"))
    with pytest.raises(rc.ArgumentError, match="does not keep your 'summaryFunction'"):
        trained(x, y, trControl=opened.control)


def test_save_rds_says_how_to_save_the_parts(tmp_path):
    fit, path = trained("Species ~ .", iris, "rpart", "scale"), tmp_path / "fit.rds"
    with pytest.raises(rc.ArgumentError, match=r"fit.finalModel.*predict\(preProcess, x\)"):
        rc.saveRDS(fit, path)
    assert not path.exists()
    parts = {"finalModel": fit.finalModel, "preProcess": fit.preProcess, "results": fit.results}
    rc.saveRDS(parts, path)
    parts = rc.readRDS(path)
    predicted = parts.finalModel.predict(parts.preProcess.predict(x), type="class")
    assert list(predicted) == list(fit.predict(iris))


def test_plots_show_the_results():
    fit = trained(x, y, "nnet", trace=False, maxit=5, tuneLength=2)
    lines = rc.plot(fit).get_lines()
    assert sorted(v for line in lines for v in line.get_ydata()) == sorted(fit.results.Accuracy)
    assert fit.plot("level").get_images()[0].get_array().max() == fit.results.Accuracy.max()
    importance = rc.varImp(fit)
    leader = importance.importance.max(axis=1).idxmax()
    assert importance.plot(top=2).get_yticklabels()[-1].get_text() == leader
    both = rc.resamples({"nnet": fit, "lda": trained(x, y, "lda")})
    for draw in (rc.bwplot, rc.dotplot):
        assert [ax.get_xlabel() for ax in draw(both).figure.axes] == ["Accuracy", "Kappa"]
    plt.close("all")


def test_expand_grid_varies_its_first_column_fastest():
    grid = rc.expand_grid({"n.trees": range(1, 3)}, kind=["b", "a"], rate=0.1)
    assert grid.to_numpy().tolist() == [[1, "b", 0.1], [2, "b", 0.1], [1, "a", 0.1], [2, "a", 0.1]]
    assert list(grid.kind.cat.categories) == ["b", "a"]


@pytest.mark.parametrize(
    ("arguments", "error", "text"),
    [
        ({"method": "xgbTree"}, rc.ArgumentError, "rf, rpart, .* lvq; but not 'xgbTree'"),
        ({"preProc": "scale"}, TypeError, "did you mean 'preProcess'"),
        ({"mtry": 2}, rc.ArgumentError, "use 'tuneGrid'"),
        ({"method": "lda", "CV": True}, TypeError, "no argument 'CV'"),
        (
            {"method": "gbm", "weights": y.index, "trControl": {"number": 2, "sampling": "up"}},
            rc.FitError,
            "'w' must have length",
        ),
        ({"method": "lm"}, rc.DataError, "not for classification"),
        ({"method": "glm"}, rc.FitError, "can only use 2-class outcomes"),
        ({"x": x.to_numpy()}, rc.DataError, "needs column names"),
        ({"y": y.head(9)}, rc.DataError, "150 rows, but 'y' has 9"),
        ({"y": y.where(y.index > 0)}, rc.DataError, "response has missing values"),
        ({"y": y == "setosa"}, rc.DataError, "is logical"),
        ({"metric": "ROC"}, rc.ArgumentError, "classProbs=True"),
        ({"tuneGrid": {"mtry": [1, np.nan]}}, rc.ArgumentError, "no NA"),
        ({"trControl": {"index": [[0, 1]]}}, rc.ArgumentError, "count from 1"),
        ({"trControl": {"index": [[1, 151]]}}, rc.ArgumentError, "row 151"),
        ({"trControl": {"seeds": [[1], [2]]}}, rc.ArgumentError, "list of 26"),
        ({"trControl": {"method": "adaptive_cv"}}, NotImplementedError, "not built"),
    ],
)
@pytest.mark.filterwarnings("ignore::rcompat.RCompatWarning")
def test_bad_input_is_refused(arguments, error, text):
    with pytest.raises(error, match=text):
        rc.train(**{"x": x, "y": y, "trControl": folds} | arguments)
