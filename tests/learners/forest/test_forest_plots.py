"""Each plot draws the numbers of its function, on the axes that it is given."""

import matplotlib.pyplot as plt
import numpy as np
import pytest

import rcompat as rc

iris = rc.datasets.load("iris")


@pytest.fixture(scope="module")
def fit():
    with rc.seeded(1):
        return rc.randomForest("Species ~ .", iris, ntree=30, importance=True, proximity=True)


@pytest.fixture
def ax():
    figure, axes = plt.subplots()
    yield axes
    plt.close(figure)


def test_errors(fit, ax):
    assert rc.plot(fit, ax=ax) is ax
    np.testing.assert_array_equal([line.get_ydata() for line in ax.lines], fit.err_rate.T)


def test_importance(fit, ax):
    assert rc.varImpPlot(fit, n_var=3, ax=ax) is ax
    for panel, (name, values) in zip(
        ax.child_axes, rc.importance(fit).iloc[:, -2:].items(), strict=True
    ):
        top = values.sort_values().tail(3)
        assert panel.get_xlabel() == name
        assert list(panel.lines[0].get_xdata()) == list(top)
        assert [text.get_text() for text in panel.get_yticklabels()] == list(top.index)


def test_margins(fit, ax):
    margins = rc.margin(fit)
    assert rc.plot(margins, ax=ax) is ax
    assert list(ax.collections[2].get_offsets()[:, 1]) == sorted(margins["virginica"])


def test_dependence(fit, ax):
    assert rc.partialPlot(fit, iris, "Petal.Width", ax=ax) is ax
    rc.partialPlot(fit, iris, 4, "virginica", add=True, ax=ax)
    numbers = rc.partialPlot(fit, iris, "Petal.Width", "virginica", plot=False)
    np.testing.assert_array_equal(ax.lines[1].get_data(), [numbers.x, numbers.y])


def test_dependence_on_a_factor(ax):
    regression = rc.randomForest("Sepal.Length ~ .", iris, ntree=5)
    rc.partialPlot(regression, iris, "Species", ax=ax)
    numbers = rc.partialPlot(regression, iris, "Species", plot=False)
    assert [bar.get_height() for bar in ax.patches] == list(numbers.y)


def test_scaling(fit, ax):
    assert rc.MDSplot(fit, iris["Species"], ax=ax) is ax
    points = rc.MDSplot(fit, iris["Species"], plot=False).points
    np.testing.assert_array_equal(ax.collections[0].get_offsets(), points[:50])


def test_tuning(ax):
    with rc.seeded(1):
        tried = rc.tuneRF(iris.iloc[:, :4], iris["Species"], ax=ax)
    np.testing.assert_array_equal(ax.lines[0].get_xydata(), tried)


def test_an_unsupervised_forest_has_no_error_plot():
    with pytest.raises(rc.ArgumentError, match="no errors"):
        rc.plot(rc.randomForest(iris, ntree=2))


PLOTS = {
    "errors": rc.plot,
    "importance": lambda fit, **given: rc.varImpPlot(fit, type=2, **given),
    "margins": lambda fit, **given: rc.plot(rc.margin(fit), **given),
    "dependence": lambda fit, **given: rc.partialPlot(fit, iris, 1, n_pt=3, **given),
    "scaling": lambda fit, **given: rc.MDSplot(fit, iris["Species"], **given),
}


@pytest.mark.parametrize("draw", PLOTS.values(), ids=PLOTS)
def test_rs_graphical_arguments(draw, fit, ax):
    draw(fit, ax=ax, ylim=(0.1, 2), log="y", main="a $ title $", pch=17, col=2, lwd=2, cex=0.7)
    ax.figure.canvas.draw()
    assert (ax.get_ylim(), ax.get_yscale()) == ((0.1, 2), "log")
    for bad in ({"pch": -1}, {"col": "no colour"}, {"ylim": 3}, {"log": "z"}):
        with pytest.raises(rc.ArgumentError, match=next(iter(bad))):
            draw(fit, ax=ax, **bad)


def test_scaling_takes_rs_palette_and_a_symbol_for_each_row(fit, ax):
    rc.MDSplot(fit, iris["Species"], palette=[1, 1, 1], pch=iris["Species"], ax=ax)
    assert [len(group.get_offsets()) for group in ax.collections] == [50] * 3
    assert len({group.get_paths()[0].vertices.tobytes() for group in ax.collections}) == 3
    assert all(group.get_edgecolor().tolist() == [[0, 0, 0, 1]] for group in ax.collections)
