"""The settings of `tune`, and the training sets that they lead to."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..base._arguments import check_size, flag, match_option, number, whole_number
from ..base._call import r_function
from ..base._errors import ArgumentError
from ..base._sample import sample_positions
from ..base._storage import result
from ..base._types import Floats, Ints
from ..base._vectors import mean, sd
from ._common import function

Aggregate = Callable[[Floats], float]


@result
class TuneControl:
    """What `tune_control` returns: R's ``tune.control`` object."""

    random: bool | int
    nrepeat: int
    repeat_aggregate: Aggregate
    sampling: str
    sampling_aggregate: Aggregate
    sampling_dispersion: Aggregate
    cross: int
    fix: float
    nboot: int
    boot_size: float
    best_model: bool
    performances: bool
    error_fun: Callable[[Any, Any], float] | None

    def __repr__(self) -> str:
        shown = (f"{name}={getattr(x, '__name__', repr(x))}" for name, x in vars(self).items())
        return f"tune_control({', '.join(shown)})"


@r_function("e1071::tune.control")
def tune_control(
    random: bool | int = False,
    nrepeat: int = 1,
    repeat_aggregate: Aggregate = mean,
    sampling: str = "cross",
    sampling_aggregate: Aggregate = mean,
    sampling_dispersion: Aggregate = sd,
    cross: int = 10,
    fix: float = 2 / 3,
    nboot: int = 10,
    boot_size: float = 9 / 10,
    best_model: bool = True,
    performances: bool = True,
    error_fun: Callable[[Any, Any], float] | None = None,
) -> TuneControl:
    """R's ``e1071::tune.control``: how `tune` resamples and scores.

    Parameters
    ----------
    random
        A number tries only so many grid points, drawn at random.
    nrepeat, repeat_aggregate
        The number of fits to each training set, and how their errors combine.
    sampling
        "cross", "fix" or "bootstrap".
    sampling_aggregate, sampling_dispersion
        How the training sets' errors give a point's ``error`` and ``dispersion``.
    cross
        The number of folds.
    fix
        The share of the rows that train, in a fixed split.
    nboot, boot_size
        The number and the relative size of the bootstrap samples.
    best_model, performances
        Whether the result has these fields.
    error_fun
        The error, as a function of the true and the predicted values.

    Returns
    -------
    TuneControl
    """
    searches_all = isinstance(random, bool | np.bool_)
    return TuneControl(
        bool(random) if searches_all else whole_number(random, "random", minimum=1, truncate=True),
        whole_number(nrepeat, "nrepeat", minimum=1),
        function(repeat_aggregate, "repeat_aggregate"),
        match_option(sampling, ("cross", "fix", "bootstrap"), "sampling"),
        function(sampling_aggregate, "sampling_aggregate"),
        function(sampling_dispersion, "sampling_dispersion"),
        whole_number(cross, "cross"),
        number(fix, "fix", above=0, maximum=1),
        whole_number(nboot, "nboot", minimum=1),
        number(boot_size, "boot_size", above=0),
        flag(best_model, "best_model"),
        flag(performances, "performances"),
        None if error_fun is None else function(error_fun, "error_fun"),
    )


def draw_training_sets(settings: TuneControl, n: int) -> list[Ints]:
    """The rows of each training set, from 0 and in the order in which they were drawn."""
    shuffled = sample_positions(n)  # R draws this for the bootstrap too
    if settings.sampling == "fix":
        return [shuffled[: max(int(n * settings.fix), 1)]]
    if settings.sampling == "bootstrap":
        size = int(n * settings.boot_size)
        check_size("the bootstrap samples", settings.nboot, size + 16)
        return [sample_positions(n, size, replace=True) for _ in range(settings.nboot)]
    if not 2 <= settings.cross <= n:
        raise ArgumentError(f"'cross' must be between 2 and the {n} rows, not {settings.cross}")
    check_size("the training sets", settings.cross, n)
    # R's cut(1:n, cross): rounding decides the fold of a position that lies on a border.
    borders = 1 + np.arange(1, settings.cross) * ((n - 1) / settings.cross)
    folds = np.searchsorted(borders, np.arange(1, n + 1))
    return [shuffled[folds != fold] for fold in range(settings.cross)]


def sampling_text(settings: TuneControl, n: int) -> str:
    if settings.sampling == "cross":
        return "leave-one-out" if settings.cross == n else f"{settings.cross}-fold cross validation"
    return "fixed training/validation set" if settings.sampling == "fix" else "bootstrapping"
