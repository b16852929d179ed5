"""The settings of `errorest`."""

from collections.abc import Sequence
from typing import Any

from ..base._arguments import flag, number, whole_number
from ..base._call import r_function
from ..base._errors import ArgumentError, warn
from ..base._storage import result


@result
class ErrorestControl:
    """What `control_errorest` returns: the list of R's ``control.errorest``."""

    k: int
    nboot: int
    strat: bool
    random: bool
    predictions: bool
    getmodels: bool
    list_tindx: list[Any] | None

    def __repr__(self) -> str:
        return f"control_errorest({', '.join(f'{n}={x!r}' for n, x in vars(self).items())})"


@r_function("ipred::control.errorest")
def control_errorest(
    k: int = 10,
    nboot: int = 25,
    strat: bool = False,
    random: bool = True,
    predictions: bool = False,
    getmodels: bool = False,
    list_tindx: Sequence[Any] | None = None,
) -> ErrorestControl:
    """R's ``ipred::control.errorest``: how `errorest` resamples, and what it keeps.

    Parameters
    ----------
    k
        The number of folds.
    nboot
        The number of bootstrap samples.
    strat, random
        Whether the folds are stratified by class, and whether the rows are shuffled first.
    predictions, getmodels
        Whether the result keeps the held-out predictions, and the folds' models.
    list_tindx
        The rows, from 1, of each test fold or each bootstrap sample, in place of drawn ones.

    Returns
    -------
    ErrorestControl
    """
    if list_tindx is not None and not (isinstance(list_tindx, list | tuple) and list_tindx):
        raise ArgumentError("'list_tindx' must be a list with a vector of rows for each sample")
    return ErrorestControl(
        _count(k, "k", 10),
        _count(nboot, "nboot", 25),
        flag(strat, "strat"),
        flag(random, "random"),
        flag(predictions, "predictions"),
        flag(getmodels, "getmodels"),
        None if list_tindx is None else list(list_tindx),
    )


def _count(value: Any, name: str, default: int) -> int:
    if number(value, name) < 1:
        warn(f"{name} < 1, using {name}={default}")
        return default
    return whole_number(value, name)
