"""R's ``rpart.control``."""

from collections.abc import Mapping
from dataclasses import asdict, fields
from typing import Any

import numpy as np

from ...base._arguments import LARGEST_COUNT, number, numeric_vector, whole_number
from ...base._call import check_keywords, r_function
from ...base._errors import ArgumentError, warn
from ...base._labels import label
from ...base._storage import result
from ...base._types import Ints
from .kernels._layout import DEEPEST


class _Default(int):
    """A default that can be told from the same number given by the caller."""


_DEFAULT_MINSPLIT = _Default(20)


@result
class RpartControl:
    """The settings of a tree's growth: what R's ``rpart.control`` returns."""

    minsplit: int
    minbucket: int
    cp: float
    maxcompete: int
    maxsurrogate: int
    usesurrogate: int
    surrogatestyle: int
    maxdepth: int
    xval: int | Ints

    def __repr__(self) -> str:
        settings = ", ".join(f"{name}={value!r}" for name, value in asdict(self).items())
        return f"rpart_control({settings})"

    def _r_text(self) -> str:
        usual = asdict(rpart_control(self.minsplit)) | {"minsplit": _DEFAULT_MINSPLIT}
        changed = (
            f"{name} = {name if np.ndim(value) else label(value)}"
            for name, value in asdict(self).items()
            if np.ndim(value) or value != usual[name]
        )
        return f"rpart.control({', '.join(changed)})"


SETTINGS = frozenset(field.name for field in fields(RpartControl))


@r_function("rpart::rpart.control")
def rpart_control(
    minsplit: int = _DEFAULT_MINSPLIT,
    minbucket: int | None = None,
    cp: float = 0.01,
    maxcompete: int = 4,
    maxsurrogate: int = 5,
    usesurrogate: int = 2,
    xval: Any = 10,
    surrogatestyle: int = 0,
    maxdepth: int = 30,
) -> RpartControl:
    """R's ``rpart.control``: the settings of `rpart`.

    Parameters
    ----------
    minsplit, minbucket
        The fewest rows in a node that is split, and in a leaf. Either one, given alone, sets the
        other at three to one.
    cp
        The least share of the root's risk that a split must save.
    maxcompete, maxsurrogate
        How many runners-up and surrogates are kept for a split.
    usesurrogate
        A row that lacks the split's variable stops (0), follows surrogates (1), or failing those
        the majority (2).
    xval
        A number of folds, or each row's fold from 1.
    surrogatestyle
        Rank surrogates by their count of agreeing rows (0), or by its share of the known ones (1).
    maxdepth
        The greatest depth; the root's is 0.

    Returns
    -------
    RpartControl
    """
    fewest_to_split = number(minsplit, "minsplit", minimum=0, maximum=LARGEST_COUNT)
    if minbucket is None:
        minbucket = round(fewest_to_split / 3)
    elif minsplit is _DEFAULT_MINSPLIT:
        fewest_to_split = 3 * number(minbucket, "minbucket")
    return RpartControl(
        minsplit=int(fewest_to_split),
        minbucket=whole_number(minbucket, "minbucket", truncate=True),
        cp=number(cp, "cp"),
        maxcompete=_within(maxcompete, "maxcompete", LARGEST_COUNT, otherwise=0),
        maxsurrogate=whole_number(maxsurrogate, "maxsurrogate", truncate=True),
        usesurrogate=_within(usesurrogate, "usesurrogate", 2, otherwise=2),
        surrogatestyle=_within(surrogatestyle, "surrogatestyle", 1, otherwise=0),
        maxdepth=whole_number(maxdepth, "maxdepth", minimum=1, maximum=DEEPEST),
        xval=checked_xval(xval),
    )


def as_control(control: Any) -> RpartControl:
    """A checked copy of a control object, or of a dict of some of its settings."""
    if isinstance(control, RpartControl):
        control = vars(control)
    if not isinstance(control, Mapping):
        raise ArgumentError("'control' must come from rpart_control(), or be a dict of settings")
    check_keywords("rpart_control", control, SETTINGS)
    return rpart_control(**control)


def checked_xval(xval: Any) -> int | Ints:
    """A number of folds, or each row's fold."""
    if xval is None:
        return 0
    if type(xval) is int or np.isscalar(xval):
        return _within(xval, "xval", LARGEST_COUNT, otherwise=0)
    folds = numeric_vector(xval, "xval")
    if len(folds) == 1 or (folds < 0).any():
        return checked_xval(folds.min())
    return np.minimum(folds, LARGEST_COUNT).astype(np.int64)


def _within(value: Any, name: str, largest: int, otherwise: int) -> int:
    checked = whole_number(value, name, minimum=-LARGEST_COUNT, truncate=True)
    if 0 <= checked <= largest:
        return checked
    warn(f"the value of '{name}' is out of range; {otherwise} is used instead")
    return otherwise
