import pickle
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import rcompat
from rcompat import (
    ArgumentError,
    DataError,
    FitError,
    RCompatWarning,
    RDefectWarning,
    coef,
    datasets,
    fitted,
    plot,
    predict,
    residuals,
    seeded,
    summary,
    svm,
)
from rcompat.base._table import as_table

iris = datasets.load("iris")
cars = datasets.load("mtcars")
crabs = datasets.load("crabs")
air = datasets.load("airquality")
measures, species = iris.iloc[:, :4], iris["Species"]
TYPES = [
    "C-classification",
    "nu-classification",
    "one-classification",
    "eps-regression",
    "nu-regression",
]


def scattered(kind, rows=150):
    """Mostly zeros, with an empty row and an empty column, and a response for this type."""
    rng = np.random.default_rng(1)
    x = rng.normal(size=(rows, 12)) * (rng.random((rows, 12)) < 0.3)
    x[3], x[:, 5] = 0, 0
    signal = x[:, 0] + x[:, 1] + rng.normal(size=rows)
    return x, signal if "regression" in kind else pd.qcut(signal, 3, labels=list("abc"))


@pytest.mark.parametrize("kind", TYPES)
@pytest.mark.parametrize("kernel", ["radial", "polynomial"])
def test_sparse_input_gives_the_bits_of_dense_input(kind, kernel):
    x, y = scattered(kind)
    options = {"type": kind, "kernel": kernel, "cost": 100, "coef0": 1, "cross": 2}
    with seeded(1):
        dense = svm(x, y, scale=False, **options)
    with seeded(1):
        thin = svm(sparse.coo_array(x), y, **options)
    assert thin.sparse and sparse.issparse(thin.SV)
    np.testing.assert_array_equal(thin.coefs, dense.coefs)
    assert (thin.tot_accuracy, thin.tot_MSE) == (dense.tot_accuracy, dense.tot_MSE)
    for fit, new in [(thin, x), (thin, sparse.csc_matrix(x)), (dense, sparse.csr_array(x))]:
        found = fit.predict(new, decision_values=True).decision_values
        np.testing.assert_array_equal(found, dense.decision_values)


def test_a_scaled_model_takes_sparse_rows():
    fit = svm(measures.to_numpy(), species)
    assert fit.predict(sparse.csr_array(measures.to_numpy())).equals(fit.fitted)


def peak_bytes(action):
    action()  # compiles
    tracemalloc.start()
    try:
        action()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_sparse_input_is_never_made_dense():
    x, y = scattered("classes")
    wide = sparse.hstack([sparse.csr_array(x), sparse.csr_array((150, 200_000))])
    assert peak_bytes(lambda: svm(wide, y, gamma=0.1).predict(wide)) < 150 * 200_000 * 8 / 50


def test_the_cache_stays_within_cachesize():
    x, y = scattered("regression", 1500)
    assert peak_bytes(lambda: svm(x, y, scale=False, cachesize=1)) < 3 * 2**20
    assert peak_bytes(lambda: svm(x, y, scale=False, cachesize=10)) > 10 * 2**20


@pytest.mark.parametrize("kind", TYPES)
def test_cachesize_does_not_change_the_result(kind):
    x, y = scattered(kind, 400)
    options = {"type": kind, "cost": 50, "nu": 0.2, "gamma": 0.3, "tolerance": 1e-6, "scale": False}
    roomy = svm(x, y, **options)
    for megabytes in (0, 0.05):
        np.testing.assert_array_equal(svm(x, y, cachesize=megabytes, **options).coefs, roomy.coefs)


@pytest.mark.parametrize(
    "arguments, message",
    [
        ({"cost": 0}, "cost"),
        ({"gamma": -1}, "gamma"),
        ({"gamma": [1, 2]}, "gamma"),
        ({"degree": -1}, "degree"),
        ({"tolerance": 0}, "tolerance"),
        ({"type": "nu"}, "type"),
        ({"type": "nu-c", "nu": 1.5}, "nu"),
        ({"kernel": "rbf"}, "radial"),
        ({"scale": [True, False]}, "length 1 or 4"),
        ({"cross": 1}, "cross"),
        ({"class_weights": [1, 2, 3]}, "dict"),
        ({"class_weights": {"setosa": 0}}, "class_weights"),
        ({"type": "one", "probability": True}, "one-classification"),
        ({"subset": [0, 1]}, "from 1"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(ArgumentError, match=message):
        svm(measures, species, **arguments)


@pytest.mark.parametrize(
    "x, y, message",
    [
        (measures.head(0), species.head(0), "no complete rows"),
        (measures.iloc[:, :0], species, "no predictors"),
        (measures, species.head(10), "150 rows"),
        (measures.head(20), species.head(20), "only one class, setosa"),
        (measures.replace(5.1, np.inf), species, "Sepal.Length.*infinite"),
        (measures, np.full(150, 2.0), "constant"),
        (measures, np.r_[np.inf, np.arange(149)], "infinite"),
        (measures * 1e200, species, "too large"),
        (sparse.csr_array([[np.nan], [1.0]]), [1.0, 2.0], "missing"),
    ],
)
def test_bad_data_is_named(x, y, message):
    with pytest.raises(DataError, match=message):
        svm(x, y)


def test_an_overflowing_kernel_is_an_error():
    with pytest.raises(FitError, match="overflow"):
        svm(measures, species, kernel="polynomial", degree=200, gamma=10)


def test_new_data_must_fit_the_model():
    fit = svm(measures, species)
    with pytest.raises(DataError, match="3 columns"):
        fit.predict(measures.iloc[:, :3])
    with pytest.raises(DataError, match="infinite"):
        fit.predict(measures.replace(5.1, np.inf))
    assert fit.predict(measures.head(0)).empty


@pytest.mark.parametrize("name", ["coefs", "rho", "nSV"])
def test_an_edited_model_is_refused(name):
    fit = svm(measures, species)
    setattr(fit, name, getattr(fit, name)[:-1])
    with pytest.raises(DataError, match="do not match"):
        fit.predict(measures)


def test_a_constant_column_warns_at_every_fit_and_stops_all_scaling():
    table = as_table(cars.assign(k=1.0))
    for _ in range(2):
        with pytest.warns(RCompatWarning, match="'k' constant"):
            fit = svm("mpg ~ wt + k", table)
        assert not fit.scaled.any() and fit.x_scale is None and fit.y_scale is None


def test_fits_that_share_a_table_equal_separate_ones():
    table = as_table(crabs)
    for options in [{}, {"cost": 4}, {"scale": False}, {"scale": [True, False, True]}]:
        shared, separate = (svm("sp ~ FL + RW + CW", data, **options) for data in (table, crabs))
        np.testing.assert_array_equal(
            shared.predict(table, decision_values=True).decision_values, separate.decision_values
        )


def test_a_scale_vector_by_column_warns_that_it_is_read_by_term():
    with pytest.warns(RDefectWarning, match="by term"):
        fit = svm("sp ~ sex + FL + RW", crabs, scale=[False, False, True, True])
    assert fit.scaled.tolist() == [False, False, False, True]


def test_asking_for_absent_probabilities_leaves_the_labels_alone():
    fit = svm("Species ~ .", iris)
    with pytest.warns(RCompatWarning, match="no probabilities"):
        found = fit.predict(iris, probability=True)
    assert found.probabilities is None and found.predicted.equals(fit.predict(iris))


def test_coef_is_named_by_columns_and_gives_the_decision_values():
    fit = svm("sp ~ sex + FL", crabs, kernel="linear", scale=False)
    plane = coef(fit)
    assert list(plane.index) == ["(Intercept)", "sexF", "sexM", "FL"]
    columns = np.c_[np.ones(200), crabs["sex"] == "F", crabs["sex"] == "M", crabs["FL"]]
    np.testing.assert_allclose(columns @ plane, fit.decision_values.iloc[:, 0], atol=1e-9)
    with pytest.raises(ArgumentError, match="linear"):
        coef(svm("sp ~ FL", crabs))


def test_residuals_stay_with_their_rows_when_a_response_is_missing():
    y = cars["mpg"].mask(np.arange(32) == 4)
    fit = svm(cars[["wt", "hp"]], y)
    assert len(fit.fitted) == 32
    pd.testing.assert_series_equal(residuals(fit), (y - fit.fitted).dropna())


def test_na_exclude_pads_and_keeps_decision_values():
    fit = svm("Ozone ~ Wind", air, na_action="na.exclude")
    assert fitted(fit).isna().equals(air["Ozone"].isna())
    assert fit.decision_values.index.equals(air["Ozone"].dropna().index)
    novelty = svm("~ Ozone + Wind", air).predict(air, na_action="na.exclude")
    assert novelty.dtype == "boolean" and novelty.isna().equals(air.isna().any(axis=1))


def test_new_data_is_coded_by_label_and_keeps_its_index():
    fit = svm("sp ~ sex + FL", crabs)
    new = crabs.assign(sex=crabs["sex"].cat.reorder_categories(["M", "F"]), seen=pd.Timestamp(0))
    new = new.set_axis(np.arange(200)[::-1] // 2)
    found = predict(fit, new)
    assert found.index.equals(new.index) and found.tolist() == fit.fitted.tolist()
    with pytest.raises(DataError, match="new level X"):
        predict(fit, crabs.assign(sex="X"))


def test_arrow_columns_and_plain_matrices_are_read_alike():
    fit = svm("mpg ~ wt + hp", cars)
    arrow = svm("mpg ~ wt + hp", cars.convert_dtypes(dtype_backend="pyarrow"))
    np.testing.assert_array_equal(arrow.coefs, fit.coefs)
    np.testing.assert_array_equal(fit.predict(cars[["wt", "hp"]].to_numpy()), fit.fitted)


def test_inputs_are_neither_changed_nor_kept():
    x, y = measures.to_numpy(copy=True), np.arange(150.0)
    fit = svm(x, y, scale=False)
    np.testing.assert_array_equal(x, measures)
    x[:], y[:] = 0, 0
    assert fit.residuals.equals(svm(measures.to_numpy(), np.arange(150.0), scale=False).residuals)


@pytest.mark.parametrize(
    "make",
    [
        lambda: (svm("Species ~ .", iris, probability=True, cross=3), iris),
        lambda: (svm("Ozone ~ Wind", air, na_action=rcompat.na_exclude), air),
        lambda: (svm(sparse.csr_array(measures.to_numpy())), measures),
    ],
)
def test_pickles_predict_and_print_alike(make):
    fit, new = make()
    copy = pickle.loads(pickle.dumps(fit))
    assert copy.predict(new).equals(fit.predict(new)) and fitted(copy).equals(fitted(fit))
    stored_summary = pickle.loads(pickle.dumps(summary(fit)))
    assert str(stored_summary) == str(summary(copy)) and stored_summary.tot_nSV == fit.tot_nSV


@pytest.fixture
def ax():
    from matplotlib.figure import Figure

    return Figure().subplots()


def test_plot_shades_the_predicted_classes(ax):
    fit, held = svm("Species ~ .", iris), {"Sepal.Width": 3, "Sepal.Length": 6}
    assert plot(fit, iris, "Petal.Width ~ Petal.Length", grid=2, slice=held, ax=ax) is ax
    corners = {"Petal.Width": [0.1, 0.1, 2.5, 2.5], "Petal.Length": [1, 6.9, 1, 6.9]}
    expected = fit.predict(corners | held).cat.codes.tolist()
    assert ax.collections[0].get_array().ravel().tolist() == expected
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("Petal.Length", "Petal.Width")


def test_plot_marks_the_support_vectors_although_rows_were_dropped(ax):
    fit = svm("I(Temp > 80) ~ Ozone + Wind", air, type="C", scale=False, gamma=0.01)
    plot(fit, air, fill=False, ax=ax)
    marked = np.vstack([line.get_xydata() for line in ax.lines if line.get_marker() == "x"])
    assert sorted(map(tuple, marked)) == sorted(map(tuple, fit.SV[["Wind", "Ozone"]].to_numpy()))


def test_plot_says_what_it_needs(ax):
    with pytest.raises(ArgumentError, match="two variables"):
        plot(svm("Species ~ .", iris), iris, ax=ax)
    with pytest.raises(ArgumentError, match="classifier"):
        plot(svm("mpg ~ wt + hp", cars), cars, ax=ax)
