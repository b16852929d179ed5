"""``trainControl``: how `train` resamples, measures and chooses."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ...base._arguments import flag, number, numeric_vector, whole_number
from ...base._call import check_keywords, r_function, r_text
from ...base._errors import ArgumentError, holding_warnings, warn
from ...base._storage import result
from ...base._types import Ints
from ...declarations import public
from ..splits import numbered

SummaryFunction = Callable[[pd.DataFrame, list[str] | None, str], Mapping[str, float] | pd.Series]
SelectionFunction = Callable[[pd.DataFrame, str, bool], int]
RowSets = Mapping[str, ArrayLike] | Sequence[ArrayLike]

#: Stands in a stored model for a function of the user's, which may not exist when it is opened.
NOT_STORED = "a function that was not stored"
_NOT_BUILT = ("optimism_boot", "boot_all", "adaptive_cv", "adaptive_boot", "adaptive_lgocv")
_PRE_PROCESSING = {
    "thresh": 0.95,
    "ICAcomp": 3,
    "k": 5,
    "freqCut": 19.0,
    "uniqueCut": 10,
    "cutoff": 0.9,
}
_SETTINGS_IN_CALLS = ("method", "number", "repeats", "classProbs", "summaryFunction")


@result
class TrainControl:
    """What `trainControl` returns. In a fitted model, ``index``, ``indexOut`` and ``seeds`` are
    those that were used. Rows count from 1."""

    method: str
    number: int
    repeats: int | None
    search: str
    p: float
    initialWindow: int | None
    horizon: int
    fixedWindow: bool
    skip: int
    verboseIter: bool
    returnData: bool
    returnResamp: str
    savePredictions: bool | str
    classProbs: bool
    summaryFunction: SummaryFunction | str
    selectionFunction: SelectionFunction | str
    preProcOptions: dict[str, Any]
    sampling: dict[str, Any] | None
    index: dict[str, Ints] | None
    indexOut: dict[str, Ints] | None
    indexFinal: Ints | None
    timingSamps: int
    predictionBounds: tuple[Any, ...]
    seeds: list[Ints] | None
    trim: bool
    allowParallel: bool

    def __repr__(self) -> str:
        shown = (f"{name}={getattr(self, name)!r}" for name in ("method", "number", "repeats"))
        return f"trainControl({', '.join(shown)}, ...)"

    def _r_text(self) -> str:
        usual = trainControl()
        changed = (name for name in _SETTINGS_IN_CALLS if vars(self)[name] != vars(usual)[name])
        shown = (f"{name} = {r_text(getattr(self, name)) or name}" for name in changed)
        return f"trainControl({', '.join(shown)})"

    def _without_functions(self) -> TrainControl:
        sampling = self.sampling and self.sampling | {"func": storable(self.sampling["func"])}
        return replace(
            self,
            summaryFunction=storable(self.summaryFunction),
            selectionFunction=storable(self.selectionFunction),
            sampling=sampling,
        )


def storable(value: Any) -> Any:
    """The value, unless it is a function from outside rcompat."""
    is_foreign = callable(value) and not str(getattr(value, "__module__", "")).startswith("rcompat")
    return NOT_STORED if is_foreign else value


@r_function("caret::trainControl")
def trainControl(
    method: str = "boot",
    number: int | None = None,
    repeats: int | None = None,
    p: float = 0.75,
    search: str = "grid",
    initialWindow: int | None = None,
    horizon: int = 1,
    fixedWindow: bool = True,
    skip: int = 0,
    verboseIter: bool = False,
    returnData: bool = True,
    returnResamp: str = "final",
    savePredictions: bool | str = False,
    classProbs: bool = False,
    summaryFunction: SummaryFunction | None = None,
    selectionFunction: SelectionFunction | str = "best",
    preProcOptions: Mapping[str, Any] | None = None,
    sampling: str | Callable[[pd.DataFrame, pd.Series], Any] | Mapping[str, Any] | None = None,
    index: RowSets | None = None,
    indexOut: RowSets | None = None,
    indexFinal: ArrayLike | None = None,
    timingSamps: int = 0,
    predictionBounds: Sequence[bool] | Sequence[float | None] = (False, False),
    seeds: Sequence[ArrayLike] | None = None,
    adaptive: Mapping[str, Any] | None = None,
    trim: bool = False,
    allowParallel: bool = True,
) -> TrainControl:
    """caret's ``trainControl``: the settings of `train`.

    Parameters
    ----------
    method
        "boot", "boot632", "cv", "repeatedcv", "LGOCV", "LOOCV", "timeslice", "oob" or "none".
    number, repeats
        How many folds (10) or resamples (25), and how often "repeatedcv" deals them (once).
    p
        The share of the rows that "LGOCV" trains on.
    search
        "grid", or "random" to draw ``tuneLength`` points.
    initialWindow, horizon, fixedWindow, skip
        For "timeslice", as in `createTimeSlices`.
    verboseIter
        Whether to print a line before and after each fit.
    returnData, returnResamp, savePredictions
        Whether to keep the data; and whose measures, and held-out predictions, to keep for each
        resample: "all", "final" or "none".
    classProbs
        Whether to predict probabilities in each resample.
    summaryFunction
        Takes a frame (``pred``, ``obs``, ``rowIndex``, any ``weights``, and a column for each
        probability), the levels and the method's name. Returns a dict or Series of measures. By
        default `defaultSummary`.
    selectionFunction
        "best", "oneSE", "tolerance", or a function of the results (simplest model first), the
        metric and ``maximize`` that returns a row, from 1.
    preProcOptions
        Arguments for `preProcess`.
    sampling
        "up" or "down"; or a function of ``x, y`` that returns a dict with ``x`` and ``y``; or a
        dict with ``name``, ``func`` and ``first`` (whether it precedes the preprocessing).
    index, indexOut, indexFinal
        The rows, from 1, that each resample trains on and holds out, and those of the final fit.
    timingSamps
        How many drawn rows to time a prediction on.
    predictionBounds
        A lower and an upper limit for a regression's predictions: numbers or None, or True for the
        range of the response and 5% more.
    seeds
        For each resample, a seed for each fit; then one for the final fit.
    adaptive, trim
        Without effect: adaptive resampling is not built, and the final model is kept whole.
    allowParallel
        Whether fits may run side by side.

    Returns
    -------
    TrainControl
    """
    if not isinstance(method, str):
        raise ArgumentError(f"'method' must be text, not {method!r}")
    if method.lower() in _NOT_BUILT:
        raise NotImplementedError(f"the resampling method '{method}' is not built")
    if _is_absent(repeats):
        repeats = 1 if method.endswith(("dcv", "_cv")) else None
    elif method != "repeatedcv":
        warn("`repeats` has no meaning for this resampling method.")
    if method == "oob" and summaryFunction is not None:
        warn("out-of-bag estimates have their own measures; 'summaryFunction' is ignored")
    if not isinstance(savePredictions, str):
        savePredictions = flag(savePredictions, "savePredictions")
    else:
        _one_of(savePredictions, ("all", "final", "none"), "savePredictions")
    if not callable(selectionFunction):
        _one_of(selectionFunction, ("best", "oneSE", "tolerance"), "selectionFunction")
    if not (summaryFunction is None or callable(summaryFunction)):
        raise ArgumentError(f"'summaryFunction' must be a function, not {summaryFunction!r}")
    count = (10 if "cv" in method else 25) if number is None else number
    return TrainControl(
        method=method,
        number=whole_number(count, "number", minimum=1),
        repeats=None if repeats is None else whole_number(repeats, "repeats", minimum=1),
        search=_one_of(search, ("grid", "random"), "search"),
        p=_share(p),
        initialWindow=initialWindow and whole_number(initialWindow, "initialWindow", minimum=1),
        horizon=whole_number(horizon, "horizon", minimum=1),
        fixedWindow=flag(fixedWindow, "fixedWindow"),
        skip=whole_number(skip, "skip"),
        verboseIter=flag(verboseIter, "verboseIter"),
        returnData=flag(returnData, "returnData"),
        returnResamp=_one_of(returnResamp, ("all", "final", "none"), "returnResamp"),
        savePredictions=savePredictions,
        classProbs=flag(classProbs, "classProbs"),
        summaryFunction=summaryFunction or public("defaultSummary"),
        selectionFunction=selectionFunction,
        preProcOptions=_pre_processing(preProcOptions),
        sampling=_sampling(sampling),
        index=_row_sets(index, "index"),
        indexOut=_row_sets(indexOut, "indexOut"),
        indexFinal=None if indexFinal is None else _rows(indexFinal, "indexFinal"),
        timingSamps=whole_number(timingSamps, "timingSamps"),
        predictionBounds=_bounds(predictionBounds),
        seeds=_seeds(seeds),
        trim=flag(trim, "trim"),
        allowParallel=flag(allowParallel, "allowParallel"),
    )


def as_control(control: Any) -> TrainControl:
    """A checked copy, since users change the fields of one control between fits."""
    if control is None:
        return trainControl()
    if not isinstance(control, TrainControl | Mapping):
        raise ArgumentError("'trControl' must come from trainControl()")
    given = dict(vars(control) if isinstance(control, TrainControl) else control)
    check_keywords("trainControl", given, frozenset(each.name for each in fields(TrainControl)))
    for name in ("summaryFunction", "selectionFunction"):
        if isinstance(given.get(name), str) and given[name] == NOT_STORED:
            raise ArgumentError(f"a stored model does not keep your '{name}'; set it again")
    if isinstance(control, Mapping):
        return trainControl(**given)
    with holding_warnings([]):  # they were given when the control was made
        return trainControl(**given)


def _is_absent(value: Any) -> bool:
    return value is None or (np.isscalar(value) and bool(pd.isna(value)))


def _share(p: Any) -> float:
    return number(p, "p", above=0, maximum=1)


def _one_of(value: Any, options: Sequence[str], name: str) -> str:
    if not (isinstance(value, str) and value in options):
        raise ArgumentError(f"'{name}' must be one of {', '.join(options)}, not {value!r}")
    return value


def _pre_processing(options: Any) -> dict[str, Any]:
    if options is None:
        return dict(_PRE_PROCESSING)
    if not isinstance(options, Mapping):
        raise ArgumentError("'preProcOptions' must be a dict of arguments for preProcess")
    if taken := {"method", "x", "outcome"} & set(options):
        raise ArgumentError(f"'{taken.pop()}' cannot be given in 'preProcOptions'")
    return {str(name).replace(".", "_"): value for name, value in options.items()}


def _sampling(sampling: Any) -> dict[str, Any] | None:
    if sampling is None:
        return None
    if isinstance(sampling, str):
        if sampling in ("smote", "rose"):
            raise NotImplementedError(f"sampling='{sampling}' is not built; 'up' and 'down' are")
        name = _one_of(sampling, ("up", "down"), "sampling")
        return {"name": name, "func": name, "first": True}
    if callable(sampling):
        return {"name": "custom", "func": sampling, "first": True}
    if not isinstance(sampling, Mapping) or set(sampling) != {"name", "func", "first"}:
        raise ArgumentError("'sampling' must be text, a function, or a dict of name, func, first")
    function = sampling["func"]
    if not callable(function) and function not in ("up", "down"):
        raise ArgumentError(f"the 'func' of 'sampling' must be a function, not {function!r}")
    first = flag(sampling["first"], "first")
    return {"name": str(sampling["name"]), "func": function, "first": first}


def _whole_numbers(values: Any, name: str) -> Ints:
    numbers = numeric_vector(values, name)
    if (numbers != np.trunc(numbers)).any() or (np.abs(numbers) >= 2**31).any():
        raise ArgumentError(f"'{name}' must hold whole numbers of 32 bits")
    return numbers.astype(np.int64)


def _rows(values: Any, name: str) -> Ints:
    if np.asarray(values).dtype == bool:
        return np.flatnonzero(values) + 1
    rows = _whole_numbers(values, name)
    if len(rows) == 0 or rows.min() < 1:
        raise ArgumentError(f"'{name}' must hold row numbers, which count from 1 as in R")
    return rows


def _row_sets(sets: Any, name: str) -> dict[str, Ints] | None:
    if sets is None:
        return None
    if isinstance(sets, Mapping | pd.DataFrame):
        named = {str(key): rows for key, rows in sets.items()}
    elif isinstance(sets, list | tuple):
        named = dict(zip(numbered("Resample", len(sets)), sets))
    else:
        named = {}
    if not named or any(np.ndim(rows) == 0 for rows in named.values()):
        raise ArgumentError(f"'{name}' must be a list or dict with the rows of each resample")
    may_be_empty = name == "indexOut"
    return {
        key: np.empty(0, np.int64) if may_be_empty and not len(rows) else _rows(rows, name)
        for key, rows in named.items()
    }


def _seeds(seeds: Any) -> list[Ints] | None:
    if _is_absent(seeds):
        return None
    if np.isscalar(seeds) or not len(seeds):
        raise ArgumentError("'seeds' must be a list with a vector for each resample, and one more")
    each = seeds.values() if isinstance(seeds, Mapping) else seeds
    return [_whole_numbers(part, "seeds") for part in each]


def _bounds(bounds: Any) -> tuple[Any, ...]:
    if bounds is None:
        return (False, False)
    if np.ndim(bounds) != 1 or len(bounds) != 2:
        raise ArgumentError("'predictionBounds' must be two logicals or two numbers")
    if all(isinstance(bound, bool | np.bool_) for bound in bounds):
        return tuple(map(bool, bounds))
    return tuple(
        None if _is_absent(bound) else number(bound, "predictionBounds", finite=False)
        for bound in bounds
    )
