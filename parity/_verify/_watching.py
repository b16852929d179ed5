"""Watching a port while it runs: its calls, the files that it reads and the workers it starts."""

import contextlib
import contextvars
import functools
import hashlib
import os
import site
import sys
import threading
import traceback
import weakref
from collections.abc import Callable, Iterator
from pathlib import Path
from types import FrameType
from typing import Any

import numpy as np

import rcompat
from rcompat.base import StepCall, observing

from .._errors import InputError
from .._recording._model import FileDigest, Place, Recording
from ._arguments import arguments_of, earlier_results
from ._matching import Matcher
from ._recorded_values import AUDIT_EVENT
from ._trial import Origin, PortCall

_NEW_PROCESS = {"os.fork", "_posixsubprocess.fork_exec", "_winapi.CreateProcess"}
_WORKER_MODULES = ("multiprocessing.popen_", "joblib.externals.loky.backend.popen_", "distributed")
_SYSTEM_FOLDERS = ("/proc", "/sys", "/dev", "/etc", "/usr")
_HOME_FOLDERS = (".cache", ".config", ".matplotlib")
_CACHE_SUFFIXES = (".pyc", ".kernel", ".nbi", ".nbc")
_active: "Watcher | None" = None


class Watcher:
    """``faults`` are failures of the checking itself, which must not reach the port."""

    def __init__(self, recording: Recording) -> None:
        self.matcher = Matcher(recording)
        self.files: dict[str, FileDigest] = {}
        self.faults: list[str] = []
        self._origins: dict[int, Origin] = {}
        self._thread = threading.current_thread()
        self.workers: set[str] = set()
        self.uses_recording = False
        self._folder = os.path.abspath(recording.folder)
        self._is_busy = False

    @contextlib.contextmanager
    def watching(self) -> Iterator[None]:
        global _active
        if _active is not None:
            raise InputError("a port is being verified already; verify one at a time")
        _install_audit_hook()
        self._context, modules = contextvars.copy_context(), set(sys.modules)
        _active = self
        try:
            with observing(self._observe):
                yield
        finally:
            _active = None
            for name in sorted(set(sys.modules) - modules):
                if name.startswith(_WORKER_MODULES):
                    self.workers.add("other processes")
                elif file := getattr(sys.modules.get(name), "__dict__", {}).get("__file__"):
                    self._note_file(file)

    def _observe(self, call: StepCall) -> Callable[[Any, Exception | None], None]:
        self._is_busy = True
        if threading.current_thread() is not self._thread:
            self.workers.add("threads")
        origin = Origin(call.name, _place_of(call.caller))
        before, own_before = rcompat.get_random_seed(), self._own_state()

        def finish(value: Any, error: Exception | None) -> None:
            try:
                after = rcompat.get_random_seed()
                moved = not np.array_equal(own_before, self._own_state())
                arguments, defaults = arguments_of(call)
                given = ((name, id(item)) for name, item in earlier_results(arguments))
                sources = {name: self._origins[key] for name, key in given if key in self._origins}
                self._note_result(value, origin)
                self.matcher.take(
                    PortCall(
                        origin, arguments, defaults, sources, before, after, moved, value, error
                    )
                )
            except Exception as fault:
                place = traceback.extract_tb(fault.__traceback__)[-1]
                what = f"{fault!r} at {Path(place.filename).name}:{place.lineno}"
                self.faults.append(f"{call.name} ({origin.place}) could not be checked: {what}.")
            finally:
                self._is_busy = False

        return finish

    def _own_state(self) -> Any:
        """Of the stream that the port started with, whichever is current."""
        return self._context.run(rcompat.get_random_seed)

    def _note_result(self, value: Any, origin: Origin) -> None:
        if type(value).__module__.partition(".")[0] != "rcompat":
            return
        with contextlib.suppress(TypeError):  # not every result can be referred to weakly
            weakref.finalize(value, self._origins.pop, id(value), None)
            self._origins[id(value)] = origin

    def audit(self, event: str, details: tuple[Any, ...]) -> None:
        if self._is_busy:
            return
        if event == AUDIT_EVENT:
            self.uses_recording = True
        elif event in _NEW_PROCESS:
            self.workers.add("other processes")
        elif event == "open" and not details[2] & (os.O_WRONLY | os.O_TRUNC):
            if isinstance(details[0], str | bytes | os.PathLike):
                self._note_file(os.fsdecode(details[0]))

    def _note_file(self, name: str) -> None:
        with contextlib.suppress(OSError, ValueError):
            path = os.path.abspath(name)
            if path in self.files or not _is_users(path) or not os.path.isfile(path):
                return
            if os.path.dirname(path) == self._folder:
                return
            self.files[path] = FileDigest(name, 0, None)  # reading it comes back here
            self.files[path] = digest_of(name)


def digest_of(name: str) -> FileDigest:
    with open(name, "rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    return FileDigest(name, os.path.getsize(name), digest)


@functools.cache
def _install_audit_hook() -> None:
    """Python cannot remove one, so it stays, and does nothing while no port runs."""

    def hook(event: str, details: tuple[Any, ...]) -> None:
        if _active is not None:
            _active.audit(event, details)

    sys.addaudithook(hook)


@functools.cache
def _library_folders() -> tuple[str, ...]:
    packages = (os.path.dirname(rcompat.__file__), str(Path(__file__).parents[1]))
    python = (os.path.dirname(os.__file__), *site.getsitepackages(), site.getusersitepackages())
    return tuple(os.path.join(folder, "") for folder in (*packages, *python))


def _is_users(path: str) -> bool:
    if path.startswith(_library_folders()) or path.endswith(_CACHE_SUFFIXES):
        return False
    if path.startswith(os.path.join(os.getcwd(), "")) and os.getcwd() != os.sep:
        return True
    home = Path.home()
    settings = (*_SYSTEM_FOLDERS, *(str(home / name) for name in _HOME_FOLDERS))
    return not path.startswith(tuple(os.path.join(folder, "") for folder in settings))


def _place_of(caller: FrameType) -> Place:
    """The nearest line of the user's, as the call may come through a library's ``map``."""
    frames = (frame for frame, _ in traceback.walk_stack(caller))
    own = (it for it in frames if not it.f_code.co_filename.startswith(_library_folders()))
    frame = next(own, caller)
    name = Path(frame.f_code.co_filename)
    is_cell = name.parent.name.startswith("ipykernel_") or name.name.startswith("<ipython")
    return Place("cell" if is_cell else name.name, frame.f_lineno)
