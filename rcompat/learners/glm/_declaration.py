"""Generalised linear models."""

from ...declarations import BINARY, REGRESSION, Family, Learner, ResultClass, own_column, predicting

GLM = Learner(
    name="glm",
    result=ResultClass("Glm", __package__, ("glm",), reader="read_glm", writer="write_glm"),
    responses=(BINARY, REGRESSION),
    takes_weights=True,
    arguments_for={BINARY: {"family": "binomial"}, REGRESSION: {"family": "gaussian"}},
    predict_probabilities=predicting(type="response"),
    predict_numbers=predicting(type="response"),
    predict_column=own_column,
)
GLM_NB = Learner(
    name="glm_nb",
    result=ResultClass(
        "NegBin", __package__, ("negbin",), reader="read_negbin", writer="write_negbin"
    ),
    responses=(REGRESSION,),
    takes_weights=True,
    predict_numbers=predicting(type="response"),
)

FAMILY = Family(
    "glm",
    __package__,
    learners=(GLM, GLM_NB),
    helpers=(
        *("binomial", "gaussian", "Gamma", "inverse_gaussian", "poisson"),
        *("quasi", "quasibinomial", "quasipoisson", "make_link", "power", "glm_control"),
        "negative_binomial",
    ),
)
