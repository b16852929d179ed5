"""Labels, column names and graphical arguments, as they reach the machines and the maps."""

import pickle
import warnings

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import polars as pl
import pytest
from matplotlib.colors import to_rgba

import rcompat as rc

iris = rc.datasets.load("iris")
x, species = iris.iloc[:, :4], iris["Species"]
WEIGHTS = {"virginica": 0.3, "setosa": 2.0, "versicolor": 7.0}
MATRIX_FITS = {
    "svm": lambda: rc.svm(x, species),
    "ksvm": lambda: rc.ksvm(x, species),
    "nnet": lambda: rc.nnet(x, rc.class_ind(species), size=1, maxit=2, trace=False),
    "knn3": lambda: rc.knn3(x, species),
    "knnreg": lambda: rc.knnreg(x, x.iloc[:, 0]),
}
PLOTS = {
    "svm": lambda **given: rc.svm("Species ~ Petal.Width + Petal.Length", iris).plot(iris, **given),
    "grid": lambda **given: rc.somgrid(2, 2).plot(**given),
    "map": lambda **given: rc.batchSOM(x, rc.somgrid(2, 2), [1]).plot(**given),
}


@pytest.fixture(autouse=True)
def closed_figures():
    yield
    plt.close("all")


@pytest.mark.parametrize("learner", MATRIX_FITS)
def test_moved_columns_warn(learner):
    fit = pickle.loads(pickle.dumps(MATRIX_FITS[learner]()))
    with pytest.warns(rc.RDefectWarning, match="paired by position"):
        fit.predict(x.iloc[:, ::-1])
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        fit.predict(x)
        fit.predict(x.to_numpy())


@pytest.mark.parametrize(
    "weights",
    [
        pd.Series(WEIGHTS).sort_values(),
        pd.DataFrame([WEIGHTS]),
        pl.DataFrame({"Species": list(WEIGHTS), "weight": list(WEIGHTS.values())}),
    ],
)
def test_class_weights_go_by_label(weights):
    expected = rc.svm(x, species, class_weights=WEIGHTS).coefs
    np.testing.assert_array_equal(rc.svm(x, species, class_weights=weights).coefs, expected)


def test_a_level_named_twice_is_refused():
    with pytest.raises(rc.ArgumentError, match="twice"):
        rc.svm(x, species, class_weights=pd.Series([1, 2], ["setosa", "setosa"]))


@pytest.mark.parametrize("learner", [rc.svm, rc.ksvm])
def test_a_text_response_is_a_factor(learner):
    with rc.seeded(1):
        expected = learner(x, species).predict(x)
    with rc.seeded(1):
        assert list(learner(x, species.astype(str)).predict(x)) == list(expected)


def test_weighted_probabilities_keep_their_classes():
    pair = species[50:].cat.set_categories(["virginica", "versicolor"])
    weights = {"virginica": 1, "versicolor": 2}
    with rc.seeded(1), pytest.warns(rc.RCompatWarning, match="exchanges two classes"):
        fit = rc.ksvm(x[50:], pair, class_weights=weights, prob_model=True)
    assert (fit.predict(x[50:], "probabilities").idxmax(axis=1) == pair).mean() > 0.9


def test_probabilities_of_four_classes_warn():
    fit = rc.ksvm(x, np.resize(list("abcd"), 150), prob_model=True)
    with pytest.warns(rc.RDefectWarning, match="mixes up the pairs"):
        fit.predict(x, "probabilities")


@pytest.mark.parametrize("plot", PLOTS)
def test_plots_take_graphical_arguments(plot):
    ax = PLOTS[plot](main="a $ b $", xlim=(0, 9), col=["red", 2], cex=2, pch=17, mar=(1, 1, 1, 1))
    ax.figure.canvas.draw()
    assert (ax.get_title(), ax.get_xlim()) == (r"a \$ b \$", (0, 9))
    drawn = ax.collections[0]
    assert to_rgba("red") in map(tuple, [*drawn.get_facecolor(), *drawn.get_edgecolor()])


@pytest.mark.parametrize("plot", PLOTS)
@pytest.mark.parametrize("given", [{"col": "no such"}, {"ylim": 3}, {"ax": 1}])
def test_bad_graphical_arguments_are_named(plot, given):
    with pytest.raises(rc.ArgumentError, match=next(iter(given))):
        PLOTS[plot](**given)
