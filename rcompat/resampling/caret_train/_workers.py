"""Fits side by side. Results, printed text and warnings come back in the order of a plain loop."""

from __future__ import annotations

import contextlib
import io
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextvars import ContextVar
from typing import Any, NamedTuple

from ...base._errors import Warnings, holding_warnings, warn
from ...base._settings import current_settings, using_settings
from ...base._threads import get_threads
from ...jit._interrupt import Abandoned, abandon_when
from ._fits import Outcome, Part, Plan, Resample

#: A shorter fit is mostly Python, which threads only slow down.
_LEAST_SECONDS_FOR_THREADS = 0.004
_TASKS_PER_WORKER = 3
_QUIET_SECONDS, _LOG_SECONDS = 2.0, 30.0

_own_output: ContextVar[io.StringIO | None] = ContextVar("rcompat_own_output", default=None)


def run_fits(plan: Plan, resamples: Sequence[Resample], may_spread: bool) -> list[Outcome]:
    """Use the back end that joblib is configured with or else, if the fits are slow, threads."""
    fits = len(plan.groups)
    workers = _configured_workers() if may_spread else 1
    outcomes: list[Outcome] = []
    with _Progress(plan.method.name, len(resamples) * fits, plan.is_verbose) as progress:
        done = 0
        is_configured = workers is not None
        if workers is None:
            start = time.perf_counter()
            outcomes += plan.run(Part(resamples[0], range(done := 1)), progress.note_fit)
            is_slow = time.perf_counter() - start > _LEAST_SECONDS_FOR_THREADS
            workers = get_threads() if is_slow else 1
        parts = _parts(resamples, fits, done, workers)
        if min(workers, len(parts)) <= 1:
            return outcomes + [each for part in parts for each in plan.run(part, progress.note_fit)]
        return outcomes + _spread(plan, parts, None if is_configured else workers, progress)


def _configured_workers() -> int | None:
    """What ``joblib.parallel_config`` asks for; None outside one."""
    if (joblib := sys.modules.get("joblib")) is None:
        return None
    workers = joblib.effective_n_jobs(None)
    is_chosen = joblib.parallel.get_active_backend()[1] is not None
    return workers if is_chosen or workers > 1 else None


def _parts(resamples: Sequence[Resample], fits: int, done: int, workers: int) -> list[Part]:
    """A resample's fits stay together, to share its matrices, unless workers would stand idle."""
    wanted = 1 if workers == 1 else -(-_TASKS_PER_WORKER * workers // len(resamples))
    size = -(-fits // wanted)
    return [
        Part(resample, range(first, min(first + size, fits)))
        for place, resample in enumerate(resamples)
        for first in range(0 if place else done, fits, size)
    ]


class _Report(NamedTuple):
    outcomes: list[Outcome]
    printed: str
    warnings: Warnings
    unnoted_fits: int


class _Caller(threading.Event):
    """What threads share with their caller: its progress, and this event if it is interrupted.

    Other processes get neither. joblib itself ends them.
    """

    progress: _Progress | None = None

    def goes_on(self) -> bool:
        if self.progress is not None and not self.is_set():
            self.progress.note_fit()
        return not self.is_set()

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return type(self), ()


def _spread(
    plan: Plan, parts: list[Part], threads: int | None, progress: _Progress
) -> list[Outcome]:
    from joblib import Parallel, delayed, parallel

    in_turn = parallel.get_active_backend()[0].supports_return_generator
    pool = Parallel(threads, prefer="threads", return_as="generator" if in_turn else "list")
    caller, settings = _Caller(), current_settings() | {"threads": "1"}
    caller.progress, outcomes = progress, []
    with _routing_output():
        try:
            for report in pool(delayed(_run)(plan, part, settings, caller) for part in parts):
                sys.stdout.write(report.printed)
                for message, category in report.warnings:
                    warn(message, category)
                outcomes += report.outcomes
                progress.advance(report.unnoted_fits)
        finally:
            caller.set()
    return outcomes


def _run(plan: Plan, part: Part, settings: dict[str, str], caller: _Caller) -> _Report:
    report = _Report([], "", [], len(part.fits) if caller.progress is None else 0)
    if caller.is_set():
        return report
    token = _own_output.set(printed := io.StringIO())
    abandon_when(caller)
    try:
        with _routing_output(), using_settings(settings), holding_warnings(report.warnings):
            report.outcomes.extend(plan.run(part, caller.goes_on))
    except Abandoned:
        pass  # nobody waits for this report
    finally:
        abandon_when(threading.Event())
        _own_output.reset(token)
    return report._replace(printed=printed.getvalue())


class _Router:
    """Stands in for ``sys.stdout``, and gives each task what it prints."""

    users, lock = 0, threading.Lock()

    def __init__(self, stream: Any) -> None:
        self.stream = stream

    def __getattr__(self, name: str) -> Any:
        return getattr(_own_output.get() or self.stream, name)


@contextlib.contextmanager
def _routing_output() -> Iterator[None]:
    with _Router.lock:
        _Router.users += 1
        if not isinstance(sys.stdout, _Router):
            sys.stdout = _Router(sys.stdout)
    try:
        yield
    finally:
        with _Router.lock:
            _Router.users -= 1
            if not _Router.users and isinstance(sys.stdout, _Router):
                sys.stdout = sys.stdout.stream


class _Progress:
    """A line on standard error once a run proves long: redrawn on a screen, and rare in a log."""

    def __init__(self, method: str, total: int, is_silent: bool) -> None:
        self._method, self._total, self._done = method, total, 0
        self._is_silent = is_silent or sys.stderr is None
        self._redraws = not self._is_silent and (sys.stderr.isatty() or "ipykernel" in sys.modules)
        self._start = time.monotonic()
        self._next = self._start + (_QUIET_SECONDS if self._redraws else _LOG_SECONDS)
        self._width, self._lock = 0, threading.Lock()

    def __enter__(self) -> _Progress:
        return self

    def note_fit(self) -> bool:
        self.advance(1)
        return True

    def advance(self, fits: int) -> None:
        with self._lock:
            self._done += fits
            now = time.monotonic()
            if not self._is_silent and now >= self._next and self._done < self._total:
                self._show(now)

    def _show(self, now: float) -> None:
        left = (now - self._start) * (self._total - self._done) / self._done
        line = f"train {self._method}: {self._done} of {self._total} fits, {left:.0f} s to go"
        if self._redraws:
            self._width = max(self._width, len(line))
            print(line.ljust(self._width), end="\r", file=sys.stderr, flush=True)
        else:
            print(line, file=sys.stderr, flush=True)
        self._next = now + (0.2 if self._redraws else _LOG_SECONDS)

    def __exit__(self, *_: object) -> None:
        if self._width:
            print(" " * self._width, end="\r", file=sys.stderr, flush=True)
