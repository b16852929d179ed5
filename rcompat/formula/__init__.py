"""R's formulas: text -> terms -> model frame -> model matrix. This is the learners' interface.

A fit goes::

    frame = build_frame(formula, data, subset=subset, weights=weights, na_action=na_action)
    design = design_matrix(frame, contrasts=contrasts, intercept_column=False)
    ...  # frame.response, frame.weights, design.values, design.names

The model stores ``design.spec`` (or only ``frame.spec``) and ``frame.rows``, which are plain
records. A prediction goes::

    new = spec.matrix_for(newdata, "na.exclude")
    return new.rows.series(kernel(new.values))  # NA for the incomplete rows

Frames and matrices are memoised on their `Table`, so their arrays must never be modified.
"""

from ..base._call import deparse_calls_with
from ._contrasts import Contrast
from ._design import Design, DesignSpec, design_matrix
from ._frame import Frame, FrameSpec, build_frame
from ._lines import formula_lines
from ._missing import NaAction, handle_missing, na_action_name, roughly_fixed
from ._names import make_names
from ._parser import canonical_text
from ._predvars import constants_in_predvars, matrix_suffixes, predvars_arguments
from ._rows import Rows, all_rows
from ._scope import variable_in, variable_names
from ._syntax import is_syntactic, names_in, quote_name
from ._terms import Terms, expand_terms
from ._update import update_formula
from ._values import Block, Value
from ._wide import WideColumns, wide_columns, wide_table

__all__ = [
    "Block",
    "Contrast",
    "Design",
    "DesignSpec",
    "Frame",
    "FrameSpec",
    "NaAction",
    "Rows",
    "Terms",
    "Value",
    "WideColumns",
    "all_rows",
    "build_frame",
    "canonical_text",
    "constants_in_predvars",
    "design_matrix",
    "expand_terms",
    "formula_lines",
    "handle_missing",
    "is_syntactic",
    "make_names",
    "matrix_suffixes",
    "na_action_name",
    "names_in",
    "predvars_arguments",
    "quote_name",
    "roughly_fixed",
    "update_formula",
    "variable_in",
    "variable_names",
    "wide_columns",
    "wide_table",
]

deparse_calls_with(canonical_text)
