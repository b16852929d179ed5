"""What models with coefficients share: QR, likelihoods, anova tables, and changing their terms.

A family supplies only its own fit. A `Selectable` model says how it tries terms, and so works with
`step`. A `LinearModel` gives its last least-squares problem, and gets R's fields, standard errors,
influence measures and plots.
"""

from ._coefficients import chosen_by_name, percent_labels, tails_of, tidy_table, wald_tests
from ._criteria import LogLik, criterion
from ._display import Parts, as_html, as_text
from ._fields import FormulaSource, LmQr, formula_source
from ._influence import Influence, without_infinities
from ._least_squares import (
    Decomposition,
    Solver,
    condensed,
    decompose_condensed,
    linear_predictor,
    rank_of,
    subset_fits,
)
from ._likelihood import is_fractional, log_likelihood
from ._loess import loess_fitted
from ._model import LinearModel
from ._prediction import (
    LmTerms,
    doubtful_rows,
    new_rows,
    plain_predictions,
    term_constant,
    term_contributions,
    term_errors,
    unit_errors,
    warn_of_doubtful,
)
from ._selectable import Selectable, unless_selected
from ._single_terms import (
    Scope,
    TermOptions,
    TermTable,
    after_none,
    check_rows_unchanged,
    terms_to_add,
    terms_to_drop,
    warn_if_fewer_rows,
    with_each,
    without_each,
)
from ._summaries import CoefficientSummary, dropped_line
from ._tables import AnovaTable, anova_table, check_same_rows, falls, models_heading, upper_tail
from ._update import update

__all__ = [
    "AnovaTable",
    "CoefficientSummary",
    "Decomposition",
    "FormulaSource",
    "Influence",
    "LinearModel",
    "LmQr",
    "LmTerms",
    "LogLik",
    "Parts",
    "Scope",
    "Selectable",
    "Solver",
    "TermOptions",
    "TermTable",
    "after_none",
    "anova_table",
    "as_html",
    "as_text",
    "check_rows_unchanged",
    "check_same_rows",
    "chosen_by_name",
    "condensed",
    "criterion",
    "decompose_condensed",
    "doubtful_rows",
    "dropped_line",
    "falls",
    "formula_source",
    "is_fractional",
    "linear_predictor",
    "loess_fitted",
    "log_likelihood",
    "models_heading",
    "new_rows",
    "percent_labels",
    "plain_predictions",
    "rank_of",
    "subset_fits",
    "tails_of",
    "term_constant",
    "term_contributions",
    "term_errors",
    "terms_to_add",
    "terms_to_drop",
    "tidy_table",
    "unit_errors",
    "unless_selected",
    "update",
    "upper_tail",
    "wald_tests",
    "warn_if_fewer_rows",
    "warn_of_doubtful",
    "with_each",
    "without_each",
    "without_infinities",
]
