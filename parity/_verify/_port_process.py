"""Running a port in a process of its own, so that nothing it does can pass for a verdict."""

import os
import pickle
import runpy
import subprocess
import sys
import tempfile
import threading
import traceback
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import rcompat

from .._recording._model import FileDigest, Recording
from .._recording._read import read_recording
from ._diagnosis import unmatched_call
from ._verification import CheckedCall
from ._watching import Watcher

# The current folder is left off the path, as it is for a script.
_START = (
    "import sys; sys.path[:] = [*filter(None, sys.path), sys.argv[1]]; "
    "from parity._verify._port_process import main; main(*sys.argv[2:])"
)


@dataclass(frozen=True)
class PortRun:
    calls: tuple[CheckedCall, ...]
    extra_calls: tuple[CheckedCall, ...] = ()
    files: tuple[FileDigest, ...] = ()
    gaps: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()


def start_as_r(recording: Recording) -> tuple[str, ...]:
    """If R drew before it set a seed, start the stream where R's started, and say so."""
    first = recording.steps[0] if recording.steps else None
    if first is None or first.seeding is not None or recording.start_state is None:
        return ()
    state = recording.start_state
    for step in recording.steps:
        if step.seeding is not None:
            return ()
        if step.state_after is not None and (state != step.state_after[: len(state)]).any():
            break
    else:
        return ()
    rcompat.set_random_seed(state)
    return (
        "The R script draws without a seed, so the port was started from R's random state. "
        "Run alone, neither script repeats its results.",
    )


def concluded(watcher: Watcher, failure: str | None, notes: Sequence[str]) -> PortRun:
    matcher = watcher.matcher
    matcher.finish(failure is not None)
    gaps = (*filter(None, [failure]), *watcher.faults[:3])
    if watcher.workers and matcher.has_differences:
        workers = f"The port uses {' and '.join(sorted(watcher.workers))}"
        gaps += (f"{workers}, whose calls are seen out of order or not at all: use one worker.",)
    elif "other processes" in watcher.workers:
        notes = (*notes, "The port started other processes. Their calls, if any, were not seen.")
    if watcher.uses_recording:
        notes = (*notes, "The port takes values from the recording: how they arise is not proved.")
    files = tuple(file for file in watcher.files.values() if file.sha256)
    return PortRun(tuple(matcher.calls), tuple(matcher.extra_calls), files, gaps, tuple(notes))


def failure_text(error: BaseException) -> str:
    return f"The port failed: {traceback.format_exception_only(error)[0].strip()}"


def run_port(recording: Recording, port: Path, arguments: Sequence[str]) -> PortRun:
    with tempfile.TemporaryDirectory() as folder:
        result = Path(folder, "result")
        words = [Path(__file__).parents[2], recording.folder.absolute(), result, port, *arguments]
        sys.stdout.flush()
        status = subprocess.run([sys.executable, "-c", _START, *map(str, words)]).returncode
        if result.exists():
            return pickle.loads(result.read_bytes())
    gap = f"The port's process ended with status {status} before its calls were judged."
    calls = (unmatched_call(step, "the port's process ended") for step in recording.steps)
    return PortRun(tuple(calls), gaps=(gap,))


def main(folder: str, result: str, port: str, *arguments: str) -> None:
    recording = read_recording(folder)
    watcher, process = Watcher(recording), os.getpid()
    notes = start_as_r(recording)
    sys.argv = [port, *arguments]
    sys.path.insert(0, str(Path(port).resolve().parent))
    script = os.path.abspath(port)
    with watcher.watching():
        failure = _run(script)
    if os.getpid() != process:  # a child that the port forked
        sys.exit(failure is not None)
    watcher.files.pop(script, None)
    partial = Path(f"{result}.part")
    partial.write_bytes(pickle.dumps(concluded(watcher, failure, notes)))
    partial.replace(result)


def _run(script: str) -> str | None:
    """As Python runs a script. The result says how it failed."""
    try:
        runpy.run_path(script, run_name="__main__")
    except SystemExit as exit_:
        if exit_.code not in (None, 0):
            return f"The port exited with {exit_.code!r}."
    except Exception as error:
        trace = error.__traceback__
        while trace is not None and trace.tb_frame.f_code.co_filename != script:
            trace = trace.tb_next
        traceback.print_exception(type(error), error, trace)
        return failure_text(error)
    for thread in threading.enumerate():
        # Those of a pool end only when Python does.
        if type(thread) is threading.Thread and not (thread.daemon or "Pool" in thread.name):
            thread.join()
    return None
