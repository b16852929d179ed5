import pickle

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

from rcompat import ArgumentError, DataError, RCompatWarning, datasets, lda, plot, predict, qda

IRIS = datasets.load("iris")
X, SPECIES = IRIS.iloc[:, :4], IRIS.Species


@pytest.mark.parametrize(
    "x, grouping, message",
    [
        (X[:0], SPECIES[:0], "no rows"),
        (X.iloc[:, :0], SPECIES, "no variables"),
        (X[:1], SPECIES[:1].astype(str), "constant within groups"),
        (X[:50], SPECIES[:50].astype(str), "at least two groups"),
        (X, SPECIES[:-1], "150 rows, but 'grouping' has 149"),
        (X, SPECIES.mask(SPECIES.index == 3), "'grouping' has missing"),
        (X.assign(far=np.inf), SPECIES, "column 'far' of 'x' has infinite"),
        (X.assign(flat=2), SPECIES, r"variable 5 \(flat\) appears to be constant"),
        (X * 1e200, SPECIES, "overflow"),
        (X["Petal.Width"], SPECIES, "not a matrix"),
    ],
)
def test_bad_data_is_named(x, grouping, message):
    with pytest.raises(DataError, match=message):
        lda(x, grouping)


@pytest.mark.parametrize(
    "arguments",
    [{"prior": [0.5, 0.5]}, {"prior": [1.5, -0.5, 0]}, {"tol": -1}, {"method": "m"}, {"CV": "yes"}],
)
def test_bad_arguments_are_named(arguments):
    with pytest.raises(ArgumentError, match=next(iter(arguments))):
        lda(X, SPECIES, **arguments)


def test_what_is_not_built_says_so():
    with pytest.raises(NotImplementedError, match="mve"):
        lda(X, SPECIES, method="mve")
    with pytest.raises(NotImplementedError, match="panel"):
        plot(lda(X, SPECIES), panel=print)


def test_new_data_must_have_the_training_width():
    with pytest.raises(DataError, match="wrong number of variables"):
        predict(lda(X, SPECIES), X.iloc[:, :3])


@pytest.mark.parametrize("learner", [lda, qda])
def test_a_prior_goes_by_label(learner):
    births = datasets.load("birthwt")
    births["race"] = pd.Categorical.from_codes(births.race - 1, ["white", "black", "other"])
    shares = births.race.value_counts(normalize=True)  # in the order of their size
    plain = learner("race ~ age + lwt", births)
    expected = predict(plain).posterior
    for prior in (shares, shares.to_dict(), shares.to_frame()):
        fit = learner("race ~ age + lwt", births, prior=prior)
        pd.testing.assert_frame_equal(predict(fit).posterior, expected)
        pd.testing.assert_frame_equal(predict(plain, prior=prior).posterior, expected)
    with pytest.raises(ArgumentError, match="names of 'prior'"):
        learner("race ~ age + lwt", births, prior=shares.rename({"other": "asian"}))


def test_x_and_grouping_can_omit_incomplete_rows():
    gappy = X.mask(X == 5.1)
    complete = gappy.notna().all(axis=1)
    fit = lda(gappy, SPECIES, na_action="na.omit")
    pd.testing.assert_frame_equal(fit.scaling, lda(X[complete], SPECIES[complete]).scaling)
    assert predict(fit).class_.index.equals(X.index[complete])


def test_t_ignores_a_collinear_variable(capsys):
    with pytest.warns(RCompatWarning, match="collinear"):
        fit = lda(X.assign(total=X.sum(axis=1)), SPECIES, method="t")
    assert "3rd Qu." in capsys.readouterr().out
    assert np.isfinite(fit.svd).all()
    # The weights depend on the number of columns, so compare with another redundant one.
    with pytest.warns(RCompatWarning, match="collinear"):
        other = lda(X.assign(twice=2 * X["Petal.Width"]), SPECIES, method="t")
    np.testing.assert_allclose(fit.svd, other.svd, rtol=1e-10)


@pytest.mark.parametrize("learner", [lda, qda])
def test_leave_one_out_results_carry_the_index_and_pickle(learner):
    shuffled = IRIS.sample(frac=1, random_state=1).set_axis(list("abc") * 50)
    result = learner("Species ~ .", shuffled, CV=True)
    restored = pickle.loads(pickle.dumps(result))
    assert restored.class_.index.equals(shuffled.index)
    pd.testing.assert_frame_equal(restored.posterior, result.posterior, check_exact=True)
    assert str(restored).startswith("$class\n  [1] ")


@pytest.mark.parametrize("dimen", [1, 2, 3])
def test_plot_takes_rs_graphical_arguments(dimen):
    fit = lda("Type ~ .", datasets.load("Glass"))
    ax = plot(fit, dimen=dimen, col=["red", 4], xlim=(-9, 9), main="Glass", cex=0.5, type="both")
    assert ax.get_title() == "Glass"
    assert (ax.child_axes[1] if ax.child_axes else ax).get_xlim() == (-9, 9)
    with pytest.raises(ArgumentError, match="col"):
        plot(fit, dimen=dimen, col="nothing")
    plt.close("all")


@pytest.mark.parametrize("dimen, panels", [(1, 6), (2, 0), (3, 9)])
def test_plot_has_panels_by_dimension(dimen, panels):
    glass = datasets.load("Glass")
    figure, ax = plt.subplots()
    assert plot(lda("Type ~ .", glass), dimen=dimen, ax=ax) is ax
    assert len(ax.child_axes) == panels
    assert len(ax.texts) == (len(glass) if dimen == 2 else 0)
    plt.close(figure)
