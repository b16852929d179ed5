"""Running a port in a process of its own, so that nothing it does can pass for a verdict."""

import contextlib
import os
import pickle
import runpy
import subprocess
import sys
import tempfile
import threading
import traceback
from pathlib import Path

from .._errors import InputError
from .._recording._read import read_recording
from ._concluding import PortRun, concluded, failure_text, verification_of
from ._diagnosis import unmatched_call
from ._streams import start_as_r
from ._verification import Script, Verification
from ._watching import Watcher

# The current folder is left off the path, as it is for a script.
_START = (
    "import sys; sys.path[:] = [*filter(None, sys.path), sys.argv[1]]; "
    "from parity._verify._port_process import main; main(*sys.argv[2:])"
)


def run_port(folder: Path, port: Script) -> Verification:
    with tempfile.TemporaryDirectory() as temporary:
        request, answer = Path(temporary, "request"), Path(temporary, "answer")
        request.write_bytes(pickle.dumps((folder, port)))
        words = map(str, [Path(__file__).parents[2], request, answer])
        sys.stdout.flush()
        status = subprocess.run([sys.executable, "-c", _START, *words]).returncode
        if answer.exists():
            result = pickle.loads(answer.read_bytes())  # our own, written by `main`
            if isinstance(result, InputError):
                raise result
            return result
    recording = read_recording(folder)
    gap = f"The port's process ended with status {status} before its calls were judged."
    calls = (
        unmatched_call(it, "the port's process ended", it.is_picture) for it in recording.steps
    )
    return verification_of(recording, PortRun(tuple(calls), gaps=(gap,)), port)


def main(request: str, answer: str) -> None:
    result: Verification | InputError
    try:
        result = _verify_here(*pickle.loads(Path(request).read_bytes()))
    except InputError as error:
        result = error
    partial = Path(f"{answer}.part")
    partial.write_bytes(pickle.dumps(result))
    partial.replace(answer)


def _verify_here(folder: Path, port: Script) -> Verification:
    recording = read_recording(folder)
    watcher, process = Watcher(recording), os.getpid()
    notes = start_as_r(recording)
    script = os.path.abspath(port.file.path)
    sys.argv = [port.file.path, *port.arguments]
    sys.path.insert(0, str(Path(script).resolve().parent))
    with contextlib.chdir(os.getcwd()), watcher.watching():
        failure = _run(script)
    if os.getpid() != process:  # a child that the port forked
        sys.exit(failure is not None)
    watcher.files.pop(script, None)
    return verification_of(recording, concluded(watcher, failure, notes), port)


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
