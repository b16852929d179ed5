"""ROC curves."""

from ...declarations import Family, ResultClass

FAMILY = Family(
    "curves",
    __package__,
    other_results=(
        ResultClass("Roc", __package__, ("roc",)),
        ResultClass("Auc", __package__, ("auc",)),
        ResultClass("CiAuc", __package__, ("ci.auc",)),
        ResultClass("RocTest", __package__),
    ),
)
