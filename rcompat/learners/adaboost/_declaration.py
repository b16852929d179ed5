"""AdaBoost, which has no package and no class in R."""

from ...declarations import CLASSES, Family, Learner, ResultClass, predicting

ADABOOST = Learner(
    name="adaboost",
    result=ResultClass("AdaBoost", __package__),
    responses=CLASSES,
    takes_missing=True,
    predict_labels=predicting(),
    predict_probabilities=predicting(type="prob"),
)

FAMILY = Family("adaboost", __package__, learners=(ADABOOST,))
