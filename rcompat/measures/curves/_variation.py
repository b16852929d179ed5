"""How an area varies between samples: by DeLong, DeLong and Clarke-Pearson (1988), or bootstrap."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...base._arguments import check_size
from ...base._random import stream
from ...base._sums import r_sum
from ...base._types import Floats
from ._ranks import cell_counts
from ._results import Roc
from .kernels._areas import Reading, bootstrap


class Placements(NamedTuple):
    """The area, and how far from it is each row's share of the other class that it outranks."""

    area: float
    cases: Floats
    controls: Floats


def placements(curve: Roc) -> Placements:
    ranks = curve._ranks()
    controls, cases = cell_counts(ranks).reshape(-1, 2).T
    controls_below = (np.cumsum(controls) - controls / 2)[ranks.cases // 2]
    cases_above = (len(ranks.cases) - np.cumsum(cases) + cases / 2)[ranks.controls // 2]
    area = float(controls_below.sum()) / len(ranks.cases) / len(ranks.controls)
    return Placements(
        area, controls_below / len(ranks.controls) - area, cases_above / len(ranks.cases) - area
    )


def covariance(first: Placements, second: Placements) -> np.float64:
    """Of two areas from the same rows. NaN if a class has a single row."""

    def part(ours: Floats, theirs: Floats) -> float:
        return r_sum(ours * theirs) / (len(ours) - 1) / len(ours) if len(ours) > 1 else np.nan

    return np.float64(part(first.cases, second.cases) + part(first.controls, second.controls))


def replicates(
    curves: Sequence[Roc], readings: Sequence[Reading], count: int, stratified: bool, paired: bool
) -> Floats:
    """A row for each of one or two curves, and a column for each bootstrap sample."""
    check_size("the replicates", count, len(curves))
    ranks, values = [curve._ranks() for curve in curves], np.empty((count, len(curves)))
    both = (ranks[0], ranks[-1]), (readings[0], readings[-1])
    bootstrap(stream(), *both, values, stratified, paired)
    return values.T
