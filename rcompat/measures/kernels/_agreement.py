"""What `train` measures after each of its many small fits."""

import numpy as np

from ...base._sums import corrected_mean
from ...base._types import Floats, Ints
from ...jit._compile import kernel
from ._correlation import pair_correlation


@kernel
def count_pairs(rows: Ints, columns: Ints, table: Ints) -> None:
    for i in range(len(rows)):
        if rows[i] >= 0 and columns[i] >= 0:
            table[rows[i], columns[i]] += 1


@kernel
def measure_errors(predicted: Floats, observed: Floats) -> tuple[float, float, float]:
    """RMSE, Rsquared and MAE. Both vectors are used up."""
    count, predictions_vary, observations_vary = 0, False, False
    for i in range(len(predicted)):
        if predicted[i] == predicted[i]:
            predicted[count], observed[count] = predicted[i], observed[i]
            predictions_vary |= predicted[count] != predicted[0]
            observations_vary |= observed[count] != observed[0]
            count += 1
    if count == 0:
        return np.nan, np.nan, np.nan
    first, second = predicted[:count], observed[:count]
    related = pair_correlation(first, second) if predictions_vary and observations_vary else np.nan
    for i in range(count):
        error = first[i] - second[i]
        first[i], second[i] = error * error, abs(error)
    return np.sqrt(corrected_mean(first)), related * related, corrected_mean(second)
