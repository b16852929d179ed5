"""The fixed list of functions that formulas and expressions may call.

The harness lets R evaluate any text that passes this list. No function that takes another function
or its name, or that reaches outside its arguments, may therefore be added.
"""

import difflib
import math
from collections.abc import Callable
from typing import Any

import numpy as np

from ..base import _angles, _maths
from ..base._columns import is_na
from ..base._errors import FormulaError
from ..base._sums import r_mean, r_sum, r_var
from . import _factor_functions as factors
from . import _matrix_functions as matrices
from . import _numeric_functions as numeric
from . import _splines as splines
from . import _time_functions as times
from ._numeric_functions import elementwise, pooled_summary, summary
from ._traits import Traits, first_argument
from ._values import Integers, logical, strings, text_vector, to_factor, vector

FUNCTIONS: dict[str, Callable[..., Any]] = {
    "I": Traits(suffixes=first_argument, keeps_contrasts=True)(lambda x: x),
    "offset": Traits(suffixes=first_argument)(lambda object: object),
    # Mathematics
    "abs": numeric.absolute,
    "sign": elementwise(np.sign),
    "sqrt": elementwise(np.sqrt),
    "floor": elementwise(np.floor),
    "ceiling": elementwise(np.ceil),
    "trunc": elementwise(np.trunc),
    "round": numeric.round_to,
    "signif": numeric.significant,
    "log": numeric.log,
    "log2": numeric.log2,
    "log10": numeric.log10,
    "log1p": elementwise(_maths.log1p),
    "exp": elementwise(_maths.exp),
    "expm1": elementwise(_maths.expm1),
    "sin": elementwise(_maths.sin),
    "cos": elementwise(_maths.cos),
    "tan": elementwise(_angles.tan),
    "asin": elementwise(_angles.asin),
    "acos": elementwise(_angles.acos),
    "atan": elementwise(_angles.atan),
    "sinh": elementwise(_maths.sinh),
    "cosh": elementwise(_maths.cosh),
    "tanh": elementwise(_maths.tanh),
    "pmin": numeric.parallel(np.minimum, np.fmin),
    "pmax": numeric.parallel(np.maximum, np.fmax),
    # Summaries
    "mean": Traits(keeps_times=True)(summary(r_mean)),
    "median": Traits(keeps_times=True)(summary(numeric.median)),
    "var": summary(r_var),
    "sd": summary(lambda x: math.sqrt(r_var(x))),
    "sum": pooled_summary(r_sum),
    "min": pooled_summary(lambda x: x.min(initial=math.inf)),
    "max": pooled_summary(lambda x: x.max(initial=-math.inf)),
    "quantile": numeric.quantile,
    "length": lambda x: np.array([float(len(vector(x)))]).view(Integers),
    # Logic
    "ifelse": numeric.ifelse,
    "is.na": lambda x: logical(is_na(vector(x))),
    "is.finite": numeric.is_finite,
    "xor": numeric.xor,
    # Vectors and their types
    "c": numeric.combine,
    "seq": numeric.seq,
    "rep": numeric.rep,
    "as.numeric": numeric.as_numeric,
    "as.double": numeric.as_numeric,
    "as.integer": numeric.as_integer,
    "as.logical": numeric.as_logical,
    "as.character": lambda x: text_vector(strings(x)),
    # Dates
    "as.Date": times.as_date,
    "difftime": times.difftime,
    # Factors
    "factor": factors.factor,
    "as.factor": Traits(keeps_contrasts=True)(lambda x: to_factor(x)),
    "ordered": factors.ordered,
    "as.ordered": factors.as_ordered,
    "relevel": factors.relevel,
    "addNA": factors.add_na,
    "droplevels": factors.droplevels,
    "interaction": factors.interaction,
    "cut": factors.cut,
    # Several columns
    "cbind": matrices.cbind,
    "poly": matrices.poly,
    "scale": matrices.scale,
    "Surv": matrices.surv,
    "as.matrix": matrices.as_matrix,
    "ns": splines.ns,
    "bs": splines.bs,
}
#: The package of each function that is not in base.
PACKAGES = {
    **dict.fromkeys(("offset", "median", "var", "sd", "quantile", "relevel", "poly"), "stats"),
    **dict.fromkeys(("ns", "bs"), "splines"),
    "Surv": "survival",
}


def function_named(written: str) -> Callable[..., Any]:
    """The function for a name, which may have its package before it."""
    package, _, name = written.rpartition("::")
    if name not in FUNCTIONS:
        nearest = difflib.get_close_matches(name, FUNCTIONS, n=1)
        hint = f"did you mean {nearest[0]}()?" if nearest else "compute that column beforehand"
        raise FormulaError(f"formulas have no function {written}(); {hint}")
    if package not in ("", home := PACKAGES.get(name, "base")):
        raise FormulaError(f"formulas have no function {written}(); they have {home}::{name}()")
    return FUNCTIONS[name]
