"""Short names for a factor's levels, as rpart's ``minlength`` asks for them."""

import string
from collections import Counter
from collections.abc import Callable, Sequence

_VOWELS = "aeiouàáâãäåèéêëìíîïòóôõöøùúûü"
#: What R's ``abbreviate`` drops, in turn, and whether only from the end of a word.
_EXPENDABLE: tuple[tuple[Callable[[str], bool], bool], ...] = (
    (_VOWELS.__contains__, True),
    (_VOWELS.__contains__, False),
    (str.islower, True),
    (str.islower, False),
    (lambda _: True, False),
)


def short_labels(labels: Sequence[str], minlength: int) -> list[str]:
    """Whole for 0, a letter each for 1, and else abbreviated as far as they stay distinct."""
    if minlength == 0:
        return list(labels)
    if minlength == 1:
        return [string.ascii_letters[min(place, 51)] for place in range(len(labels))]
    short = [_shortened(text, minlength) for text in labels]
    for length in range(minlength + 1, max(map(len, labels)) + 1):
        uses = Counter(short)
        short = [_shortened(t, length) if uses[s] > 1 else s for t, s in zip(labels, short)]
    return short


def _shortened(text: str, length: int) -> str:
    """Letters go from the right, but never a word's first. Spaces go last, and as needed."""
    words = [list(word) for word in text.strip().split(" ")]
    excess = sum(map(len, words)) - length
    for expendable, from_the_end in _EXPENDABLE:
        for word in reversed(words):
            for place in range(len(word) - 1, 0, -1):
                is_placed = place == len(word) - 1 or not from_the_end
                if excess > 0 and is_placed and expendable(word[place]):
                    del word[place]
                    excess -= 1
    pieces, spaces = ["".join(word) for word in words], max(-excess, 0)
    return " ".join(pieces[: spaces + 1]) + "".join(pieces[spaces + 1 :])
