"""The support vector machines of e1071 and kernlab."""

from ...declarations import (
    ANY_RESPONSE,
    Family,
    Learner,
    ResultClass,
    own_column,
    own_shares,
    predicting,
)

SVM = Learner(
    name="svm",
    result=ResultClass(
        "SvmModel", __package__, ("svm", "svm.formula"), reader="read_svm", writer="write_svm"
    ),
    responses=ANY_RESPONSE,
    for_probabilities={"probability": True},
    predict_labels=predicting(),
    predict_probabilities=predicting("probabilities", probability=True),
    predict_numbers=predicting(),
)
KSVM = Learner(
    name="ksvm",
    result=ResultClass(
        "KsvmModel",
        __package__,
        ("ksvm",),
        is_s4=True,
        reader="read_ksvm",
        writer="write_ksvm",
        r_form="_r_form_ksvm",
    ),
    responses=ANY_RESPONSE,
    for_probabilities={"prob_model": True},
    predict_labels=predicting(),
    predict_probabilities=predicting(type="probabilities"),
    predict_shares=own_shares,
    predict_numbers=predicting(),
    predict_column=own_column,
)

FAMILY = Family(
    "svm", __package__, learners=(SVM, KSVM), helpers=("rbfdot", "polydot", "vanilladot")
)
