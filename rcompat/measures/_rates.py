"""caret's ``sensitivity`` and ``specificity``."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..base._arguments import flag
from ..base._call import r_function
from ..base._columns import Levels
from ..base._errors import DataError
from ._scores import cross_counts
from ._tables import class_position, class_vectors, given_table, is_cross_table


@r_function("caret::sensitivity")
def sensitivity(
    data: ArrayLike,
    reference: ArrayLike | None = None,
    positive: str | Sequence[str] | None = None,
    na_rm: bool = True,
) -> float:
    """caret's ``sensitivity``: the share of the positive rows that are predicted as such.

    Parameters
    ----------
    data
        The predicted classes, of which there are two; or a table with the predictions in rows.
    reference
        The observed classes. After a table, the second argument is ``positive``.
    positive
        The class of interest, by default the first. With a table it may be several.
    na_rm
        Whether to leave out rows without a prediction; otherwise they are misses.

    Returns
    -------
    float
    """
    return _share_found(data, reference, positive, "positive", slice(1), na_rm)


@r_function("caret::specificity")
def specificity(
    data: ArrayLike,
    reference: ArrayLike | None = None,
    negative: str | Sequence[str] | None = None,
    na_rm: bool = True,
) -> float:
    """caret's ``specificity``: the share of the negative rows that are predicted as such.

    Parameters
    ----------
    data
        The predicted classes, of which there are two; or a table with the predictions in rows.
    reference
        The observed classes. After a table, the second argument is ``negative``.
    negative
        The classes that are not of interest, by default all but the first.
    na_rm
        Whether to leave out rows without a prediction; otherwise they are misses.

    Returns
    -------
    float
    """
    return _share_found(data, reference, negative, "negative", slice(1, None), na_rm)


def _share_found(
    data: Any, reference: Any, wanted: Any, name: str, by_default: slice, na_rm: bool
) -> float:
    if is_cross_table(data):
        table = given_table(data)
        classes, counts = list(table.index), table.to_numpy()
        wanted, sizes = reference if wanted is None else wanted, counts.sum(axis=0)
    else:
        predicted, observed = class_vectors(data, reference)
        classes = list(dict.fromkeys((*observed.levels.labels, *predicted.levels.labels)))
        if len(classes) != 2:
            raise DataError("input data must have the same two levels")
        if wanted is None:
            wanted = observed.levels.labels[by_default]
        predicted, observed = (it.recode(Levels(tuple(classes))) for it in (predicted, observed))
        counts = cross_counts(predicted, observed)
        sizes = counts.sum(axis=0) if flag(na_rm, "na_rm") else observed.counts()
    if wanted is None:
        wanted = classes[by_default]
    listed = [wanted] if np.isscalar(wanted) else wanted
    chosen = sorted({class_position(classes, each, name) for each in listed})
    size = sizes[chosen].sum()
    return float(counts[np.ix_(chosen, chosen)].sum() / size) if size > 0 else math.nan
