"""How far the port's random stream is from R's."""

import functools
import itertools

import numpy as np
from numpy.typing import NDArray

import rcompat

from .._recording._model import Recording, Step
from ._mismatch import Mismatch, counted

State = NDArray[np.int32]
#: The search widens, since most streams that are out of step are so by a few draws.
_WINDOWS = (2_000, 200_000, 5_000_000)
_FINGERPRINT = 3


def stream_mismatch(step: Step, port: State, seed: int | None) -> Mismatch | None:
    """``seed`` is that of the script's last ``set.seed`` before the step.

    Another seed does not matter to a step that draws nothing. Being out of step with the same
    seed does, since the script's own draws then differ.
    """
    r = step.state_before
    if r is None or np.array_equal(r, port):
        return None
    if r[0] != port[0]:
        detail = f"R's generator or sampler is of kind {r[0]}, the port's of kind {port[0]}"
        remedy = "give set_seed the kind or sample_kind that the R script chose"
        return Mismatch("stream", detail, remedy, certain=step.draws)
    ahead = draws_ahead(r.tobytes(), port.tobytes(), is_thorough=step.draws)
    if ahead == 0:
        return None
    if ahead is None:
        detail = "the port's random stream is not R's: it has another seed, or none"
        remedy = f"call rcompat.set_seed({seed}) where the R script calls set.seed; "
        remedy += "NumPy's seed does not reach this stream"
        if seed is None:
            remedy = "the R script has set no seed here, so set one in both scripts or in neither"
        return Mismatch("stream", detail, remedy, certain=step.draws)
    detail = f"the port's random stream is {counted(abs(ahead), 'draw')} "
    if ahead > 0:
        remedy = "the port draws where R does not, or lacks a set_seed; mend that before this call"
        return Mismatch("stream", f"{detail}ahead of R's", remedy)
    remedy = "draw with rcompat's sample, runif and rnorm wherever R draws, not with NumPy, "
    remedy += "pandas or scikit-learn"
    if step.arguments_draw:
        remedy += "; this call's arguments draw, and R evaluates some of them more than once"
    return Mismatch("stream", f"{detail}behind R's", remedy)


@functools.lru_cache(maxsize=64)
def draws_ahead(r: bytes, port: bytes, is_thorough: bool = True) -> int | None:
    """The uniform draws from R's state to the port's; negative if it is behind, None if too far."""
    for window in _WINDOWS if is_thorough else _WINDOWS[:-1]:
        for sign, start, end in ((1, r, port), (-1, port, r)):
            draws, wanted = _next_draws(start, window), _next_draws(end, _FINGERPRINT)
            for place in np.flatnonzero(draws == wanted[0]):
                if np.array_equal(draws[place : place + _FINGERPRINT], wanted):
                    return sign * int(place)
    return None


def _next_draws(state: bytes, count: int) -> NDArray[np.float64]:
    with rcompat.seeded(1):
        rcompat.set_random_seed(np.frombuffer(state, dtype=np.int32))
        return rcompat.runif(count)


def start_as_r(recording: Recording) -> tuple[str, ...]:
    """If R drew before it set a seed, start the stream where R's started, and say so."""
    start = recording.start_state
    unseeded = itertools.takewhile(lambda step: step.seeding is None, recording.steps)
    states = (step.state_after for step in unseeded if step.state_after is not None)
    if start is None or all(np.array_equal(start, state) for state in states):
        return ()
    rcompat.set_random_seed(start)
    return (
        "The R script draws without a seed, so the port was started from R's random state. "
        "Run alone, neither script repeats its results.",
    )
