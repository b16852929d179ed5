"""The small functions of R's nnet package."""

from typing import Any

import numpy as np
import pandas as pd

from ...base._arguments import numeric_vector
from ...base._call import r_function
from ...base._column_order import warn_of_moved_columns
from ...base._columns import as_factor, index_of
from ...base._errors import ArgumentError, DataError
from ...base._sample import sample_positions
from ...base._table import numeric_matrix
from ...base._types import Floats
from ._fit import checked_examples, indicators
from ._hessian import network_hessian
from ._model import Nnet


@r_function("nnet::class.ind")
def class_ind(cl: Any) -> pd.DataFrame:
    """R's ``class.ind``: a column of 0 and 1 for each class. The row of an NA is all 0.

    Parameters
    ----------
    cl
        A factor, or values to be made one.

    Returns
    -------
    pandas.DataFrame
    """
    classes = as_factor(cl, "cl")
    return pd.DataFrame(indicators(classes), index_of(cl), list(classes.levels.labels))


@r_function("nnet::which.is.max")
def which_is_max(x: Any) -> int:
    """R's ``which.is.max``: the position of the maximum, from 1, with ties broken at random.

    Parameters
    ----------
    x
        Numbers, none of them missing.

    Returns
    -------
    int
    """
    values = numeric_vector(x, "x", finite=False)
    if len(values) == 0 or np.isnan(values).any():
        raise DataError("'x' must have at least one value, and none missing")
    tied = np.flatnonzero(values == values.max())
    return 1 + int(tied[sample_positions(len(tied), 1)[0] if len(tied) > 1 else 0])


@r_function("nnet::nnetHess")
def nnetHess(net: Nnet, x: Any, y: Any, weights: Any = None) -> Floats:
    """R's ``nnetHess``: the second derivatives of a network's criterion, decay included.

    Parameters
    ----------
    net
        A fitted network.
    x, y
        Numeric matrices of inputs and targets.
    weights
        A weight for each case.

    Returns
    -------
    numpy.ndarray
        A row and a column for each of the network's weights.
    """
    if not isinstance(net, Nnet):
        raise ArgumentError(f"'net' must be a fitted network, not {type(net).__name__}")
    inputs = numeric_matrix(x)
    warn_of_moved_columns(inputs.names, net._input_names)
    examples = checked_examples(inputs, numeric_matrix(y, "y"), weights)
    shape, found = net._shape, (examples.x.shape[1], examples.y.shape[1])
    if found != (shape.inputs, shape.outputs):
        raise DataError(
            f"'x' and 'y' have {found[0]} and {found[1]} columns, "
            f"but the network {shape.inputs} inputs and {shape.outputs} outputs"
        )
    return network_hessian(shape, net._checked_weights(), examples, net.decay)
