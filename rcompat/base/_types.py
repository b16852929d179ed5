"""Names for the array types that recur in signatures."""

from collections.abc import Callable, Mapping
from typing import Any, TypeAlias, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.integer[Any]]
Bools: TypeAlias = NDArray[np.bool_]
#: Numbers that may carry labels, as a dict or a Series does.
Labelled: TypeAlias = ArrayLike | Mapping[Any, float]
#: The random stream, laid out like the twister's ``.Random.seed``: kind code, position, 624 words.
State: TypeAlias = NDArray[np.uint32]

#: For kernels, where ``int`` keeps a narrow or literal type: one type means one compilation.
as_int = cast(Callable[[Any], int], np.int64)
