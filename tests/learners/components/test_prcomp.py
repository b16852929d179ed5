import pickle

import numpy as np
import pandas as pd
import pytest

import rcompat as rc

cars = rc.datasets.load("mtcars")


@pytest.fixture
def fit():
    return rc.prcomp(cars, scale=True)


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda _: rc.prcomp(cars[:0]), "no rows"),
        (lambda _: rc.prcomp(cars.assign(wt="heavy")), "wt"),
        (lambda _: rc.prcomp(cars.assign(wt=np.inf)), "wt"),
        (lambda _: rc.prcomp(cars, rank=0), "rank"),
        (lambda _: rc.prcomp(cars, tol=1), "no component"),
        (lambda _: rc.prcomp(cars, center=[1, 2]), "center"),
        (lambda _: rc.prcomp(cars, na_action="na.omit"), "need a formula"),
        (lambda _: rc.prcomp(cars, retx=False).predict(), "no scores"),
        (lambda fit: fit.predict(cars.drop(columns="wt")), "wt"),
        (lambda fit: fit.predict(cars.to_numpy()), "named columns"),
        (lambda fit: rc.biplot(fit, choices=[1, 12]), "choices"),
        (lambda fit: rc.biplot(fit, choices=[1]), "choices"),
    ],
)
def test_bad_input_to_prcomp_is_refused(fit, call, message):
    with pytest.raises(rc.RCompatError, match=message):
        call(fit)


def test_an_unknown_keyword_of_prcomp():
    with pytest.raises(TypeError, match="did you mean 'center'"):
        rc.prcomp(cars, centre=False)


def test_scores_go_by_name_and_survive_a_pickle(fit):
    back = pickle.loads(pickle.dumps(fit))
    pd.testing.assert_frame_equal(back.predict(cars.iloc[:, ::-1].assign(note="text")), fit.x)
    assert str(pickle.loads(pickle.dumps(rc.summary(fit)))) == str(back.summary())


def test_the_scree_plot_shows_variances(fit):
    heights = [bar.get_height() for bar in rc.plot(fit).patches]
    np.testing.assert_array_equal(heights, fit.sdev[:10] ** 2)
    line = rc.screeplot(fit, 3, "lines").lines[0]
    np.testing.assert_array_equal(line.get_ydata(), fit.sdev[:3] ** 2)


def test_an_unscaled_biplot_shows_the_scores(fit):
    ax = rc.biplot(fit, choices=[1, 3], scale=0)
    ax.figure.canvas.draw()
    places = {text.get_text(): text.get_position() for text in ax.texts}
    assert places["Valiant"] == tuple(fit.x.loc["Valiant", ["PC1", "PC3"]])
    stretch = np.array(places["wt"]) / fit.rotation.loc["wt", ["PC1", "PC3"]].to_numpy()
    assert stretch[0] == pytest.approx(stretch[1]) and ax.get_ylabel() == "PC3"
