"""The package randomForest."""

from ...declarations import ANY_RESPONSE, Family, Learner, ResultClass, predicting

RANDOM_FOREST = Learner(
    name="randomForest",
    result=ResultClass(
        "RandomForest",
        __package__,
        ("randomForest", "randomForest.formula"),
        reader="read_forest",
        writer="write_forest",
    ),
    responses=ANY_RESPONSE,
    takes_weights=True,
    predict_labels=predicting(),
    predict_probabilities=predicting(type="prob"),
    predict_numbers=predicting(),
)

FAMILY = Family("forest", __package__, learners=(RANDOM_FOREST,), helpers=("na_roughfix",))
