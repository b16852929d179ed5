"""The folds of the benchmark's protocol, which the harness and the splitter share."""

import numpy as np

from ..base._random import seeded
from ..base._sample import sample_positions
from ..base._types import Ints


def draw_task_seeds(folds: int) -> Ints:
    """R's ``sample(1e9, folds)``."""
    return sample_positions(10**9, folds) + 1


def benchmark_folds(n: int, folds: int, repeats: int, seed: int) -> tuple[Ints, Ints]:
    """Each row's fold from 1 (repeats x n), and each fold's task seed (repeats x folds)."""
    with seeded(seed, "Rejection", kind="Mersenne-Twister"):  # whatever the user has set
        draws = [(sample_positions(n) % folds + 1, draw_task_seeds(folds)) for _ in range(repeats)]
    return np.array([rows for rows, _ in draws]), np.array([seeds for _, seeds in draws])
