"""The numbers that a model frame gives to least squares."""

import numpy as np

from ...base._arguments import check_finite
from ...base._columns import Factor
from ...base._errors import ArgumentError, DataError
from ...base._types import Floats
from ...formula import Block, Frame


def numeric_parts(frame: Frame) -> tuple[Floats, Floats, Floats]:
    """The response, the weights, and the response less any offset."""
    response, name = frame.response, frame.terms.names[0]
    if not len(frame):
        raise DataError("there are no complete rows to fit")
    if isinstance(response, Block):
        raise NotImplementedError(f"the response '{name}' has several columns; fit each by itself")
    if isinstance(response, Factor):
        if response.levels.kind != "logical":
            kind = "a factor" if response.levels.kind == "factor" else "text"
            raise DataError(f"the response '{name}' is {kind}; use glm or multinom for classes")
        response = response.numeric()
    y = np.ascontiguousarray(response)
    check_finite(y, name)
    weights = frame.weights
    if weights is None:
        weights = np.ones(len(y))
    elif not ((weights >= 0) & (weights < np.inf)).all():
        raise ArgumentError("missing, infinite or negative 'weights' are not allowed")
    elif not weights.any():
        raise ArgumentError("all 'weights' are 0")
    if frame.offset is None:
        return y, weights, y
    check_finite(frame.offset, "offset")
    return y, weights, y - frame.offset
