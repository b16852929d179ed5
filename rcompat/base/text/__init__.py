"""R's printing, to the character, at a console width of 80 and R's default options.

`format_*` functions return strings to be put together further. `print_*` functions return all
that R's `print` writes, **final newline included**, so that their results concatenate.

Values are scalars, sequences, arrays or pandas objects, and their dtype is their R type: an
integer 100000 prints in full, a float as 1e+05. NaN and None are NA; pass numbers through
`as_nan` where R holds a true NaN, such as 0 / 0. What `paste` makes of a number is
`base._labels.label`.
"""

from ._matrices import print_data_frame, print_matrix, print_table
from ._numbers import (
    cat,
    format_c,
    format_number,
    format_numbers,
    format_pval,
)
from ._rounding import as_nan, r_round, signif, zapsmall
from ._statistics import Cells, anova_cells, coefmat_cells, print_anova, print_coefmat
from ._strings import display_width, format_strings, pad, strwrap
from ._vectors import print_factor, print_vector

__all__ = [
    "Cells",
    "anova_cells",
    "as_nan",
    "cat",
    "coefmat_cells",
    "display_width",
    "format_c",
    "format_number",
    "format_numbers",
    "format_pval",
    "format_strings",
    "pad",
    "print_anova",
    "print_coefmat",
    "print_data_frame",
    "print_factor",
    "print_matrix",
    "print_table",
    "print_vector",
    "r_round",
    "signif",
    "strwrap",
    "zapsmall",
]
