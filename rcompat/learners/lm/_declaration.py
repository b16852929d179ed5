"""Linear models."""

from ...declarations import REGRESSION, Family, Learner, ResultClass, predicting

LM = Learner(
    name="lm",
    result=ResultClass("Lm", __package__, ("lm",), reader="read_lm", writer="write_lm"),
    responses=(REGRESSION,),
    takes_weights=True,
    predict_numbers=predicting(),
)

FAMILY = Family("lm", __package__, learners=(LM,))
