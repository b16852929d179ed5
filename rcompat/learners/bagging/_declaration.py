"""ipred's bagged trees."""

from ...declarations import ANY_RESPONSE, Family, Learner, ResultClass, predicting

BAGGING = Learner(
    name="bagging",
    result=ResultClass(
        "Bagging",
        __package__,
        ("classbagg", "regbagg"),
        reader="read_bagging",
        writer="write_bagging",
    ),
    responses=ANY_RESPONSE,
    predict_labels=predicting(),
    predict_probabilities=predicting(type="prob"),
    predict_numbers=predicting(),
)

FAMILY = Family("bagging", __package__, learners=(BAGGING,))
