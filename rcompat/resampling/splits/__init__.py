"""Splits of the rows, as in Max Kuhn's caret and Jarek Tuszynski's caTools."""

from ._balancing import down_sampled_rows, up_sampled_rows
from ._rows import bootstrap_rows, fold_numbers, numbered, partition_rows, strata_for_partition

#: The draws on plain arrays, for callers that repeat them. Rows count from 0.
__all__ = [
    "bootstrap_rows",
    "down_sampled_rows",
    "fold_numbers",
    "numbered",
    "partition_rows",
    "strata_for_partition",
    "up_sampled_rows",
]
