"""How R turns values into labels, and how it sorts labels."""

import math
import numbers
import unicodedata
from collections.abc import Iterable
from typing import Any

import numpy as np

from ._errors import ArgumentError

# The root order of the Unicode collation algorithm, as far as labels usually need it.
_PUNCTUATION = "\t\n\v\f\r _-–—,;:!¡?¿.·'‘’\"“”«»()[]{}§¶@*/\\&#%‰`´^°©®+±÷×<=>¬|~−≤≥¤¢$£¥€"
_PUNCTUATION_RANK = {character: rank for rank, character in enumerate(_PUNCTUATION)}
_ACCENTS = "\u0301\u0300\u0306\u0302\u030c\u030a\u0308\u030b\u0303\u0307\u0338\u0327\u0328\u0304"
# Letters that Unicode does not decompose, but that sort as a plain letter with an accent.
_FUSED_LETTERS = str.maketrans(
    {"ß": "s\u036fs", "æ": "a\u036fe", "œ": "o\u036fe", "ø": "o\u0338", "ł": "l\u0335"}
    | {"đ": "d\u0335", "ð": "d\u036f", "ħ": "h\u0335"}
)

_code_point_order = False


def label(value: Any) -> str:
    """R's ``as.character`` of one value: numbers get 15 significant digits."""
    if isinstance(value, str):
        return str(value)
    if isinstance(value, bool | np.bool_):
        return "TRUE" if value else "FALSE"
    if isinstance(value, numbers.Integral) or not isinstance(value, numbers.Real):
        return str(value)
    x = float(value)
    if not math.isfinite(x):
        return "NaN" if x != x else "Inf" if x > 0 else "-Inf"
    mantissa, _, exponent = f"{x + 0.0:.14e}".partition("e")
    mantissa = mantissa.rstrip("0").rstrip(".")
    decimals = max(len(mantissa.partition(".")[2]) - int(exponent), 0)
    fixed, scientific = f"{x + 0.0:.{decimals}f}", f"{mantissa}e{exponent}"
    return fixed if len(fixed) <= len(scientific) else scientific


def set_collation(order: str) -> None:
    """Choose how text is sorted into factor levels, as R's ``LC_COLLATE`` does.

    ``"ICU"``, the default, is R's order in English and most other locales: ``a, A, b, B``.
    ``"C"`` is the order of code points: ``A, B, a, b``.
    """
    global _code_point_order
    if order not in ("ICU", "C"):
        raise ArgumentError(f"'order' should be 'ICU' or 'C', not {order!r}")
    _code_point_order = order == "C"


def collation() -> str:
    """The order that `set_collation` last chose."""
    return "C" if _code_point_order else "ICU"


def sorted_labels(labels: Iterable[str]) -> list[str]:
    """R's ``sort`` of text."""
    return sorted(labels, key=collation_key)


def collation_key(text: str) -> tuple[Any, ...]:
    """Letters decide first, then accents, then case, with lower case first."""
    if _code_point_order:
        return (text,)
    letters, accents, cases = [], [], []
    for original in unicodedata.normalize("NFKD", text):
        for character in original.lower().translate(_FUSED_LETTERS):
            if unicodedata.combining(character):
                accents.append(_ACCENTS.find(character) + 1 or ord(character))
                continue
            if character in _PUNCTUATION_RANK:
                letters.append((0, _PUNCTUATION_RANK[character]))
            else:
                letters.append((2 if character.isalnum() else 1, ord(character)))
            accents.append(0)
            cases.append(original.isupper())
    return letters, accents, cases, text
