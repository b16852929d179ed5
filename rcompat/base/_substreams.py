"""Streams and substreams of L'Ecuyer's generator (L'Ecuyer, Simard, Chen and Kelton 2002).

A step of each recurrence is a matrix, so a power of that matrix leaps over any number of draws.
"""

import functools
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._call import r_function
from ._draws import FACTORS, FIRST_WORD, KIND, LECUYER, LECUYER_WORDS, MODULI, REJECTION
from ._errors import ArgumentError
from ._random import seed_of_state, state_of_seed


@r_function("parallel::nextRNGStream")
def nextRNGStream(seed: ArrayLike) -> NDArray[np.int32]:
    """R's ``nextRNGStream``: the state 2^127 draws further on.

    Parameters
    ----------
    seed
        A ``.Random.seed`` of the kind ``"L'Ecuyer-CMRG"``, as `get_random_seed` gives it.

    Returns
    -------
    ndarray
        Seven integers, for `set_random_seed`.
    """
    return _leap(seed, 127)


@r_function("parallel::nextRNGSubStream")
def nextRNGSubStream(seed: ArrayLike) -> NDArray[np.int32]:
    """R's ``nextRNGSubStream``: the state 2^76 draws further on.

    Parameters
    ----------
    seed
        As for `nextRNGStream`.

    Returns
    -------
    ndarray
        Seven integers, for `set_random_seed`.
    """
    return _leap(seed, 76)


def _leap(seed: ArrayLike, doublings: int) -> NDArray[np.int32]:
    state = state_of_seed(seed, "seed")
    if state.item(KIND) % REJECTION != LECUYER:
        raise ArgumentError("'seed' must come from set_seed(..., kind=\"L'Ecuyer-CMRG\")")
    halves = state[FIRST_WORD : FIRST_WORD + LECUYER_WORDS].reshape(2, 3)
    for terms, factors, modulus in zip(halves, FACTORS, MODULI):
        terms[:] = _repeated_step(factors, modulus, doublings) @ terms.astype(object) % modulus
    return seed_of_state(state)


@functools.cache
def _repeated_step(factors: tuple[int, ...], modulus: int, doublings: int) -> NDArray[Any]:
    step = np.array([(0, 1, 0), (0, 0, 1), factors], dtype=object)  # Python's unbounded integers
    for _ in range(doublings):
        step = step @ step % modulus
    return step
