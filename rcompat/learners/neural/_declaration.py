"""The package nnet."""

from typing import Any

import pandas as pd

from ...declarations import (
    ANY_RESPONSE,
    CLASSES,
    REGRESSION,
    Family,
    Learner,
    ResultClass,
    own_column,
    predicting,
)


def _multinom_probabilities(model: Any, newdata: Any) -> Any:
    """R drops the matrix of a single row to a vector."""
    shares = model.predict(newdata, type="probs")
    if isinstance(shares, pd.Series) and len(model.lev) > 2:
        return pd.DataFrame([shares], index=getattr(newdata, "index", None))
    return shares


NNET = Learner(
    name="nnet",
    result=ResultClass(
        "Nnet", __package__, ("nnet", "nnet.formula"), reader="read_nnet", writer="write_nnet"
    ),
    responses=ANY_RESPONSE,
    takes_weights=True,
    needs_scaling=True,
    arguments_for={REGRESSION: {"linout": True}},
    for_silence={"trace": False},
    predict_labels=predicting(type="class"),
    predict_probabilities=predicting(type="raw"),
    predict_numbers=predicting(type="raw"),
    predict_column=own_column,
)
MULTINOM = Learner(
    name="multinom",
    result=ResultClass(
        "Multinom", __package__, ("multinom",), reader="read_multinom", writer="write_multinom"
    ),
    responses=CLASSES,
    takes_weights=True,
    needs_scaling=True,
    for_silence={"trace": False},
    predict_labels=predicting(),
    predict_probabilities=_multinom_probabilities,
)

FAMILY = Family(
    "neural", __package__, learners=(NNET, MULTINOM), helpers=("class_ind", "which_is_max")
)
