"""The package randomForest."""

from contextlib import AbstractContextManager

from ...declarations import ANY_RESPONSE, Family, Learner, ResultClass, predicting


def _only_predicting() -> AbstractContextManager[None]:
    from ._regression import only_predicting  # a declaration must load no kernel

    return only_predicting()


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
    only_predicting=_only_predicting,
    predict_labels=predicting(),
    predict_probabilities=predicting(type="prob"),
    predict_numbers=predicting(),
)

FAMILY = Family("forest", __package__, learners=(RANDOM_FOREST,), helpers=("na_roughfix",))
