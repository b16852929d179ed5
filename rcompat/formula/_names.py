"""R's ``make.names``."""

import unicodedata
from collections.abc import Sequence

from ._syntax import is_syntactic

_LETTER_LIKE = {"Lu", "Ll", "Lt", "Lm", "Lo", "Nl", "Nd", "Mc"}
# The combining classes of vowel signs and points, which the C library counts as letters.
_VOWEL_CLASSES = {0, *range(10, 37), 84, 91, 103, 118, 129, 130, 132}
_VARIATION_SELECTORS = range(0xFE00, 0xFE10)


def make_names(names: Sequence[str]) -> list[str]:
    """``make.names(names, unique = TRUE)``. A name that was valid keeps its spelling if it can."""
    valid = list(map(_valid_name, names))
    taken, next_number = set(valid), dict.fromkeys(valid, 0)
    for place in sorted(range(len(names)), key=lambda place: valid[place] != names[place]):
        stem, number = valid[place], next_number[valid[place]]
        if number:
            while f"{stem}.{number}" in taken:
                number += 1
            valid[place] = f"{stem}.{number}"
            taken.add(valid[place])
        next_number[stem] = number + 1
    return valid


def _valid_name(name: str) -> str:
    first, second = name[:1], name[1:2]
    starts_well = not "0" <= second <= "9" if first == "." else first and _is_letter(first)
    kept = "".join(c if c in "0123456789_" or _is_letter(c) else "." for c in name)
    name = kept if starts_well else f"X{kept}"
    is_reserved = name.isascii() and name[0] != "." and not is_syntactic(name)
    return f"{name}." if is_reserved else name


def _is_letter(character: str) -> bool:
    if character.isascii():
        return character.isalpha()
    category = unicodedata.category(character)
    if category == "Mn" and ord(character) not in _VARIATION_SELECTORS:
        return unicodedata.combining(character) in _VOWEL_CLASSES
    return category in _LETTER_LIKE
