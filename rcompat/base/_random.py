"""R's random stream: whose it is, how it is seeded, and `runif` and `rnorm`."""

import contextlib
import itertools
import secrets
from collections.abc import Iterator
from contextvars import ContextVar
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..jit._compile import kernel
from ._arguments import match_option, numeric_vector, whole_number
from ._call import r_function
from ._draws import FIRST_WORD, KIND, POSITION, REJECTION, ROUNDING, WORDS, norm_rand, unif_rand
from ._errors import ArgumentError, warn
from ._types import Bools, Floats, State

_SAMPLE_KINDS = {"Rejection": REJECTION, "Rounding": ROUNDING}
_LARGEST_SEED = 2**31 - 1


def _seeding_terms(start: int, increment: int) -> NDArray[np.uint32]:
    terms = itertools.accumulate(
        range(51 + WORDS), lambda term, _: (69069 * term + increment) % 2**32, initial=start
    )
    return np.array(list(terms)[-WORDS:], dtype=np.uint32)


# R fills the state from a congruential sequence, so each word is linear in the seed.
_SEED_MULTIPLIERS, _SEED_OFFSETS = _seeding_terms(1, 0), _seeding_terms(0, 1)


class _Stream:
    """The saved state, and the copy that draws continue from when R does not save them."""

    def __init__(self, state: State) -> None:
        self.state = state
        self.unsaved: State | None = None


def _seeded_state(seed: int, kind: int) -> State:
    seed = whole_number(seed, "seed", minimum=-_LARGEST_SEED, maximum=_LARGEST_SEED)
    state = np.empty(FIRST_WORD + WORDS, dtype=np.uint32)
    state[KIND], state[POSITION] = kind, WORDS
    state[FIRST_WORD:] = _SEED_MULTIPLIERS * np.uint32(seed % 2**32) + _SEED_OFFSETS
    return state


def _kind_code(sample_kind: str) -> int:
    return _SAMPLE_KINDS[match_option(sample_kind, _SAMPLE_KINDS, "sample_kind")]


_shared_stream = _Stream(_seeded_state(secrets.randbelow(_LARGEST_SEED), REJECTION))
_current_stream = ContextVar("rcompat_stream", default=_shared_stream)


def stream() -> State:
    """The live state, to hand to a kernel. Call it where R's code fetches the seed."""
    current = _current_stream.get()
    current.unsaved = None
    return current.state


def unsaved_stream() -> State:
    """The state for draws that R makes but never saves (randomForest's predict).

    Such draws follow on from each other, and are forgotten at the next ordinary draw.
    """
    current = _current_stream.get()
    if current.unsaved is None:
        current.unsaved = current.state.copy()
    return current.unsaved


def set_seed(seed: int, sample_kind: str = "Rejection") -> None:
    """R's ``set.seed``. ``sample_kind="Rounding"`` is the sampler of R before 3.6.0."""
    stream()[:] = _seeded_state(seed, _kind_code(sample_kind))


@contextlib.contextmanager
def seeded(seed: int, sample_kind: str = "Rejection") -> Iterator[None]:
    """Give the current thread or task a private stream, as after ``set.seed(seed)``."""
    token = _current_stream.set(_Stream(_seeded_state(seed, _kind_code(sample_kind))))
    try:
        yield
    finally:
        _current_stream.reset(token)


def get_random_seed() -> NDArray[np.int32]:
    """The stream's state as R's ``.Random.seed``: 626 integers."""
    return _current_stream.get().state.view(np.int32).copy()


def set_random_seed(state: ArrayLike) -> None:
    """Continue from R's ``.Random.seed``."""
    # R shows the word 0x80000000 as NA.
    values = np.nan_to_num(numeric_vector(state, "state", finite=False), nan=-(2.0**31))
    if len(values) == 0 or values[KIND] not in _SAMPLE_KINDS.values():
        raise ArgumentError(
            f"'state' must start with {REJECTION} or {ROUNDING}: only R's default generator "
            "(Mersenne-Twister with Inversion) is supported"
        )
    if len(values) != FIRST_WORD + WORDS:
        raise ArgumentError(f"'state' must hold {FIRST_WORD + WORDS} integers, not {len(values)}")
    if (values != np.trunc(values)).any() or values.min() < -(2**31) or values.max() >= 2**31:
        raise ArgumentError("'state' must hold 32-bit integers")
    if not 1 <= values[POSITION] <= WORDS or not values[FIRST_WORD:].any():
        raise ArgumentError("'state' is not a state that R's generator can be in")
    stream()[:] = values.astype(np.int32).view(np.uint32)


@r_function("stats::runif")
def runif(n: int, min: ArrayLike = 0, max: ArrayLike = 1) -> Floats:
    """R's ``runif``. The limits are recycled."""
    low, high = _recycled(n, min=min, max=max)
    valid = np.isfinite(low) & np.isfinite(high) & (low <= high)
    draws = _uniforms(stream(), valid & (low < high))
    with np.errstate(invalid="ignore"):
        return _blank_invalid(low + (high - low) * draws, valid)


def uniforms(count: int) -> Floats:
    """``runif(count)`` without its checks, which cost more than a small fit's draws."""
    return _uniforms(stream(), np.ones(count, dtype=np.bool_))


@r_function("stats::rnorm")
def rnorm(n: int, mean: ArrayLike = 0, sd: ArrayLike = 1) -> Floats:
    """R's ``rnorm``. ``mean`` and ``sd`` are recycled."""
    centre, spread = _recycled(n, mean=mean, sd=sd)
    valid = ~np.isnan(centre) & np.isfinite(spread) & (spread >= 0)
    draws = _normals(stream(), valid & (spread > 0) & np.isfinite(centre))
    with np.errstate(invalid="ignore"):
        return _blank_invalid(centre + spread * draws, valid)


def _recycled(n: Any, **parameters: ArrayLike) -> list[Floats]:
    count = whole_number(n, "n", minimum=0) if np.ndim(n) == 0 else len(n)
    recycled = []
    for name, value in parameters.items():
        vector = numeric_vector(value, name, finite=False)
        if len(vector) == 0:
            raise ArgumentError(f"'{name}' is empty")
        recycled.append(np.tile(vector, -(-count // len(vector)))[:count])
    return recycled


def _blank_invalid(values: Floats, valid: Bools) -> Floats:
    if not valid.all():
        warn("NAs produced")
        values[~valid] = np.nan
    return values


@kernel
def _uniforms(state: State, wanted: Bools) -> Floats:
    values = np.empty(len(wanted))
    for i in range(len(wanted)):
        values[i] = unif_rand(state) if wanted[i] else 0.0
    return values


@kernel
def _normals(state: State, wanted: Bools) -> Floats:
    values = np.empty(len(wanted))
    for i in range(len(wanted)):
        values[i] = norm_rand(state) if wanted[i] else 0.0
    return values
