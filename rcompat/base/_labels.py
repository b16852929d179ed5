"""How R turns values into labels."""

import math
import numbers
from typing import Any

import numpy as np

from ._collation import sorted_labels
from ._settings import collation

__all__ = ["collation", "label", "sorted_labels"]


def label(value: Any) -> str:
    """R's ``as.character`` of one value: numbers get 15 significant digits."""
    if isinstance(value, str):
        return str(value)
    if isinstance(value, bool | np.bool_):
        return "TRUE" if value else "FALSE"
    if isinstance(value, numbers.Integral) or not isinstance(value, numbers.Real):
        return str(value)
    x = float(value)
    if not math.isfinite(x):
        return "NaN" if x != x else "Inf" if x > 0 else "-Inf"
    mantissa, _, exponent = f"{x + 0.0:.14e}".partition("e")
    mantissa = mantissa.rstrip("0").rstrip(".")
    decimals = max(len(mantissa.partition(".")[2]) - int(exponent), 0)
    fixed, scientific = f"{x + 0.0:.{decimals}f}", f"{mantissa}e{exponent}"
    return fixed if len(fixed) <= len(scientific) else scientific
