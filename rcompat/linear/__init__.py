"""What models with coefficients share: QR, likelihoods, anova tables, and changing their terms.

A family supplies only its own fit. To drop terms, say, it gives `single_changes` a function that
fits the model without one, and lays the result out with `anova_table`.
"""

from ._coefficients import chosen_by_name, percent_labels, tails_of, wald_tests
from ._criteria import LogLik, criterion
from ._estimable import RowSpace, row_space
from ._least_squares import Decomposition, Solver, decompose, linear_predictor, rank_of
from ._likelihood import is_fractional, log_likelihood
from ._single_terms import Candidate, Changes, Scope, single_changes, terms_to_drop
from ._tables import AnovaTable, anova_table, check_same_rows, falls, models_heading, upper_tail
from ._update import update

__all__ = [
    "AnovaTable",
    "Candidate",
    "Changes",
    "Decomposition",
    "LogLik",
    "RowSpace",
    "Scope",
    "Solver",
    "anova_table",
    "check_same_rows",
    "chosen_by_name",
    "criterion",
    "decompose",
    "falls",
    "is_fractional",
    "linear_predictor",
    "log_likelihood",
    "models_heading",
    "percent_labels",
    "rank_of",
    "row_space",
    "single_changes",
    "tails_of",
    "terms_to_drop",
    "update",
    "upper_tail",
    "wald_tests",
]
