"""Starting, asking and replacing the R worker."""

import atexit
import contextlib
import os
import pickle
import subprocess
import sys
import tempfile
import threading
from pathlib import Path
from typing import Any

import numpy as np

from rcompat.robject import RObject

from .._errors import RUnavailableError, RWorkerError
from ._setup import explain_failed_start, package_fix, r_environment, require_r_and_rpy2

_START_SECONDS = 180


class RCodeError(RWorkerError):
    """The harness's own R code raised an error."""


class _Sender(pickle.Pickler):
    """Sends R objects as dicts, for `build` in values.R: the worker imports nothing of ours."""

    def reducer_override(self, value: Any) -> Any:
        if not isinstance(value, RObject):
            return NotImplemented
        parts = {
            "kind": value.kind,
            "value": np.array(value.value, object) if value.kind == "character" else value.value,
            "attributes": value.attributes,
            "tags": np.array(value.tags, object),
        }
        return dict, (parts,)


class RSession:
    """One R worker, started when first asked and again after it has crashed."""

    def __init__(self) -> None:
        self._process: Any = None
        self._packages: set[str] = set()
        self._lock = threading.RLock()
        atexit.register(self.close)

    def call(self, function: str, timeout: float | None = None, **arguments: Any) -> Any:
        """Call a function of this folder's .R files."""
        with self._lock:
            if self._process is None or self._process.poll() is not None:
                self._start()
            status, value = self._exchange((function, arguments), timeout)
        if status != "ok":
            raise RCodeError(value)
        return value

    def require(self, *packages: str) -> None:
        """Load these packages, or say how to install those that are missing."""
        wanted = sorted(set(packages) - self._packages)
        missing = self.call("missing_packages", packages=wanted) if wanted else []
        if missing:
            raise RUnavailableError(package_fix(missing))
        self._packages.update(wanted)

    def close(self) -> None:
        process, self._process = self._process, None
        self._packages.clear()
        if process is not None:
            process.kill()
            with contextlib.suppress(OSError):  # a broken pipe, which Windows calls EINVAL
                process.stdin.close()
            process.stdout.close()
            process.wait()
            self._scratch.cleanup()

    def _start(self) -> None:
        self.close()
        require_r_and_rpy2()
        # A killed R leaves its temporary folder behind, so it gets one that we remove.
        self._scratch = tempfile.TemporaryDirectory(prefix="parity-r-", ignore_cleanup_errors=True)
        self._console = Path(self._scratch.name, "console.log")
        with self._console.open("wb") as console:
            self._process = subprocess.Popen(
                [
                    sys.executable,
                    "-P",
                    str(Path(__file__).with_name("_worker.py")),
                    self._scratch.name,
                ],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=console,
                env=r_environment() | {"TMPDIR": self._scratch.name},
                # Ctrl-C is the parent's to handle, on POSIX and on Windows.
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
        try:
            status, problem = self._exchange(None, _START_SECONDS)
        except RWorkerError as error:
            status, problem = "error", str(error)
        if status != "ok":
            self.close()
            raise RUnavailableError(explain_failed_start(problem))

    def _exchange(self, request: Any, timeout: float | None) -> tuple[str, Any]:
        process = self._process
        expired = threading.Event()

        def expire() -> None:
            expired.set()
            process.kill()

        timer = threading.Timer(
            min(timeout or threading.TIMEOUT_MAX, threading.TIMEOUT_MAX), expire
        )
        timer.daemon = True
        timer.start()
        try:
            if request is not None:
                _Sender(process.stdin).dump(request)
                process.stdin.flush()
            return pickle.load(process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            last_words = " ".join(self._console.read_text("utf-8", "replace")[-300:].split())
            self.close()
            if expired.is_set():
                raise RWorkerError(f"R gave no answer within {timeout:g} seconds") from None
            crash = f"R crashed (exit status {process.returncode}) {last_words}"
            raise RWorkerError(crash.strip()) from None
        except BaseException:
            self.close()  # its late answer would be taken for that of the next request
            raise
        finally:
            timer.cancel()


_sessions: dict[tuple[int, int], RSession] = {}


def r_session() -> RSession:
    """This thread's R worker. A forked child gets its own."""
    key = (os.getpid(), threading.get_ident())
    if key not in _sessions:
        _sessions[key] = RSession()
    return _sessions[key]
