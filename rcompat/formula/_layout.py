"""The plan of a model matrix: how each term is coded, and what its columns are called.

It depends on the terms and the levels but not on the rows, so resampled fits share one.
"""

import functools
import itertools
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..base._types import Floats
from ._blas import Blas
from ._contrasts import TREATMENT, Contrast, contrast_matrix
from ._limits import MAX_COLUMNS, check_limit
from ._terms import Terms

#: Above this many levels, indicators come from comparing codes, not from a square table.
_MOST_TABULATED_LEVELS = 64


class Part(NamedTuple):
    """One variable within a term. A factor's ``coding`` has a row for each level and one for NA."""

    name: str
    labels: tuple[str, ...]
    coding: Floats | None = None


class Layout(NamedTuple):
    """For each term its parts and its number of columns; and the names of all those columns."""

    parts: tuple[tuple[Part, ...], ...]
    widths: tuple[int, ...]
    names: tuple[str, ...]


@functools.lru_cache(maxsize=64)
def plan_columns(
    terms: Terms,
    factors: tuple[tuple[str, tuple[str, ...], Contrast], ...],
    blocks: tuple[tuple[str, tuple[str, ...]], ...],
    intercept: bool,
    blas: Blas,
) -> Layout:
    """``factors`` holds names, levels and contrasts; ``blocks`` names and column suffixes."""
    coded = {name: (levels, contrast) for name, levels, contrast in factors}
    suffixes = dict(blocks)

    @functools.cache
    def part(variable: int, by_contrast: bool) -> Part:
        name, label = terms.names[variable], terms.variable_labels[variable]
        ends, coding = suffixes.get(name, ("",)), None
        if name in coded:
            levels, contrast = coded[name]
            ends, coding = _coding(levels, contrast if by_contrast else None, blas)
        return Part(name, tuple(label + end for end in ends), coding)

    owes_indicators = not intercept
    layout = []
    for members, margins in zip(terms.members, terms.has_margin):
        parts = []
        if not (terms.has_response and members == (0,)):
            for variable, has_margin in zip(members, margins):
                # Without an intercept, the first factor's indicators take its place.
                parts.append(part(variable, has_margin and not owes_indicators))
                owes_indicators &= terms.names[variable] not in coded
        layout.append(tuple(parts))
    widths = tuple(math.prod(len(p.labels) for p in parts) if parts else 0 for parts in layout)
    check_limit(sum(widths), MAX_COLUMNS, "columns in the model matrix")
    names = tuple(name for parts in layout if parts for name in _column_names(parts))
    return Layout(tuple(layout), widths, names)


def _coding(
    levels: tuple[str, ...], contrast: Contrast | None, blas: Blas
) -> tuple[tuple[str, ...], Floats | None]:
    if contrast is None or contrast == TREATMENT:
        ends = levels if contrast is None else levels[1:]
        if len(levels) > _MOST_TABULATED_LEVELS:
            return ends, None
        rows = np.eye(len(levels), len(ends), len(ends) - len(levels))
    else:
        block = contrast_matrix(contrast, levels, blas)
        ends, rows = block.suffixes, block.values
    return ends, np.concatenate([rows, np.full((1, len(ends)), np.nan)])


def _column_names(parts: Sequence[Part]) -> Iterator[str]:
    """Within a term, the first variable varies fastest."""
    for cell in itertools.product(*(part.labels for part in reversed(parts))):
        yield ":".join(reversed(cell))
