"""The benchmark's folds for scikit-learn."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.model_selection import BaseCrossValidator

from ..base._arguments import whole_number
from ..base._types import Ints
from ..resampling._benchmark_folds import benchmark_folds


class BenchmarkFolds(BaseCrossValidator):
    """The folds of ``parity bench --folds n_splits --repeats n_repeats --seed random_state``.

    Each repeat is R's ``sample(rep_len(1:n_splits, n))``. Positions count from 0, as scikit-learn
    expects.

    Parameters
    ----------
    n_splits, n_repeats
        The number of folds, and how often they are drawn.
    random_state
        The benchmark's seed.
    """

    def __init__(self, n_splits: int = 10, n_repeats: int = 10, random_state: int = 1) -> None:
        self.n_splits = n_splits
        self.n_repeats = n_repeats
        self.random_state = random_state

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        return self.n_splits * self.n_repeats

    def _iter_test_indices(self, X: Any, y: Any = None, groups: Any = None) -> Iterator[Ints]:
        rows = X.shape[0] if hasattr(X, "shape") else len(X)
        folds = whole_number(self.n_splits, "n_splits", minimum=2, maximum=rows)
        repeats = whole_number(self.n_repeats, "n_repeats", minimum=1)
        for of_rows in benchmark_folds(rows, folds, repeats, self.random_state)[0]:
            for fold in range(1, folds + 1):
                yield np.flatnonzero(of_rows == fold)
