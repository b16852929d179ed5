"""The drawings of partial dependence, and where the multinomial loss is not as in R."""

import pickle

import numpy as np
import pytest
from matplotlib.figure import Figure

import rcompat as rc

iris = rc.datasets.load("iris")
x, y = iris.iloc[:, :4], iris["Species"]


@pytest.fixture(scope="module")
def prices():
    formula = "Price ~ Horsepower + Weight + Length + Type + Origin"
    with rc.seeded(1):
        return rc.gbm(formula, "gaussian", rc.datasets.load("Cars93"), n_trees=20)


@pytest.fixture(scope="module")
def species():
    with rc.seeded(1):
        return rc.gbm_fit(x, y, distribution="multinomial", n_trees=5, verbose=False)


def test_a_curve_is_the_grid(prices):
    ax = Figure().subplots()
    assert rc.plot(prices, "Weight", ax=ax, ylim=(0, 50), lwd=3) is ax
    np.testing.assert_array_equal(ax.lines[0].get_xydata(), rc.plot(prices, 2, return_grid=True))
    assert ax.get_ylim() == (0, 50)


def test_a_map_is_the_grid(prices):
    ax = rc.plot(prices, [1, 2], continuous_resolution=5, contour=True, ax=Figure().subplots())
    grid = rc.plot(prices, [1, 2], continuous_resolution=5, return_grid=True)
    np.testing.assert_array_equal(ax.collections[0].get_array().ravel(), grid["y"])


@pytest.mark.parametrize(
    "i_var, panels",
    [(4, 1), ([5, 1], 2), ([4, 5], 2), ([1, 2, 5], 2), ([1, 2, 3], 4), ([1, 4, 5], 12)],
)
def test_further_variables_make_panels(prices, i_var, panels):
    ax = rc.plot(prices, i_var, continuous_resolution=6, level_plot=False, ax=Figure().subplots())
    assert len(ax.figure.axes) == panels


def test_each_class_has_a_curve(species):
    ax = rc.plot(species, 3, type="response", ax=Figure().subplots())
    np.testing.assert_allclose(sum(line.get_ydata() for line in ax.lines), 1)


@pytest.mark.parametrize("i_var", [0, 6, "Colour", [], [1, 1]])
def test_unknown_variables_are_refused(prices, i_var):
    with pytest.raises(rc.ArgumentError, match="i_var"):
        rc.plot(prices, i_var)


def test_response_is_the_score_where_r_gives_nothing(prices):
    with pytest.warns(rc.RCompatWarning, match="these are the scores"):
        grid = rc.plot(prices, type="response", return_grid=True)
    assert grid.equals(rc.plot(prices, return_grid=True))


def test_the_fit_of_classes_labels_the_rows_that_r_moves(species):
    stored = pickle.loads(pickle.dumps(species))
    assert list(stored.fit.index[:3]) == list(iris.index[[0, 50, 100]])
    np.testing.assert_array_equal(stored.fit.loc[iris.index], stored.predict(x, 5)[:, :, 0])


def test_single_rounds_of_classes_add_up(species):
    with pytest.warns(rc.RCompatWarning, match="that round alone"):
        rounds = species.predict(x, [1, 2, 3], single_tree=True)
    np.testing.assert_array_equal(rounds.cumsum(axis=2), species.predict(x, [1, 2, 3]))


def test_classes_cannot_be_extended(species):
    with pytest.raises(rc.ArgumentError, match="cannot be extended"):
        rc.gbm_more(species)


def test_columns_in_another_order_warn(species):
    with pytest.warns(rc.RDefectWarning, match="taken by position"):
        species.predict(x.iloc[:, ::-1], 5)


def test_classes_need_no_second_predictor():
    def fitted(columns):
        with rc.seeded(1):
            return rc.gbm_fit(columns, y, distribution="multinomial", n_trees=3, verbose=False).fit

    assert fitted(x.iloc[:, [2]]).equals(fitted(x.iloc[:, [2]].assign(again=x.iloc[:, 2])))
