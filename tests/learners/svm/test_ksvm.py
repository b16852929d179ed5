import numpy as np
import pytest

from rcompat import (
    ArgumentError,
    DataError,
    RDefectWarning,
    coef,
    datasets,
    fitted,
    ksvm,
    polydot,
    predict,
    rbfdot,
    seeded,
    sigest,
)

iris = datasets.load("iris")
cars = datasets.load("mtcars")
crabs = datasets.load("crabs")


@pytest.mark.parametrize("arguments", [{"type": "nu-svc"}, {"kernel": "laplacedot"}])
def test_what_is_not_built_says_so(arguments):
    with pytest.raises(NotImplementedError):
        ksvm("Species ~ .", iris, **arguments)


@pytest.mark.parametrize(
    "arguments, message",
    [
        ({"C": 0}, "'C'"),
        ({"kpar": 0.1}, "kpar"),
        ({"kpar": {"sigma": -1}}, "sigma"),
        ({"kernel": "polydot", "kpar": {"degree": 1.5}}, "whole number"),
        ({"class_weights": {"setosa": 2}}, "every level"),
        ({"cross": 151}, "cross"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(ArgumentError, match=message):
        ksvm("Species ~ .", iris, **arguments)


def test_a_misspelt_kernel_parameter_gets_a_hint():
    with pytest.raises(TypeError, match="did you mean 'sigma'"):
        ksvm("Species ~ .", iris, kpar={"sigam": 1})


def test_identical_rows_give_no_sigma():
    with pytest.raises(DataError, match="give 'sigma'"):
        ksvm(np.ones((10, 2)), np.arange(10.0), scaled=False)


def test_the_automatic_sigma_is_the_middle_of_sigests_range():
    with seeded(5):
        low, _, high = sigest("Species ~ .", iris)
    with seeded(5):
        assert ksvm("Species ~ .", iris).kernelf.kpar["sigma"] == (low + high) / 2


def test_a_kernel_is_given_by_name_function_or_object():
    kpar = {"degree": 2, "offset": 3}
    by_name, *others = (
        ksvm("sp ~ FL + CW", crabs, kernel=kernel, kpar=kpar)
        for kernel in ("polydot", polydot, polydot(**kpar))
    )
    for fit in others:
        np.testing.assert_array_equal(coef(fit)[0], by_name.coef[0])


def test_a_level_without_rows_does_not_shift_the_labels():
    two = iris.iloc[50:]
    fit = ksvm("Species ~ .", two, kernel=rbfdot(0.5))
    assert set(predict(fit, two)) == {"versicolor", "virginica"}
    assert fit.error == pytest.approx((predict(fit, two) != two["Species"]).mean())


def test_validation_with_weights_does_not_depend_on_the_levels_spelling():
    def error(names):
        data = iris.assign(Species=iris["Species"].cat.rename_categories(names))
        with seeded(1):
            return ksvm(
                "Species ~ .", data, class_weights=dict(zip(names, [1, 2, 3])), cross=3
            ).cross

    assert error(["c", "a", "b"]) == error(["a", "b", "c"])


def test_misdirected_weights_warn():
    with pytest.warns(RDefectWarning, match="level order"):
        ksvm("Species ~ .", iris, class_weights={"versicolor": 1, "virginica": 2, "setosa": 3})


def test_fitted_values_in_scaled_units_warn():
    fit = ksvm("mpg ~ wt + hp", cars, kernel=rbfdot(0.5))
    with pytest.warns(RDefectWarning, match="scaled units"):
        values = fitted(fit)
    unit = fit.scaling.y_scale
    np.testing.assert_allclose(values * unit.scaled_scale + unit.scaled_center, predict(fit, cars))
