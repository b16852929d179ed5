"""Whether two curves come from the same rows, by pROC's rule."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ...base._errors import RDefectWarning, warn
from ...base._labels import label
from ._building import curve_of_vectors
from ._results import Roc


def are_paired(first: Roc, second: Roc) -> bool:
    """R asks that the levels and the responses be identical, in type and in names too."""
    if first.levels != second.levels or (first.response_name is None) != (
        second.response_name is None
    ):
        return False
    by_name = first.response_name is not None
    return _identical(first.original_response, second.original_response, by_name) or (
        _identical(first.response, second.response, by_name)
        and _left_out(first) == _left_out(second)
    )


def warn_if_alike(first: Roc, second: Roc) -> None:
    """For curves that R takes to be unpaired."""
    ours, theirs = first.original_response, second.original_response
    if (
        [*map(label, first.levels)] == [*map(label, second.levels)]
        and ours.index.equals(theirs.index)
        and [*map(label, ours)] == [*map(label, theirs)]
    ):
        warn(
            "the curves have the same responses, but were made in different ways, so they count as "
            "unpaired, as in R; make both alike for a paired test",
            RDefectWarning,
        )


def on_shared_rows(first: Roc, second: Roc) -> tuple[Roc, Roc]:
    """Paired curves without the rows that only one of them has."""
    if len(first._is_used) != len(second._is_used) or (first._is_used == second._is_used).all():
        return first, second
    if not _identical(first.original_response, second.original_response, by_name=False):
        return first, second
    shared = first._is_used & second._is_used
    return _rebuilt(first, shared), _rebuilt(second, shared)


def _rebuilt(curve: Roc, rows: np.ndarray) -> Roc:
    vectors = curve.original_response[rows], curve.original_predictor[rows]
    built = curve_of_vectors(*vectors, curve.levels, curve.percent, direction=curve.direction)
    area = curve._area and curve._area.under(built.sensitivities, built.specificities)
    names = {"response_name": curve.response_name, "predictor_name": curve.predictor_name}
    return replace(built, _area=area, call=curve.call, **names)  # type: ignore[arg-type]


def _identical(ours: pd.Series, theirs: pd.Series, by_name: bool) -> bool:
    levels = [list(getattr(values.dtype, "categories", ())) for values in (ours, theirs)]
    return (
        levels[0] == levels[1]
        and ours.reset_index(drop=True).equals(theirs.reset_index(drop=True))
        and (not by_name or ours.index.equals(theirs.index))
    )


def _left_out(curve: Roc) -> list[int]:
    """The incomplete rows, which R forgets once it has dropped those of a third class."""
    missing = curve.original_response.isna().to_numpy() | curve.original_predictor.isna().to_numpy()
    return np.flatnonzero(missing).tolist() if (missing | curve._is_used).all() else []
