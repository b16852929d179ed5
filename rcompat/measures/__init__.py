"""How good predictions are: the summaries of Max Kuhn's caret, and ROC curves in ``curves``."""

from ._scores import (
    agreements,
    class_summary,
    cross_counts,
    log_loss_summary,
    number_summary,
    two_class_summary,
)
from .kernels._correlation import pairwise_correlations

#: The measures on plain arrays, for callers that repeat them. Users find theirs in rcompat.
__all__ = [
    "agreements",
    "class_summary",
    "cross_counts",
    "log_loss_summary",
    "number_summary",
    "pairwise_correlations",
    "two_class_summary",
]
