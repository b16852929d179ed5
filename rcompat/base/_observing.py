"""The hook through which the harness sees the steps of an analysis.

While nobody observes, a call pays for one look at `watch`.
"""

import contextlib
import functools
import os
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from types import FrameType
from typing import Any

_PACKAGE_FOLDER = os.path.dirname(os.path.dirname(__file__)) + os.sep


@dataclass(frozen=True)
class StepCall:
    """A call of the declared step ``name``, made from the frame ``caller``.

    A method is given as its generic, with the model first.
    """

    name: str
    args: tuple[Any, ...]
    kwargs: Mapping[str, Any]
    caller: FrameType


#: Is told of a call before it runs. What it returns is then given the result and the exception.
Observer = Callable[[StepCall], Callable[[Any, Exception | None], None]]


class _Watch:
    def __init__(self, observer: Observer) -> None:
        self._observer = observer
        self._process = os.getpid()
        # Held during a step. Whatever is called meanwhile, in any thread, is part of that step.
        self._busy = threading.Lock()

    def run(
        self, name: str, function: Callable[..., Any], args: tuple[Any, ...], kwargs: Any, by: Any
    ) -> Any:
        """Make the call for the frame ``by``. The observer's frames stay out of its tracebacks."""
        is_own = by.f_code.co_filename.startswith(_PACKAGE_FOLDER)  # as when printing a model
        is_seen = not is_own and os.getpid() == self._process and _is_step(name)
        if not (is_seen and self._busy.acquire(blocking=False)):
            return function(*args, **kwargs)
        try:
            finish = self._observer(StepCall(name, args, kwargs, by))
            try:
                value = function(*args, **kwargs)
            except Exception as error:
                finish(None, error)
                raise
            finish(value, None)
            return value
        finally:
            self._busy.release()


watch: _Watch | None = None


@contextlib.contextmanager
def observing(observer: Observer) -> Iterator[None]:
    """Tell ``observer`` of each outermost call of a declared step in this process, one at a time.

    It sees neither its own calls nor those that another thread makes while a step is running.
    """
    global watch
    if watch is not None:
        raise RuntimeError("the steps are being observed already")
    watch = _Watch(observer)
    try:
        yield
    finally:
        watch = None


def observed_method(model: Any, name: str, method: Callable[..., Any]) -> Callable[..., Any]:
    """``method`` as the generic ``name`` calls it for ``model``."""
    if (current := watch) is None:
        return method

    def generic(_: Any, /, *args: Any, **kwargs: Any) -> Any:
        return method(*args, **kwargs)

    def call(*args: Any, **kwargs: Any) -> Any:
        return current.run(name, generic, (model, *args), kwargs, sys._getframe(2))

    return call


@functools.cache
def _is_step(name: str) -> bool:
    from ..declarations import function_of

    declared = function_of(name)
    return declared is not None and declared.is_step
