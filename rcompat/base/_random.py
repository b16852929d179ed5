"""R's random stream: whose it is, how it is seeded, and `runif` and `rnorm`."""

import contextlib
import itertools
import os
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
from ._settings import change_setting, setting, using_settings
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

    def __init__(self, state: State, is_seeded: bool) -> None:
        self.state = state
        self.is_seeded = is_seeded
        self.unsaved: State | None = None


def _seeded_state(seed: int) -> State:
    seed = whole_number(seed, "seed", minimum=-_LARGEST_SEED, maximum=_LARGEST_SEED)
    state = np.empty(FIRST_WORD + WORDS, dtype=np.uint32)
    state[KIND], state[POSITION] = REJECTION, WORDS
    state[FIRST_WORD:] = _SEED_MULTIPLIERS * np.uint32(seed % 2**32) + _SEED_OFFSETS
    return state


def _kind_or_current(sample_kind: str | None) -> str:
    if sample_kind is None:
        return setting("sample_kind")
    kind = match_option(sample_kind, (*_SAMPLE_KINDS, "default"), "sample_kind")
    return "Rejection" if kind == "default" else kind


def _arbitrary_state() -> State:
    return _seeded_state(secrets.randbelow(_LARGEST_SEED))


def _part_from_parent() -> None:
    """Without a seed, forked children must not all repeat their parent's draws."""
    if not _shared_stream.is_seeded:
        _shared_stream.state, _shared_stream.unsaved = _arbitrary_state(), None


_shared_stream = _Stream(_arbitrary_state(), is_seeded=False)
_current_stream = ContextVar("rcompat_stream", default=_shared_stream)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_part_from_parent)


def _current() -> _Stream:
    """The sampler is a setting; kernels find it where R keeps it, in the state."""
    current = _current_stream.get()
    current.state[KIND] = _SAMPLE_KINDS[setting("sample_kind")]
    return current


def _restart(state: State, sample_kind: str) -> None:
    change_setting("sample_kind", sample_kind, "sample_kind")
    stream()[POSITION:] = state[POSITION:]
    _current_stream.get().is_seeded = True


def stream() -> State:
    """The live state, to hand to a kernel. Call it where R's code fetches the seed."""
    current = _current()
    current.unsaved = None
    return current.state


def unsaved_stream() -> State:
    """The state for draws that R makes but never saves (randomForest's predict).

    Such draws follow on from each other, and are forgotten at the next ordinary draw.
    """
    current = _current()
    if current.unsaved is None:
        current.unsaved = current.state.copy()
    return current.unsaved


def set_seed(seed: int, sample_kind: str | None = None) -> None:
    """R's ``set.seed``.

    Parameters
    ----------
    seed
        A whole number of 32 bits.
    sample_kind
        ``"Rejection"``, or ``"Rounding"`` for the sampler of R before 3.6.0. As in R, the kind
        lasts until another is given. It also reaches workers.
    """
    _restart(_seeded_state(seed), _kind_or_current(sample_kind))


@contextlib.contextmanager
def seeded(seed: int, sample_kind: str | None = None) -> Iterator[None]:
    """Give the current thread or task a private stream, as after ``set.seed(seed)``.

    Parameters
    ----------
    seed, sample_kind
        As for `set_seed`. Neither outlasts the block.

    Returns
    -------
    A context manager.
    """
    private = _Stream(_seeded_state(seed), is_seeded=True)
    with using_settings({"sample_kind": _kind_or_current(sample_kind)}):
        token = _current_stream.set(private)
        try:
            yield
        finally:
            _current_stream.reset(token)


def get_random_seed() -> NDArray[np.int32]:
    """The stream's state.

    Returns
    -------
    ndarray
        R's ``.Random.seed``: 626 integers.
    """
    return _current().state.view(np.int32).copy()


def set_random_seed(state: ArrayLike) -> None:
    """Continue from a state of the stream, with the sampler that it names.

    Parameters
    ----------
    state
        R's ``.Random.seed``, or what `get_random_seed` gave.
    """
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
    kind = "Rounding" if values[KIND] == ROUNDING else "Rejection"
    _restart(values.astype(np.int32).view(np.uint32), kind)


@r_function("stats::runif")
def runif(n: int, min: ArrayLike = 0, max: ArrayLike = 1) -> Floats:
    """R's ``runif``.

    Parameters
    ----------
    n
        How many values to draw, or a vector of that length.
    min, max
        The limits, which are recycled.

    Returns
    -------
    ndarray
        Uniform draws from the stream.
    """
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
    """R's ``rnorm``.

    Parameters
    ----------
    n
        How many values to draw, or a vector of that length.
    mean, sd
        The means and standard deviations, which are recycled.

    Returns
    -------
    ndarray
        Normal draws from the stream.
    """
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
