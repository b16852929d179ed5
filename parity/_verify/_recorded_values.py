"""The values of a recording, for ``calls.py``."""

import copy
import sys
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from .._compare._values import python_name
from .._errors import InputError
from .._recording._folder import DESCRIPTION
from .._recording._model import Earlier, Step
from .._recording._read import read_recording
from ._streams import State

#: Tells whoever watches the port that it takes data from the recording.
AUDIT_EVENT = "parity.RecordedValues.argument"


class RecordedValues:
    """What R gave to each call of a recording. Calls count from 1.

    Parameters
    ----------
    folder
        What `parity.record` wrote.
    script
        The calling script. If it lies in a recording's folder, that one is read instead, so the
        folder may be moved.
    """

    def __init__(
        self, folder: str | PathLike[str], script: str | PathLike[str] | None = None
    ) -> None:
        is_inside = script is not None and Path(script).with_name(DESCRIPTION).exists()
        self._steps = read_recording(Path(script or "").parent if is_inside else folder).steps

    def argument(self, call: int, name: str, results: Mapping[int, object] | None = None) -> Any:
        """An argument's value.

        Parameters
        ----------
        call, name
            The call's number, and the argument's name in rcompat.
        results
            The results of earlier calls by their numbers, if the value is or holds one.

        Returns
        -------
        A copy of the value.
        """
        if name not in (arguments := self._step(call).arguments):
            raise InputError(f"call {call} has no argument {name!r}, only {', '.join(arguments)}")
        sys.audit(AUDIT_EVENT)
        return _resolved(arguments[name], results or {})

    def state(self, call: int) -> State:
        """The random state before a call.

        Parameters
        ----------
        call
            The call's number.

        Returns
        -------
        ndarray
            For `rcompat.set_random_seed`.
        """
        if (state := self._step(call).state_before) is None:
            raise InputError(f"call {call} used a generator that rcompat lacks")
        return state.copy()

    def _step(self, call: int) -> Step:
        if not 1 <= call <= len(self._steps):
            raise InputError(f"there is no call {call}; the recording has {len(self._steps)}")
        return self._steps[call - 1]


def _resolved(value: Any, results: Mapping[int, object]) -> Any:
    if isinstance(value, Earlier):
        if value.step not in results:
            raise InputError(f"the value is the result of call {value.step}, which 'results' lacks")
        result = results[value.step]
        return result if value.part is None else getattr(result, python_name(value.part))
    if type(value) is dict:
        return {key: _resolved(item, results) for key, item in value.items()}
    if type(value) in (list, tuple):
        return type(value)(_resolved(item, results) for item in value)
    return copy.copy(value)
