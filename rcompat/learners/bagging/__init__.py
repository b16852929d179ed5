"""Bootstrap aggregation of trees (Breiman 1996), as in R's ipred."""

from ._coverage import has_matrix_variable, usable_rows

__all__ = ["has_matrix_variable", "usable_rows"]
