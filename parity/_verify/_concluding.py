"""From the checked calls to the verdict, and to the files in the recording's folder."""

import traceback
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from .._recording._model import FileDigest, Recording
from .._recording._outcome import StepOutcome, Verdict
from ._calls_file import write_calls
from ._verification import CheckedCall, Script, Verification, present_time, python_side
from ._watching import Watcher

REPORT = "report.html"


@dataclass(frozen=True)
class PortRun:
    calls: tuple[CheckedCall, ...]
    extra_calls: tuple[CheckedCall, ...] = ()
    files: tuple[FileDigest, ...] = ()
    gaps: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()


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


def verification_of(
    recording: Recording,
    run: PortRun,
    script: Script | None,
    replayed: Sequence[StepOutcome] | None = None,
) -> Verification:
    gaps, has_port = list(run.gaps), replayed is None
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
        result.write_report(recording.folder / REPORT)
        result.report = recording.folder / REPORT
        calls = write_calls(recording, replayed)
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
