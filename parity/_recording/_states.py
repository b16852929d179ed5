"""The random states of a recording, of which many are stored as a place further on."""

import contextlib

import numpy as np
from numpy.typing import NDArray

import rcompat
from rcompat import ReadError
from rcompat.robject import Fields

State = NDArray[np.int32]
_WORDS = 624
#: R's codes of its default generator, with its two samplers.
_KINDS = (10403, 403)
#: More than R can draw in the second that a step with such a state has taken at most.
_MOST_BLOCKS = 1_000_000


class States:
    """Takes them in the order in which `note_state` in stream.R wrote them."""

    def __init__(self) -> None:
        self._last: State = np.empty(0, np.int32)

    def next(self, noted: Fields) -> State:
        if "whole" not in noted and "words" not in noted:
            return self._last
        if "whole" in noted:
            noted.check(noted["whole"].kind == "integer", "whole")
            self._last = noted["whole"].value.astype(np.int32)
            return self._last
        noted.check(noted["words"].kind == "integer" and noted["words"].length == 4, "words")
        words, start = noted["words"].value, self._last
        if "seed" in noted:
            with rcompat.seeded(noted.integer("seed", low=-(2**31) + 1)):
                start = rcompat.get_random_seed()
        noted.check(len(start) == 2 + _WORDS, "words")
        self._last = np.concatenate([words[:2], _block_from(start[2:], words[2:])]).astype(np.int32)
        return self._last


def is_supported(state: State) -> bool:
    if len(state) == 2 + _WORDS and state[0] in _KINDS:
        return True
    with rcompat.seeded(1), contextlib.suppress(rcompat.ArgumentError):
        rcompat.set_random_seed(state)
        return True
    return False


def _block_from(block: State, first_words: State) -> State:
    """The Mersenne Twister's first block from this one on that starts with these words."""
    generator = np.random.MT19937(0)
    key = block.astype(np.int32).view(np.uint32)
    generator.state = {"bit_generator": "MT19937", "state": {"key": key, "pos": _WORDS}}
    wanted = first_words.astype(np.int32).view(np.uint32).tolist()
    for _ in range(_MOST_BLOCKS):
        if key[:2].tolist() == wanted:
            return key.view(np.int32)
        generator.random_raw(_WORDS, output=False)
        key = generator.state["state"]["key"]
    raise ReadError("a random state does not follow from the one before")
