"""Names for the array types that recur in signatures."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.integer[Any]]
Bools: TypeAlias = NDArray[np.bool_]
#: The random stream, laid out like R's ``.Random.seed``: kind code, position, 624 words.
State: TypeAlias = NDArray[np.uint32]
