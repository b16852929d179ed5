"""The package gbm."""

from typing import Any

from ...declarations import BINARY, REGRESSION, Family, Learner, ResultClass


def _mean_response(model: Any, newdata: Any) -> Any:
    return model.predict(newdata, n_trees=model.n_trees, type="response")


GBM = Learner(
    name="gbm",
    result=ResultClass("GBMModel", __package__, ("gbm",), reader="read_gbm", writer="write_gbm"),
    responses=(BINARY, REGRESSION),
    takes_missing=True,
    takes_weights=True,
    needs_numbers=True,
    arguments_for={BINARY: {"distribution": "bernoulli"}, REGRESSION: {"distribution": "gaussian"}},
    predict_probabilities=_mean_response,
    predict_numbers=_mean_response,
)

FAMILY = Family("gbm", __package__, learners=(GBM,))
