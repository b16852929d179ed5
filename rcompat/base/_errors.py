"""R's conditions as Python exceptions and warnings."""

import contextlib
import os
import sys
import warnings
from collections.abc import Iterator
from contextvars import ContextVar
from types import FrameType

_PACKAGE_FOLDER = os.path.dirname(os.path.dirname(__file__)) + os.sep


class RCompatError(ValueError):
    """Base of everything that would be an error in R."""


class FormulaError(RCompatError):
    """A formula or expression that cannot be parsed or evaluated."""


class DataError(RCompatError):
    """Data that the function cannot work with."""


class ArgumentError(RCompatError):
    """An argument whose value is not allowed."""


class FitError(RCompatError):
    """A fit that failed on input that looked valid."""


class ReadError(RCompatError):
    """A stored model or R file that cannot be read."""


class RCompatWarning(UserWarning):
    """Base of everything that would be a warning in R."""


class RDefectWarning(RCompatWarning):
    """A misleading behaviour of R is being reproduced."""


#: The arguments of calls of `warn`.
Warnings = list[tuple[str, type[RCompatWarning]]]
_held_back: ContextVar[Warnings | None] = ContextVar("rcompat_warnings", default=None)


@contextlib.contextmanager
def holding_warnings(held: Warnings) -> Iterator[None]:
    """Collect this thread's calls of `warn`, for another thread to make in their proper order."""
    token = _held_back.set(held)
    try:
        yield
    finally:
        _held_back.reset(token)


def warn(message: str, category: type[RCompatWarning] = RCompatWarning) -> None:
    """Warn at the first line outside rcompat, which is the one that the user can change."""
    if (held := _held_back.get()) is not None:
        held.append((message, category))
        return
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame is not None and frame.f_code.co_filename.startswith(_PACKAGE_FOLDER):
        frame = frame.f_back
        level += 1
    warnings.warn(message, category, stacklevel=level)
