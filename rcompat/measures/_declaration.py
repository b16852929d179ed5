"""caret's measures of predictions."""

from ..declarations import Family, ResultClass

FAMILY = Family(
    "measures",
    __package__,
    other_results=(
        ResultClass(
            "ConfusionMatrix",
            __package__,
            ("confusionMatrix",),
            reader="read_confusion_matrix",
            writer="write_confusion_matrix",
        ),
    ),
)
