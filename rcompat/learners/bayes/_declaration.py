"""e1071's naive Bayes classifier."""

from ...declarations import CLASSES, Family, Learner, ResultClass, predicting

NAIVE_BAYES = Learner(
    name="naiveBayes",
    result=ResultClass(
        "NaiveBayes", __package__, ("naiveBayes",), reader="read_bayes", writer="write_bayes"
    ),
    responses=CLASSES,
    takes_missing=True,
    skips_unusable_columns=True,
    predict_labels=predicting(),
    predict_probabilities=predicting(type="raw"),
)

FAMILY = Family("bayes", __package__, learners=(NAIVE_BAYES,))
