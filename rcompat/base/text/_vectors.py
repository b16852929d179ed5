"""R's `print` of vectors and factors."""

from collections.abc import Iterable
from itertools import accumulate
from typing import Any

import numpy as np
import pandas as pd

from ._numbers import as_values, format_numbers, is_text
from ._strings import LINE_WIDTH, display_width, format_strings, shown, widest

_EMPTY_TYPES = {"b": "logical", "i": "integer", "u": "integer", "f": "numeric"}


def cells(values: np.ndarray, digits: int, quote: bool, na_print: str | None) -> list[str]:
    """The elements of a vector, or of one column of a matrix, as `print` shows them."""
    if is_text(values):
        return [shown(value, quote, na_print) for value in values]
    return format_numbers(values, digits, na="NA" if na_print is None else na_print)


def print_vector(
    values: Any,
    names: Iterable[Any] | None = None,
    *,
    digits: int = 7,
    quote: bool = True,
    right: bool = False,
    print_gap: int = 1,
    na_print: str | None = None,
) -> str:
    """R's `print` of a vector. A Series is named by its index, unless `names` are given."""
    if names is None and isinstance(values, pd.Series):
        names = values.index
    vector = as_values(values).ravel()
    if not vector.size:
        kind = _EMPTY_TYPES.get(vector.dtype.kind, "character")
        return f"{kind}(0)\n" if names is None else f"named {kind}(0)\n"
    texts = cells(vector, digits, quote, na_print)
    if names is not None:
        return _under_names(texts, [shown(name) for name in names], print_gap)
    return _after_positions(format_strings(texts, 0, "right" if right else "left"), print_gap)


def _under_names(texts: list[str], names: list[str], gap: int) -> str:
    width = widest(texts + names)
    per_line = max(LINE_WIDTH // (width + gap), 1)
    rows = [format_strings(row, width, "right") for row in (names, texts)]
    return "".join(
        "".join(text + " " * gap for text in row[start : start + per_line]) + "\n"
        for start in range(0, len(texts), per_line)
        for row in rows
    )


def _after_positions(texts: list[str], gap: int) -> str:
    margin = len(f"[{len(texts)}]")
    per_line = max((LINE_WIDTH - margin) // max(display_width(texts[0]) + gap, 1), 1)
    return "".join(
        f"[{start + 1}]".rjust(margin)
        + "".join(" " * gap + text for text in texts[start : start + per_line])
        + "\n"
        for start in range(0, len(texts), per_line)
    )


def print_factor(values: Any, names: Iterable[Any] | None = None) -> str:
    """R's `print` of a factor, given as a Categorical or a categorical Series."""
    factor = pd.Categorical(values)
    if len(factor):
        body = print_vector(np.asarray(factor.rename_categories(str)), names, quote=False)
    else:
        body = "ordered()\n" if factor.ordered else "factor()\n"
    levels = [shown(level) for level in factor.categories]
    return body + _levels_line(levels, " < " if factor.ordered else " ")


def _levels_line(levels: list[str], separator: str) -> str:
    room = LINE_WIDTH - len("Levels: ") - 7
    ends = accumulate(display_width(level) + len(separator) for level in levels)
    fitting = max(sum(end <= room for end in ends), 1)
    if fitting >= len(levels):
        return f"Levels: {separator.join(levels)}\n"
    kept = [*levels[: fitting - 1], "...", levels[-1]] if fitting > 1 else [levels[0], "..."]
    return f"{len(levels)} Levels: {separator.join(kept)}\n"
