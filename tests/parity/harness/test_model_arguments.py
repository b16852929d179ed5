"""`compare` of a function that takes a model."""

import pytest

import parity
import rcompat

pytestmark = pytest.mark.live
iris = rcompat.datasets.load("iris")


@pytest.fixture(scope="module")
def fits():
    return [rcompat.glm(f"Sepal.Length ~ {terms}", data=iris) for terms in ("Petal.Width", ".")]


def test_r_fits_the_models_again(fits):
    parity.assert_parity(rcompat.anova, *fits)
    parity.assert_parity(rcompat.predict, fits[1], iris[:9], type="response")
    assert "coefficients" in set(parity.assert_parity(rcompat.summary, fits[1]).table["field"])


def test_a_model_that_is_returned_gets_the_probes_of_its_class(fits):
    result = parity.assert_parity(rcompat.update, fits[0], "~ . + Species")
    assert {"coefficients", "predict, link"} <= set(result.table["field"])


def test_a_model_that_its_call_does_not_give_goes_to_r_as_it_is():
    pruned = rcompat.prune(rcompat.rpart("Species ~ .", iris), cp=0.45)
    parity.assert_parity(rcompat.predict, pruned, iris, type="class")
