"""Which rows each resample holds, and which seed each fit gets."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from ...base._arguments import flag, whole_number
from ...base._call import r_function
from ...base._columns import Column
from ...base._errors import ArgumentError
from ...base._sample import sample_positions
from ...base._types import Ints
from ...conversion import RList
from ...declarations import public
from ..splits import numbered
from ._control import TrainControl

_LARGEST_SEED = 1_000_000
_METHODS = "boot, boot632, cv, repeatedcv, LGOCV, LOOCV, timeslice, oob, none"


@r_function("caret::createTimeSlices")
def createTimeSlices(
    y: ArrayLike, initialWindow: int, horizon: int = 1, fixedWindow: bool = True, skip: int = 0
) -> RList:
    """caret's ``createTimeSlices``: training windows that roll on, each with the rows that follow.

    Parameters
    ----------
    y
        A vector in the order of time.
    initialWindow, horizon
        The number of rows in the first training set, and in each test set.
    fixedWindow
        Whether a window keeps its length. If not, each starts at the first row.
    skip
        How many windows to leave out between two that are kept.

    Returns
    -------
    RList
        ``train`` and ``test``, which each hold the slices' rows, from 1.
    """
    width = whole_number(initialWindow, "initialWindow", minimum=1)
    horizon, is_fixed = (
        whole_number(horizon, "horizon", minimum=1),
        flag(fixedWindow, "fixedWindow"),
    )
    ends = range(width, len(y) - horizon + 1, whole_number(skip, "skip") + 1)  # type: ignore[arg-type]
    if not ends:
        raise ArgumentError("'initialWindow' and 'horizon' together exceed the number of rows")
    digits = len(str(ends[-1]))
    training, testing = RList(), RList()
    for end in ends:
        training[f"Training{end:0{digits}}"] = np.arange(end - width if is_fixed else 0, end) + 1
        testing[f"Testing{end:0{digits}}"] = np.arange(end, end + horizon) + 1
    return RList(train=training, test=testing)


def with_rows(control: TrainControl, y: Column) -> TrainControl:
    """The control with ``index`` and ``indexOut`` filled in. This draws from the stream."""
    n = len(y)
    if control.indexFinal is not None:
        _check_within({"": control.indexFinal}, n, "indexFinal")
    if control.method == "oob":
        return control
    kept, held_out = control.index or _training_rows(control, y), control.indexOut
    _check_within(kept, n, "index")
    if control.method == "apparent":
        held_out = {"all": np.arange(1, n + 1)}
    elif held_out is None and control.method.lower() == "timeslice":
        held_out = dict(_slices(control, y)["test"])
    elif held_out is None:
        others = (np.flatnonzero(np.bincount(rows - 1, minlength=n) == 0) for rows in kept.values())
        held_out = {name: rows + 1 for name, rows in zip(numbered("Resample", len(kept)), others)}
    _check_within(held_out, n, "indexOut")
    if len(held_out) < len(kept):
        raise ArgumentError(f"'index' has {len(kept)} resamples, but 'indexOut' {len(held_out)}")
    return replace(control, index=kept, indexOut=held_out)


def _training_rows(control: TrainControl, y: Column) -> dict[str, Ints]:
    every_row = np.arange(1, len(y) + 1)
    match control.method.lower():
        case "none":
            return {"Resample1": every_row}
        case "apparent":
            return {"all": every_row}
        case "cv" | "alt_cv":
            sets = public("createFolds")(y, control.number, returnTrain=True)
        case "loocv":
            sets = public("createFolds")(y, len(y), returnTrain=True)
        case "repeatedcv":
            sets = public("createMultiFolds")(y, control.number, control.repeats or 1)
        case "boot" | "boot632":
            sets = public("createResample")(y, control.number)
        case "lgocv":
            sets = public("createDataPartition")(y, control.number, control.p)
        case "test":
            sets = public("createDataPartition")(y, 1, control.p)
        case "timeslice":
            sets = _slices(control, y)["train"]
        case _:
            raise ArgumentError(
                f"'{control.method}' is not a resampling method; give 'index', or one of {_METHODS}"
            )
    return {name: np.asarray(rows) for name, rows in sets.items()}


def _slices(control: TrainControl, y: Column) -> RList:
    if control.initialWindow is None:
        raise ArgumentError("the method 'timeslice' needs 'initialWindow'")
    window = (control.initialWindow, control.horizon, control.fixedWindow, control.skip)
    return createTimeSlices(range(len(y)), *window)


def _check_within(sets: dict[str, Ints], n: int, name: str) -> None:
    if (last := max(rows.max(initial=0) for rows in sets.values())) > n:
        raise ArgumentError(f"'{name}' names row {last}, but there are {n} rows to fit")


def with_seeds(control: TrainControl, resamples: int, fits: int) -> TrainControl:
    """The control with a seed for each fit of each resample, and one for the final fit."""
    if control.seeds is None:
        drawn = sample_positions(_LARGEST_SEED, resamples * fits + 1) + 1
        return replace(control, seeds=np.split(drawn, range(fits, len(drawn), fits)))
    *leading, last = map(len, control.seeds)
    if len(leading) < resamples or min(leading) < fits or last < 1:
        raise ArgumentError(
            f"'seeds' must be a list of {resamples + 1}: {resamples} vectors of {fits} seeds, "
            "and then one seed for the final fit"
        )
    return control
