"""Between R's objects and our values, calls and terms: what the families' R forms share."""

from ._from_r import from_r
from ._placeholder import RPlaceholder
from ._slimmed import MissingPart
from ._to_r import to_r
from ._values import RList

__all__ = ["MissingPart", "RList", "RPlaceholder", "from_r", "to_r"]
