"""Choosing coefficients, testing them, and naming the ends of their intervals."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..base import _maths
from ..base._arguments import number, positions
from ..base._errors import ArgumentError
from ..base._labels import label
from ..base._types import Floats, Ints
from ..base.text import as_nan, r_round


def chosen_by_name(given: Any, names: Sequence[str], argument: str) -> Ints:
    """Positions from 0 for names or for an R index; all of them for None."""
    if given is None:
        return np.arange(len(names))
    wanted = list(given) if np.iterable(given) and not isinstance(given, str) else [given]
    if not all(isinstance(item, str) for item in wanted):
        return positions(wanted, len(names), argument)
    if unknown := [name for name in wanted if name not in names]:
        raise ArgumentError(f"'{argument}' names {unknown[0]!r}, which is not in the model")
    return np.array([names.index(name) for name in wanted], dtype=np.int64)


def wald_tests(estimates: pd.Series, errors: Floats, degrees: int | None) -> pd.DataFrame:
    """t tests on these degrees of freedom, or z tests if there are none."""
    from scipy.special import ndtr, stdtr

    with np.errstate(invalid="ignore", divide="ignore"):
        ratios = estimates.to_numpy() / errors
    tails = ndtr(-np.abs(ratios)) if degrees is None else stdtr(degrees, -np.abs(ratios))
    letter = "z" if degrees is None else "t"
    return pd.DataFrame(
        as_nan(np.column_stack([estimates, errors, ratios, 2 * tails])),
        estimates.index,
        ["Estimate", "Std. Error", f"{letter} value", f"Pr(>|{letter}|)"],
    )


def tails_of(level: float) -> Floats:
    """The probabilities at the ends of an interval with this coverage."""
    if not 0 < number(level, "level") < 1:
        raise ArgumentError(f"'level' must be between 0 and 1, not {level}")
    return np.array([(1 - level) / 2, 1 - (1 - level) / 2])


def percent_labels(tails: Floats) -> list[str]:
    return [f"{label(percent)} %" for percent in r_round(100 * tails, 1)]


def tidy_table(
    terms: Sequence[str], tests: Floats, limits: Any, exponentiate: bool
) -> pd.DataFrame:
    """broom's columns for the four of `wald_tests`, and for the limits unless they are None."""
    table = pd.DataFrame(tests, columns=["estimate", "std.error", "statistic", "p.value"])
    table.insert(0, "term", list(terms))
    if limits is not None:
        table[["conf.low", "conf.high"]] = np.asarray(limits).reshape(-1, 2)
    if exponentiate:
        on_link_scale = table.columns.intersection(["estimate", "conf.low", "conf.high"])
        table[on_link_scale] = _maths.exp(table[on_link_scale])
    return table
