"""MASS's discriminant analyses."""

from dataclasses import replace

from ...declarations import CLASSES, Family, Learner, ResultClass, predicting

LDA = Learner(
    name="lda",
    result=ResultClass("LDAModel", __package__, ("lda",), reader="read_lda", writer="write_lda"),
    responses=CLASSES,
    predict_labels=predicting("class_"),
    predict_probabilities=predicting("posterior"),
)
QDA = replace(
    LDA,
    name="qda",
    result=ResultClass("QDAModel", __package__, ("qda",), reader="read_qda", writer="write_qda"),
)

FAMILY = Family("discriminant", __package__, learners=(LDA, QDA))
