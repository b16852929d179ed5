"""MASS's discriminant analyses."""

from ...declarations import CLASSES, Family, Learner, ResultClass, predicting

LDA = Learner(
    name="lda",
    result=ResultClass("LDAModel", __package__, ("lda",), reader="read_lda"),
    responses=CLASSES,
    predict_labels=predicting("class_"),
    predict_probabilities=predicting("posterior"),
)

FAMILY = Family("discriminant", __package__, learners=(LDA,))
