"""The package rpart."""

from ...declarations import (
    ANY_RESPONSE,
    Family,
    Learner,
    ResultClass,
    own_column,
    own_shares,
    predicting,
)

RPART = Learner(
    name="rpart",
    result=ResultClass("Rpart", __package__, ("rpart",), reader="read_rpart", writer="write_rpart"),
    responses=ANY_RESPONSE,
    takes_missing=True,
    takes_weights=True,
    predict_labels=predicting(type="class"),
    predict_probabilities=predicting(type="prob"),
    predict_shares=own_shares,
    predict_numbers=predicting(type="vector"),
    predict_column=own_column,
)

FAMILY = Family("tree", __package__, learners=(RPART,), helpers=("rpart_control", "na_rpart"))
