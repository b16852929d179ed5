"""The arrays that the tree kernels share.

A node's rows are a slice of each predictor's *entries*. An entry packs the rank of a value (for an
unordered factor, its code), whether it is missing, and its row, so that a scan never reads ``x``.
"""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ....base._types import Bools, Floats, Ints

Records: TypeAlias = NDArray[Any]

RANK_SHIFT = 32
MISSING = 1 << 31
ROW = MISSING - 1

LEFT, UNDIRECTED, RIGHT = -1, 0, 1
ANOVA, POISSON, GINI, INFORMATION = 0, 1, 2, 3
DEEPEST = 30

#: Nodes are in preorder, so a left child follows its parent. ``right`` is 0 in a leaf. A node's
#: splits start at ``first_split``: the primary, its competitors, then its surrogates.
#: ``heavier`` is the side that the primary split sends more weight to.
NODE = np.dtype(
    [
        ("number", np.int64),
        ("size", np.int64),
        ("weight", np.float64),
        ("risk", np.float64),
        ("complexity", np.float64),
        ("value", np.float64),
        ("right", np.int64),
        ("first_split", np.int64),
        ("competitors", np.int32),
        ("surrogates", np.int32),
        ("heavier", np.int64),
    ]
)

#: ``ncat`` is the side of the values below ``cut``, or a factor's number of levels, whose sides
#: start at ``first_level`` in the tree's ``directions``.
#: A surrogate's ``improve`` is its agreement.
SPLIT = np.dtype(
    [
        ("variable", np.int32),
        ("ncat", np.int32),
        ("count", np.int64),
        ("improve", np.float64),
        ("cut", np.float64),
        ("first_level", np.int64),
        ("adj", np.float64),
    ]
)


class Inputs(NamedTuple):
    """The predictors: ``x`` has a row for each, with NaN for missing and infinite values."""

    x: Floats
    #: 0 for numbers and ordered factors.
    level_counts: Ints
    incomplete: Bools
    cost: Floats


class Target(NamedTuple):
    """The response and what scores a split on it. Arrays that the criterion lacks are empty."""

    criterion: int
    weight: Floats
    #: The weight as a split sees it: for classes, times the class's split factor.
    mass: Floats
    #: Numbers, or counts of events.
    y: Floats
    time: Floats
    shrink: float
    root_scale_errors: bool
    label: Ints
    split_factor: Floats
    risk_factor: Floats
    #: Indexed by the true class, then the predicted one.
    loss: Floats


class Rules(NamedTuple):
    minsplit: int
    minbucket: int
    maxdepth: int
    maxcompete: int
    maxsurrogate: int
    usesurrogate: int
    surrogatestyle: int
    #: False leaves out the surrogates that no row of the data can need.
    all_surrogates: bool
    #: Whether predictors that cannot be among those kept may go unscored.
    skips_losers: bool
    unit_weights: bool
    some_weightless: bool


class Even(NamedTuple):
    """The work space of `_even`."""

    # One for each row, and one for each class.
    amounts: Ints
    counts: Ints
    # One for each entry of a node. A spread is 1 over the product of the sides' sizes.
    low_sums: Ints
    low_squares: Ints
    spreads: Floats


class Scratch(NamedTuple):
    """Work space, allocated once for all trees of a fit."""

    # One item for each entry of a node.
    spare: Ints
    gains: Floats
    even: Even
    # One for each row.
    side: Ints
    centred: Floats
    left_weight: Floats
    right_weight: Floats
    # One for each predictor; a factor's sides start at its split's ``first_level``.
    estimates: Floats
    found: Records
    found_directions: Ints
    # One for each class.
    present: Ints
    class_masses: Floats
    low: Floats
    high: Floats
    # One, or one row, for each level of a factor.
    ranked: Ints
    level_rows: Ints
    level_keys: Floats
    level_sums: Floats
    #: The largest improvement so far, which R carries from tree to tree of a fit; then the
    #: smallest that was not negligible beside it.
    record: Floats
