"""ROC curves."""

from ...declarations import Family, ResultClass

FAMILY = Family(
    "curves",
    __package__,
    other_results=(
        ResultClass("Roc", __package__, ("roc",), reader="read_roc", writer="write_roc"),
        ResultClass("Auc", __package__, ("auc",), reader="read_auc", writer="write_auc"),
        ResultClass("CiAuc", __package__, ("ci.auc",), reader="read_ci_auc", writer="write_ci_auc"),
        ResultClass("RocTest", __package__, writer="write_roc_test"),
    ),
)
