"""caret's ``train``, and what is asked of its result."""

from ...declarations import Family, ResultClass

FAMILY = Family(
    "caret_train",
    __package__,
    other_results=(
        ResultClass(
            "Train",
            __package__,
            ("train", "train.recipe"),
            reader="read_train",
            writer="refuse_train",
        ),
        ResultClass("AvNNet", __package__, ("avNNet.formula",), reader="read_averaged"),
        ResultClass("VariableImportance", __package__, ("varImp.train",)),
        ResultClass("ResampledConfusion", __package__, ("confusionMatrix.train",)),
        ResultClass("Resamples", __package__, ("resamples",)),
    ),
    steps=("train", "varImp", "resamples", "getTrainPerf"),
)
