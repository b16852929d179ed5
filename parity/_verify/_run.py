"""`verify` and `verifying`."""

import contextlib
import dataclasses
import traceback
from collections.abc import Iterator, Sequence
from os import PathLike
from pathlib import Path

from .._errors import InputError
from .._recording._model import Recording
from .._recording._outcome import Verdict
from .._recording._read import read_recording
from .._recording._replay import replay
from ._calls_file import write_calls
from ._diagnosis import replayed_call
from ._port_process import PortRun, concluded, failure_text, run_port, start_as_r
from ._verification import Script, Verification, present_time, python_side
from ._watching import Watcher, digest_of

_REPORT = "report.html"


def verify(
    folder: str | PathLike[str],
    port: str | PathLike[str] | None = None,
    args: Sequence[str] = (),
) -> Verification:
    """Hold Python to a recording of an R script. It needs no R.

    It writes ``report.html`` and ``calls.py``, a start for the port, in the folder.

    Parameters
    ----------
    folder
        What `parity.record` wrote.
    port
        The Python script, which runs in a process of its own, in the current folder. Without one,
        each recorded call is made again on the recorded data.
    args
        The port's command-line arguments.

    Returns
    -------
    Verification
        The verdict, the first divergence with its cause, and a row for each call.
    """
    if isinstance(args, str):
        raise InputError("'args' must be a list of the port's arguments, not one text")
    args = tuple(map(str, args))
    if port is None and args:
        raise InputError("there are arguments, but no port to take them")
    script = None if port is None else _read_port(Path(port), args)
    recording = read_recording(folder)
    _remove_report(recording.folder)
    if port is None:
        run = PortRun(tuple(replayed_call(outcome) for outcome in replay(recording)))
    else:
        run = run_port(recording, Path(port), args)
    return _verification(recording, run, script, has_port=port is not None)


def verifying(
    folder: str | PathLike[str], *, check: bool = True
) -> contextlib.AbstractContextManager[Verification]:
    """`verify` for the code of a ``with`` block, in a notebook or a test.

    Parameters
    ----------
    folder
        What `parity.record` wrote.
    check
        Whether a verdict other than SAME raises an AssertionError at the end of the block.

    Returns
    -------
    A context manager. It gives a `Verification`, which is filled in at the end of the block.
    """
    return _verifying(folder, check, Path(traceback.extract_stack(limit=2)[0].filename))


@contextlib.contextmanager
def _verifying(folder: str | PathLike[str], check: bool, caller: Path) -> Iterator[Verification]:
    __tracebackhide__ = True
    recording = read_recording(folder)
    recording = dataclasses.replace(recording, folder=recording.folder.absolute())
    script = _read_port(caller, ()) if caller.suffix == ".py" and caller.is_file() else None
    result, watcher = Verification(has_port=True), Watcher(recording)

    def conclude(failure: str | None) -> None:
        run = concluded(watcher, failure, notes)
        vars(result).update(vars(_verification(recording, run, script, has_port=True)))

    notes: tuple[str, ...] | None = None
    try:
        with watcher.watching():
            _remove_report(recording.folder)
            notes = start_as_r(recording)
            yield result
    except (Exception, SystemExit) as error:
        if notes is None:  # the block never began
            raise
        conclude(failure_text(error))
        if isinstance(error, SystemExit) and check:  # status 0 would pass for SAME
            raise AssertionError(str(result)) from error
        error.add_note(f"\n{result}")
        raise
    conclude(None)
    if check and not result.ok:
        raise AssertionError(f"the port is not verified\n{result}")


def _read_port(port: Path, args: tuple[str, ...]) -> Script:
    if port.suffix.lower() == ".ipynb":
        raise InputError("in a notebook, put the port under `with parity.verifying(DIR):`")
    if port.suffix.lower() in (".r", ".rmd", ".qmd"):
        raise InputError(f"{port} is an R script; give its Python port, or none")
    try:
        return Script(digest_of(str(port)), port.read_text("utf-8-sig", "replace"), args)
    except OSError as error:
        raise InputError(f"cannot read the port {port}: {error.strerror}") from None


def _remove_report(folder: Path) -> None:
    """A run that is cut short must not leave an earlier verdict standing."""
    with contextlib.suppress(OSError):
        (folder / _REPORT).unlink()


def _verification(
    recording: Recording, run: PortRun, script: Script | None, has_port: bool
) -> Verification:
    gaps = list(run.gaps)
    if recording.incomplete is not None:
        gaps.insert(0, f"The recording is incomplete: {recording.incomplete}")
    if all(call.is_picture or call.r_place is None for call in run.calls):
        gaps.append("The R script made no call that can be compared.")
    result = Verification(
        _verdict(recording, run, gaps),
        tuple(gaps),
        calls=run.calls,
        extra_calls=run.extra_calls,
        unchecked=recording.unchecked,
        notes=(*run.notes, *_changed_files(recording, run)),
        has_port=has_port,
        r_script=Script(
            recording.script, recording.script_text, recording.script_arguments, recording.files
        ),
        port_script=script,
        port_files=run.files,
        r_versions={**recording.versions, **recording.arithmetic.described(), **recording.settings},
        python_versions=python_side(),
        recorded=recording.started,
        verified=present_time(),
    )
    try:
        result.write_report(recording.folder / _REPORT)
        result.report = recording.folder / _REPORT
        calls = write_calls(recording)
        result.written = (f"Report: {result.report}", *[calls] * (not has_port))
    except OSError as error:
        result.written = (f"Cannot write in {recording.folder}: {error.strerror}",)
    return result


def _verdict(recording: Recording, run: PortRun, gaps: Sequence[str]) -> Verdict:
    verdicts = {call.verdict for call in run.calls if not call.is_picture}
    if "DIFFERENT" in verdicts:
        return "DIFFERENT"
    is_whole = sum(call.r_place is not None for call in run.calls) == len(recording.steps)
    has_gaps = bool(gaps) or any(item.matters for item in recording.unchecked)
    return "SAME" if verdicts == {"SAME"} and is_whole and not has_gaps else "UNVERIFIED"


def _changed_files(recording: Recording, run: PortRun) -> Iterator[str]:
    theirs: dict[str, set[str | None]] = {}
    for file in recording.files:
        theirs.setdefault(file.path.replace("\\", "/").rpartition("/")[2], set()).add(file.sha256)
    for file in run.files:
        digests = theirs.get(Path(file.path).name, {None})
        if None not in digests and file.sha256 not in digests:
            yield f"{file.path} is not the file that R read: its SHA-256 differs."
