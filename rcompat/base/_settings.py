"""The choices that last, as R's options and locale do, and how they reach other processes.

There are three ways. A process that starts later reads them from its environment. Each of joblib's
tasks carries them, because its workers are reused or far away. The workers of a Dask client that is
open are told at once. A new setting needs only its line in `_SETTINGS`.
"""

import contextlib
import functools
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextvars import ContextVar
from typing import Any, NamedTuple

from ._errors import ArgumentError


class _Setting(NamedTuple):
    """Values are text, so that an environment and a run's manifest can hold them."""

    default: str
    accepts: Callable[[str], bool]
    expected: str


def _one_of(default: str, *others: str) -> _Setting:
    options = (default, *others)
    return _Setting(default, options.__contains__, " or ".join(map(repr, options)))


def _is_thread_count(value: str) -> bool:
    return value == "default" or (value.isdecimal() and int(value) > 0)


_SETTINGS = {
    "collation": _one_of("ICU", "C"),
    "blas": _one_of("openblas", "openblas-avx512", "reference", "installed"),
    "rng_kind": _one_of("Mersenne-Twister", "L'Ecuyer-CMRG"),
    "sample_kind": _one_of("Rejection", "Rounding"),
    "threads": _Setting("default", _is_thread_count, "'default' or a whole number from 1"),
}


def _variable(name: str) -> str:
    return f"RCOMPAT_{name.upper()}"


def _checked(name: str, value: str, given_as: str) -> str:
    if name not in _SETTINGS:
        raise ArgumentError(f"this rcompat has no setting {name!r}")
    if not (isinstance(value, str) and _SETTINGS[name].accepts(value)):
        raise ArgumentError(f"'{given_as}' should be {_SETTINGS[name].expected}, not {value!r}")
    return value


_of_process = {
    name: _checked(name, os.environ.get(_variable(name)) or declared.default, _variable(name))
    for name, declared in _SETTINGS.items()
}
_of_block: ContextVar[dict[str, str]] = ContextVar("rcompat_settings")


def setting(name: str) -> str:
    return _of_block.get(_of_process).get(name) or _of_process[name]


def current_settings() -> dict[str, str]:
    """All the settings in force, as `using_settings` takes them."""
    return _of_process | _of_block.get({})


def collation() -> str:
    """The order that ``set_collation`` last chose."""
    return setting("collation")


def blas_choice() -> str:
    """The BLAS that ``set_blas`` last chose."""
    return setting("blas")


def change_setting(name: str, value: str, given_as: str) -> None:
    """Change it for the process or, if a block has its own, until that block ends."""
    if _checked(name, value, given_as) == setting(name):
        return
    _have_tasks_carry_settings()
    if name in (own := _of_block.get({})):
        own[name] = value
    else:
        _adopt(name, value)
        _tell_dask_workers(name, value)


@contextlib.contextmanager
def using_settings(settings: Mapping[str, str]) -> Iterator[None]:
    """Give the current thread or task these settings of its own."""
    _carry_unless_default({name: _checked(name, value, name) for name, value in settings.items()})
    token = _of_block.set({**_of_block.get({}), **settings})
    try:
        yield
    finally:
        _of_block.reset(token)


def _carry_unless_default(settings: Mapping[str, str]) -> None:
    if any(value != _SETTINGS[name].default for name, value in settings.items()):
        _have_tasks_carry_settings()


def _adopt(name: str, value: str) -> None:
    _have_tasks_carry_settings()
    _of_process[name] = os.environ[_variable(name)] = value


def _tell_dask_workers(name: str, value: str) -> None:
    if (distributed := sys.modules.get("distributed")) is None:
        return
    try:
        client = distributed.default_client()
    except ValueError:  # none is open
        return
    if client.status == "running" and not client.asynchronous:
        client.run(_adopt, name, value, on_error="ignore")  # a worker need not have rcompat


class _Task:
    """A function that runs under the settings of whoever submitted it."""

    def __init__(self, function: Callable[..., Any], settings: dict[str, str]) -> None:
        self.function, self.settings = function, settings
        self.__name__ = getattr(function, "__name__", type(function).__name__)  # Dask shows it

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        with using_settings(self.settings):
            return self.function(*args, **kwargs)


class _Tasks:
    """joblib's tasks, wrapped one by one. Their length, if any, shows in its progress."""

    def __init__(self, tasks: Any) -> None:
        self._tasks, self._settings = tasks, current_settings()

    def __iter__(self) -> Iterator[Any]:
        return ((_Task(task, self._settings), args, kwargs) for task, args, kwargs in self._tasks)

    def __len__(self) -> int:
        return len(self._tasks)


@functools.cache
def _have_tasks_carry_settings() -> None:
    """joblib has no hook for this, so its ``Parallel``, which is scikit-learn's too, is wrapped.

    That happens only once a setting has left its default.
    """
    from joblib import Parallel

    submit = Parallel.__call__

    @functools.wraps(submit)
    def submit_with_settings(self: Any, iterable: Iterable[Any]) -> Any:
        tasks = _Tasks(iterable)
        return submit(self, tasks if hasattr(iterable, "__len__") else iter(tasks))

    Parallel.__call__ = submit_with_settings


_carry_unless_default(_of_process)  # workers on other machines do not share the environment
