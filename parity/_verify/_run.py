"""`verify` and `verifying`."""

import contextlib
import traceback
from collections.abc import Iterator, Sequence
from os import PathLike
from pathlib import Path

from .._errors import InputError
from .._recording._folder import description_of
from .._recording._read import read_recording
from .._recording._replay import replay
from ._concluding import REPORT, PortRun, concluded, failure_text, verification_of
from ._diagnosis import replayed_call
from ._port_process import run_port
from ._streams import start_as_r
from ._verification import Script, Verification
from ._watching import Watcher, digest_of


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
    description_of(Path(folder))
    _remove_report(Path(folder))
    if script is not None:
        return run_port(Path(folder), script)
    recording = read_recording(folder)
    replayed = replay(recording)
    return verification_of(recording, PortRun(tuple(map(replayed_call, replayed))), None, replayed)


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
    home = Path.cwd()
    script = _read_port(caller, ()) if caller.suffix == ".py" and caller.is_file() else None
    result, watcher = Verification(has_port=True), Watcher(recording)

    def conclude(failure: str | None) -> None:
        run = concluded(watcher, failure, notes or ())
        with contextlib.chdir(home):  # the block may have left it
            vars(result).update(vars(verification_of(recording, run, script)))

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
        (folder / REPORT).unlink()
