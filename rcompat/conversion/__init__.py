"""Between R's objects and our values, calls and terms: what the families' R forms share."""

from ._from_r import from_r
from ._placeholder import RPlaceholder
from ._values import RList

__all__ = ["RList", "RPlaceholder", "from_r"]
