"""The functions of formulas that make factors. Parameters have R's names."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..base._columns import Column, Factor, Levels, is_na
from ..base._errors import FormulaError
from ..base._times import Times
from ..base._types import Floats, Ints
from ._limits import MAX_COLUMNS, check_limit
from ._numeric_functions import evenly_spaced
from ._traits import Traits
from ._values import (
    Integers,
    Value,
    kind_of,
    numbers,
    recycled,
    scalar,
    strings,
    switch,
    text_vector,
    to_factor,
)

_MOST_BREAK_DIGITS = 12
_NA = text_vector([None])
_NA_LEVEL = "NA"


def factor(
    x: Value,
    levels: Value | None = None,
    labels: Value | None = None,
    exclude: Value | None = _NA,
    ordered: Value | bool | None = None,
) -> Factor:
    coded = to_factor(x).drop_unused()
    is_ordered = coded.levels.ordered if ordered is None else switch(ordered, "ordered")
    if levels is not None or exclude is not _NA:
        occurring = [*coded.levels.labels, *[None] * bool(is_na(coded).any())]
        excluded = set() if exclude is None else set(strings(exclude))
        wanted = [
            text
            for text in (occurring if levels is None else strings(levels))
            if text not in excluded
        ]
        if labels is None and len(set(wanted)) < len(wanted):
            raise FormulaError("'levels' holds a level twice")
        kept = Levels(tuple(_NA_LEVEL if text is None else text for text in wanted))
        coded = (add_na(coded) if None in wanted else coded).recode(kept)
    if labels is None:
        return Factor(coded.codes, replace(coded.levels, ordered=is_ordered))
    names = _labels(labels)
    if len(names) == 1 and len(coded.levels) != 1:
        names = [f"{names[0]}{i + 1}" for i in range(len(coded.levels))]
    if len(names) != len(coded.levels):
        raise FormulaError(f"'labels' must have length 1 or {len(coded.levels)}, not {len(names)}")
    return _labelled(coded.codes, names, is_ordered)


def ordered(
    x: Value, levels: Value | None = None, labels: Value | None = None, exclude: Value | None = _NA
) -> Factor:
    return factor(x, levels, labels, exclude, ordered=True)


def as_ordered(x: Value) -> Factor:
    return x if isinstance(x, Factor) and x.levels.ordered else ordered(x)


def add_na(x: Value, ifany: Value | bool = False) -> Factor:
    """R's ``addNA``: NA becomes the last level."""
    coded = to_factor(x)
    if switch(ifany, "ifany") and not is_na(coded).any():
        return coded
    codes = np.where(is_na(coded), len(coded.levels), coded.codes)
    return _labelled(codes, [*coded.levels.labels, _NA_LEVEL], coded.levels.ordered)


def droplevels(x: Value) -> Factor:
    return _declared(x).drop_unused()


def relevel(x: Value, ref: Value) -> Factor:
    coded = _declared(x)
    labels = coded.levels.labels
    if coded.levels.ordered:
        raise FormulaError("only an unordered factor can be given another first level")
    if kind_of(ref) == "character":
        if len(wanted := strings(ref)) != 1 or wanted[0] not in labels:
            raise FormulaError(f"'ref' must be one existing level, not {wanted[:5]}")
        first = labels.index(wanted[0])
    elif 1 <= (place := scalar(ref, "ref")) <= len(labels):
        first = int(place) - 1
    else:
        raise FormulaError(f"a numeric 'ref' must lie between 1 and {len(labels)}")
    return coded.recode(coded.levels.take(sorted(range(len(labels)), key=first.__ne__)))


@Traits(row_arguments=math.inf)
def interaction(
    first: Value,
    *others: Value,
    drop: Value | bool = False,
    sep: Value | None = None,
    lex_order: Value | bool = False,
) -> Factor:
    parts = recycled(*map(to_factor, (first, *others)))
    separator = "." if sep is None else "".join(_labels(sep))
    direction = 1 if switch(lex_order, "lex.order") else -1  # by default the first varies fastest
    check_limit(math.prod(len(part.levels) for part in parts), MAX_COLUMNS, "levels")
    codes = np.zeros(len(parts[0]), dtype=np.int64)
    for part in parts[::direction]:
        codes = np.where((codes < 0) | (part.codes < 0), -1, codes * len(part.levels) + part.codes)
    cells = itertools.product(*(part.levels.labels for part in parts[::direction]))
    joined = _labelled(codes, [separator.join(cell[::direction]) for cell in cells], False)
    return joined.drop_unused() if switch(drop, "drop") else joined


def cut(
    x: Value,
    breaks: Value,
    labels: Value | None = None,
    include_lowest: Value | bool = False,
    right: Value | bool = True,
    dig_lab: Value | None = None,
    ordered_result: Value | bool = False,
) -> Column:
    if isinstance(x, Factor | Times):
        raise FormulaError("'x' must be numeric")
    values = numbers(x)
    edges = _edges(values, numbers(breaks))
    closed_right, closed_end = switch(right, "right"), switch(include_lowest, "include.lowest")
    codes = np.searchsorted(edges, values, side="left" if closed_right else "right") - 1
    codes[codes == len(edges) - 1] = -1
    if closed_end:
        codes[values == edges[0]], codes[values == edges[-1]] = 0, len(edges) - 2
    if labels is None:
        digits = 3 if dig_lab is None else int(min(max(scalar(dig_lab, "dig.lab"), 1), 50))
        names = _interval_labels(edges, digits, closed_right, closed_end)
    elif kind_of(labels) == "logical" and len(labels) == 1 and not switch(labels, "labels"):
        return np.where(codes < 0, np.nan, codes + 1).view(Integers)
    elif len(names := _labels(labels)) != len(edges) - 1:
        raise FormulaError("number of intervals and length of 'labels' differ")
    return _labelled(codes, names, switch(ordered_result, "ordered_result"))


def _edges(values: Floats, breaks: Floats) -> Floats:
    if len(breaks) == 1:
        edges = _equal_intervals(values[~np.isnan(values)], breaks[0])
    else:
        edges = np.sort(breaks[~np.isnan(breaks)])
    if len(edges) < 2 or (edges[1:] == edges[:-1]).any():
        raise FormulaError("'breaks' must be two or more distinct numbers")
    return edges


def _equal_intervals(values: Floats, count: float) -> Floats:
    """The outer edges lie a thousandth of the range beyond the extremes."""
    if not count >= 2:
        raise FormulaError("invalid number of intervals")
    check_limit(count, MAX_COLUMNS, "intervals")
    if len(values) == 0 or np.isinf(values).any():
        raise FormulaError("'x' must have a finite range")
    low, high = values.min(), values.max()
    margin = (high - low or abs(low) or 1.0) / 1000
    if low == high:
        return evenly_spaced(low - margin, high + margin, int(count) + 1)
    edges = evenly_spaced(low, high, int(count) + 1)
    edges[0], edges[-1] = low - margin, high + margin
    return edges


def _interval_labels(edges: Floats, digits: int, closed_right: bool, closed_end: bool) -> list[str]:
    for tried in range(digits, max(digits, _MOST_BREAK_DIGITS) + 1):
        ends = [f"{edge + 0.0:.{tried}g}".replace("inf", "Inf") for edge in edges]
        if len(set(ends)) == len(ends):
            break
    else:
        return [f"Range_{i}" for i in range(1, len(edges))]
    if edges[-1] == math.inf and edges[0] == -math.inf:
        ends[-1] = " Inf"  # R writes both infinities in one width
    opening, closing = "(]" if closed_right else "[)"
    names = [f"{opening}{low},{high}{closing}" for low, high in itertools.pairwise(ends)]
    if closed_end:
        outer = 0 if closed_right else -1
        names[outer] = f"[{names[outer][1:-1]}]"
    return names


def _declared(x: Value) -> Factor:
    if isinstance(x, Factor) and x.levels.from_text:  # R refuses, though the meaning is plain
        return to_factor(x)
    if not isinstance(x, Factor) or x.levels.kind != "factor":
        raise FormulaError(f"a factor is needed, not a {kind_of(x)} variable; wrap it in factor()")
    return x


def _labels(labels: Value) -> list[str]:
    names = strings(labels)
    if None in names:
        raise FormulaError("a label cannot be NA")
    return list(map(str, names))


def _labelled(codes: Ints, names: Sequence[str], is_ordered: bool) -> Factor:
    """Codes that get the same name become one level."""
    merged = Levels(tuple(dict.fromkeys(names)), is_ordered)
    return Factor(codes.astype(np.int32), Levels(tuple(names))).recode(merged)
