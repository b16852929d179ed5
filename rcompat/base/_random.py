"""R's random stream: whose it is, which generator it has, and how it is seeded."""

import contextlib
import itertools
import os
import secrets
from collections.abc import Iterator
from contextvars import ContextVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..jit._compile import kernel
from ._arguments import match_option, numeric_vector, whole_number
from ._draws import (
    FIRST_WORD,
    KIND,
    LECUYER,
    LECUYER_WORDS,
    MODULI,
    POSITION,
    REJECTION,
    ROUNDING,
    TWISTER,
    WORDS,
    unif_rand,
)
from ._errors import ArgumentError
from ._settings import change_setting, setting, using_settings
from ._types import Floats, State

#: The first of each is R's default.
_GENERATORS = {"Mersenne-Twister": TWISTER, "L'Ecuyer-CMRG": LECUYER}
_SAMPLERS = {"Rejection": REJECTION, "Rounding": ROUNDING}
_KINDS = {
    _GENERATORS[generator] + _SAMPLERS[sampler]: {"rng_kind": generator, "sample_kind": sampler}
    for generator in _GENERATORS
    for sampler in _SAMPLERS
}
_LARGEST_SEED = 2**31 - 1


def _seeding_terms(start: int, increment: int) -> NDArray[np.uint32]:
    terms = itertools.accumulate(
        range(51 + WORDS), lambda term, _: (69069 * term + increment) % 2**32, initial=start
    )
    return np.array(list(terms)[50:], dtype=np.uint32)


# R fills the state from a congruential sequence, so each word is linear in the seed. The
# terms are laid out as a state is: R's first one falls on the position.
_SEED_MULTIPLIERS, _SEED_OFFSETS = _seeding_terms(1, 0), _seeding_terms(0, 1)


class _Stream:
    """The saved state, and the copy that draws continue from when R does not save them."""

    def __init__(self, state: State, is_seeded: bool) -> None:
        self.state = state
        self.is_seeded = is_seeded
        self.unsaved: State | None = None


def _state_of(code: int, words: NDArray[np.uint32], position: int = WORDS) -> State:
    state = np.zeros(FIRST_WORD + WORDS, dtype=np.uint32)
    state[KIND], state[POSITION] = code, position
    state[FIRST_WORD : FIRST_WORD + len(words)] = words
    return state


def _seeded_state(seed: int, code: int) -> State:
    state = _SEED_MULTIPLIERS * np.uint32(seed % 2**32)
    state += _SEED_OFFSETS
    if code % REJECTION == LECUYER:
        terms = state[POSITION:]
        return _state_of(code, terms[terms < min(MODULI)][:LECUYER_WORDS])
    state[KIND], state[POSITION] = code, WORDS
    return state


def _checked_seed(seed: int) -> int:
    return whole_number(seed, "seed", minimum=-_LARGEST_SEED, maximum=_LARGEST_SEED)


def _chosen(value: str | None, codes: dict[str, int], current: str, argument: str) -> int:
    if value is None:
        return codes[setting(current)]
    name = match_option(value, (*codes, "default"), argument)
    return codes[next(iter(codes)) if name == "default" else name]


def _kind_code(kind: str | None, normal_kind: str | None, sample_kind: str | None) -> int:
    """R's code for the kinds that are given, and otherwise for those in force."""
    if normal_kind is not None:
        match_option(normal_kind, ("Inversion", "default"), "normal_kind")
    generator = _chosen(kind, _GENERATORS, "rng_kind", "kind")
    return generator + _chosen(sample_kind, _SAMPLERS, "sample_kind", "sample_kind")


def _code_for_seeding(second: str | None, kind: str | None, normal_kind: str | None) -> int:
    """In R the argument after the seed is the generator, so its name is understood there too."""
    if kind is None and isinstance(second, str) and second[:1] in ("M", "L"):
        return _kind_code(second, normal_kind, None)
    return _kind_code(kind, normal_kind, second)


def _arbitrary_state() -> State:
    return _seeded_state(secrets.randbelow(_LARGEST_SEED), _kind_code(None, None, None))


def _part_from_parent() -> None:
    """Without a seed, forked children must not all repeat their parent's draws."""
    if not _shared_stream.is_seeded:
        _shared_stream.state, _shared_stream.unsaved = _arbitrary_state(), None


_shared_stream = _Stream(_arbitrary_state(), is_seeded=False)
_current_stream = ContextVar("rcompat_stream", default=_shared_stream)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_part_from_parent)


def _current() -> _Stream:
    """The kinds are settings; kernels find them where R keeps them, in the state."""
    current = _current_stream.get()
    generator = _GENERATORS[setting("rng_kind")]
    if current.state.item(KIND) % REJECTION != generator:  # a worker has been told of a change
        _hand_over(current, generator)
    current.state[KIND] = generator + _SAMPLERS[setting("sample_kind")]
    return current


def _hand_over(current: _Stream, code: int) -> None:
    """R seeds a newly chosen generator with one draw of the last."""
    seed = int(_uniforms(current.state, 1)[0] * (2**32 - 1))
    current.state[:], current.unsaved = _seeded_state(seed, code), None


def _adopt_kinds(code: int) -> None:
    for name, value in _KINDS[code].items():
        if value != setting(name):
            change_setting(name, value, name)


def _restart(state: State) -> None:
    _adopt_kinds(state.item(KIND))
    current = _current_stream.get()
    current.state[:], current.unsaved, current.is_seeded = state, None, True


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


def set_seed(
    seed: int,
    sample_kind: str | None = None,
    *,
    kind: str | None = None,
    normal_kind: str | None = None,
) -> None:
    """R's ``set.seed``. As in R, a kind lasts until another is given. It also reaches workers.

    Parameters
    ----------
    seed
        A whole number of 32 bits.
    sample_kind
        ``"Rejection"``, or ``"Rounding"`` for the sampler of R before 3.6.0. A generator's name
        in this place is taken for ``kind``.
    kind
        The generator: ``"Mersenne-Twister"`` or ``"L'Ecuyer-CMRG"``.
    normal_kind
        Only R's default, ``"Inversion"``.
    """
    _restart(_seeded_state(_checked_seed(seed), _code_for_seeding(sample_kind, kind, normal_kind)))


def RNGkind(
    kind: str | None = None, normal_kind: str | None = None, sample_kind: str | None = None
) -> list[str]:
    """R's ``RNGkind``. Naming a generator seeds it from the stream, even if it is in use already.

    Parameters
    ----------
    kind, normal_kind, sample_kind
        As for `set_seed`; None leaves each as it is.

    Returns
    -------
    list of str
        The three kinds before the call.
    """
    before = [setting("rng_kind"), "Inversion", setting("sample_kind")]
    code = _kind_code(kind, normal_kind, sample_kind)
    if kind is not None:
        _hand_over(_current(), code)
    _adopt_kinds(code)
    return before


@contextlib.contextmanager
def seeded(seed: int, sample_kind: str | None = None, *, kind: str | None = None) -> Iterator[None]:
    """Give the current thread or task a private stream, as after ``set.seed(seed)``.

    Parameters
    ----------
    seed, sample_kind, kind
        As for `set_seed`. None of them outlasts the block.

    Returns
    -------
    A context manager.
    """
    code = _code_for_seeding(sample_kind, kind, None)
    private = _Stream(_seeded_state(_checked_seed(seed), code), is_seeded=True)
    with using_settings(_KINDS[code]):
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
        R's ``.Random.seed``: 626 integers, or 7 for L'Ecuyer's generator.
    """
    return seed_of_state(_current().state)


def set_random_seed(state: ArrayLike) -> None:
    """Continue from a state of the stream, with the generator and the sampler that it names.

    Parameters
    ----------
    state
        R's ``.Random.seed``, or what `get_random_seed` or `nextRNGStream` gave.
    """
    _restart(state_of_seed(state, "state"))


def seed_of_state(state: State) -> NDArray[np.int32]:
    """A state as R's ``.Random.seed``."""
    if state.item(KIND) % REJECTION == LECUYER:
        return np.delete(state[: FIRST_WORD + LECUYER_WORDS], POSITION).view(np.int32)
    return state.view(np.int32).copy()


def state_of_seed(seed: ArrayLike, name: str) -> State:
    """R's ``.Random.seed``, checked, as a state."""
    # R shows the word 0x80000000 as NA.
    values = numeric_vector(seed, name, finite=False)
    values[np.isnan(values)] = -(2.0**31)
    if len(values) == 0 or values[KIND] not in _KINDS:
        raise ArgumentError(
            f"'{name}' must start with one of {', '.join(map(str, _KINDS))}: the generator must be "
            "Mersenne-Twister or L'Ecuyer-CMRG, with normals by Inversion"
        )
    code = int(values[KIND])
    is_lecuyer = code % REJECTION == LECUYER
    length = 1 + LECUYER_WORDS if is_lecuyer else FIRST_WORD + WORDS
    if len(values) != length:
        raise ArgumentError(f"'{name}' must hold {length} integers, not {len(values)}")
    if (values != np.trunc(values)).any() or values.min() < -(2**31) or values.max() >= 2**31:
        raise ArgumentError(f"'{name}' must hold 32-bit integers")
    words = values.astype(np.int32).view(np.uint32)
    if is_lecuyer:
        largest = words[1:].reshape(2, 3).max(axis=1)
        if ((largest > 0) & (largest < MODULI)).all():
            return _state_of(code, words[1:])
    elif 1 <= words[POSITION] <= WORDS and words[FIRST_WORD:].any():
        return words
    raise ArgumentError(f"'{name}' is not a state that R's generator can be in")


def uniforms(count: int) -> Floats:
    """``runif(count)`` without its checks, which cost more than a small fit's draws."""
    return _uniforms(stream(), int(count))


@kernel
def _uniforms(state: State, count: int) -> Floats:
    values = np.empty(count)
    for i in range(count):
        values[i] = unif_rand(state)
    return values
