"""The run folder.

While a run lasts, each outcome is appended to a journal. When it ends, the CSV files are written
and the journal is removed; from then on they are the record.
"""

import contextlib
import dataclasses
import errno
import itertools
import json
import os
import re
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import filelock
import pandas as pd

from .._errors import InputError
from ._result import Benchmark
from ._tables import KEYS, altered_tasks, outcomes_in
from ._tasks import DONE, FAILED, LOST, R_RAN_OUT, Key, Outcome, R

FORMAT_VERSION = 1
MANIFEST, JOURNAL, REPORT = "manifest.json", "journal.jsonl", "report.html"
PREDICTIONS, TASKS, SUMMARY = "predictions.csv", "tasks.csv", "summary.csv"

# A spreadsheet runs a cell that starts like this, unless it is a plain number.
_RUNS_AS_FORMULA = re.compile(r"(?![-+]?\d+(\.\d+)?(e[-+]?\d+)?\Z)(\s*[-=+@]|['\t\r])")
_WHAT_DECIDES_RESULTS = ("formula", "engine_formula", "data_md5", "folds_sha256", "learners")
# These change with any update of the system, and decide no result.
_INCIDENTAL_VERSIONS = ("platform", "rpy2")
_SECONDS_BETWEEN_TRIES = (0.05, 0.2, 1)


class RunFolder:
    """A folder that this process has locked for one run."""

    def __init__(self, path: Path, manifest: dict[str, Any]) -> None:
        self._path = path
        self.manifest = manifest

    def finished_outcomes(self) -> dict[Key, Outcome]:
        """What earlier attempts left. Lost and altered tasks get another try."""
        outcomes: list[Outcome] = []
        if (self._path / TASKS).exists():
            earlier = _read_tables(self._path, self.manifest)
            stored = list(outcomes_in(earlier.predictions, earlier.tasks))
            altered = altered_tasks(stored, earlier.tasks)
            outcomes += [outcome for outcome in stored if outcome.key not in altered]
        outcomes += self._journal()
        return {outcome.key: outcome for outcome in outcomes if outcome.status != LOST}

    def add(self, outcome: Outcome) -> None:
        with _writing(self._path), (self._path / JOURNAL).open("ab") as journal:
            journal.write(json.dumps(dataclasses.astuple(outcome)).encode() + b"\n")

    def finish(self, result: Benchmark) -> None:
        # tasks.csv marks the tables as complete, so it follows predictions.csv.
        for name, table in (
            (PREDICTIONS, result.predictions),
            (TASKS, result.tasks),
            (SUMMARY, result.summary),
        ):
            _replace(self._path / name, _as_csv(table))
        write_report(self._path, result)
        with _writing(self._path):
            (self._path / JOURNAL).unlink(missing_ok=True)

    def _journal(self) -> Iterator[Outcome]:
        path = self._path / JOURNAL
        if not path.exists():
            return
        lines = path.read_bytes()
        whole_lines = lines[: lines.rfind(b"\n") + 1]
        with _writing(self._path):  # a kill or a full disk may have cut the last line
            os.truncate(path, len(whole_lines))
        for line in whole_lines.splitlines():
            with contextlib.suppress(ValueError, TypeError):  # a damaged line's task runs again
                key, *rest = json.loads(line)
                yield Outcome(Key(*key), *rest)


@contextlib.contextmanager
def run_folder(path: Path, manifest: dict[str, Any]) -> Iterator[RunFolder]:
    """Lock a folder that is new or holds this same run."""
    with contextlib.ExitStack() as stack:
        with _writing(path):
            _stored_manifest_of_same_run(path, manifest)  # before the lock file touches it
            path.mkdir(parents=True, exist_ok=True)
            try:
                stack.enter_context(filelock.FileLock(path / ".lock", blocking=False))
            except filelock.Timeout:
                raise InputError(f"{path} is in use by a run that has not ended") from None
        stored = _stored_manifest_of_same_run(path, manifest)
        if stored is None:
            _replace(path / MANIFEST, json.dumps(manifest, indent=2, ensure_ascii=False) + "\n")
        yield RunFolder(path, stored or manifest)


def read_run(folder: str | os.PathLike[str]) -> Benchmark:
    """Open the finished run that ``--out`` or ``out=`` stored. It needs no R.

    Parameters
    ----------
    folder
        The run's folder.

    Returns
    -------
    Benchmark
        Its tables, with a verdict that is worked out afresh from them.
    """
    path = Path(folder)
    if not (path / MANIFEST).is_file():
        raise InputError(f"{path} holds no run: it has no {MANIFEST}")
    manifest = _read_manifest(path)
    if not (path / TASKS).exists():
        raise InputError(f"the run in {path} has not ended; repeat its command to resume it")
    return _read_tables(path, manifest)


def write_report(folder: Path, result: Benchmark) -> None:
    from .._report._html import report_page

    _replace(folder / REPORT, report_page(result))


def _stored_manifest_of_same_run(path: Path, manifest: dict[str, Any]) -> dict[str, Any] | None:
    if not (path / MANIFEST).exists():
        for name in (JOURNAL, REPORT, PREDICTIONS, TASKS, SUMMARY):
            if (path / name).exists():
                raise InputError(f"{path} already holds a {name}; choose another folder")
        return None
    stored = _read_manifest(path)
    ours, theirs = _identity(manifest), _identity(stored)
    if differing := [name for name in ours | theirs if ours.get(name) != theirs.get(name)]:
        raise InputError(
            f"{path} holds another run (it differs in: {', '.join(differing[:5])}); "
            "choose another folder"
        )
    return stored


def _identity(manifest: dict[str, Any]) -> dict[str, Any]:
    identity = dict(manifest["options"], datasets=list(manifest["datasets"]))
    for name, data in manifest["datasets"].items():
        identity |= {f"{name}'s {part}": data[part] for part in _WHAT_DECIDES_RESULTS}
    python = manifest["versions"]["python"].items()
    versions = {name: version for name, version in python if name not in _INCIDENTAL_VERSIONS}
    versions |= manifest["versions"]["r"]
    return identity | {f"the version of {name}": version for name, version in versions.items()}


@contextlib.contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path} is damaged, or not parity's: {error!r}") from None


@contextlib.contextmanager
def _writing(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"cannot write to {folder}: {error.strerror}. Finished tasks are kept; once that is "
            "mended, the same command resumes."
        ) from None


def _read_manifest(folder: Path) -> dict[str, Any]:
    with _reading(folder / MANIFEST):
        manifest = json.loads((folder / MANIFEST).read_bytes())
        if manifest["format"] > FORMAT_VERSION:
            raise InputError(
                f"{folder} has format {manifest['format']}; upgrade rcompat to read it"
            )
        _identity(manifest)
    return manifest


def _read_tables(folder: Path, manifest: dict[str, Any]) -> Benchmark:
    with _reading(folder / TASKS):
        tasks = _read_csv(folder / TASKS).astype({"repeat": int, "fold": int, "seed": int})
        for name in ("error", "seconds"):
            tasks[name] = [float(text or "nan") for text in tasks[name]]
        keys = sorted(tasks[KEYS].itertuples(index=False, name=None))
        if keys != sorted(_listed_tasks(manifest)) or set(tasks["status"]) - {DONE, FAILED, LOST}:
            raise ValueError("it does not hold the tasks that the manifest lists")
        # Earlier releases stored these as failures of the learner.
        ran_out = (tasks["engine"] == R) & tasks["failure"].map(R_RAN_OUT.search).notna()
        tasks.loc[ran_out, "status"] = LOST
    with _reading(folder / PREDICTIONS):
        predictions = _read_csv(folder / PREDICTIONS).astype(
            {"repeat": int, "fold": int, "row": int}
        )
        if not set(predictions[KEYS].itertuples(index=False, name=None)) <= set(keys):
            raise ValueError("it holds a task that the manifest does not list")
        classifies = [
            bool(manifest["datasets"][name]["classes"]) for name in predictions["dataset"]
        ]
        for name in ("truth", "prediction"):
            values = [
                (text if is_label else float(text)) if text else None
                for text, is_label in zip(predictions[name], classifies)
            ]
            predictions[name] = pd.Series(values, dtype=object if any(classifies) else float)
    return Benchmark(manifest, predictions, tasks)


def _listed_tasks(manifest: dict[str, Any]) -> Iterator[tuple[Any, ...]]:
    for name, data in manifest["datasets"].items():
        repeats, folds = (range(1, data[count] + 1) for count in ("repeats", "folds"))
        engines = manifest["options"]["engines"]
        yield from itertools.product(engines, [name], data["learners"], repeats, folds)


def _as_csv(table: pd.DataFrame) -> str:
    text = table.select_dtypes(exclude="number")
    # With CRLF, as in RFC 4180, a label that holds either character is quoted.
    return table.assign(**text.map(_guarded)).to_csv(index=False, lineterminator="\r\n")


def _guarded(cell: Any) -> Any:
    return f"'{cell}" if isinstance(cell, str) and _RUNS_AS_FORMULA.match(cell) else cell


def _read_csv(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, dtype=object, na_filter=False).map(lambda cell: cell.removeprefix("'"))


def _replace(path: Path, text: str) -> None:
    """Write a file whole or not at all."""
    partial = path.with_name(f".{path.name}.partial")
    with _writing(path.parent):
        try:
            with partial.open("wb") as file:
                file.write(text.encode(errors="backslashreplace"))  # a file's name may be no text
                file.flush()
                os.fsync(file.fileno())
            _rename(partial, path)
        finally:
            partial.unlink(missing_ok=True)


def _rename(partial: Path, path: Path) -> None:
    """Windows replaces no file that is open: briefly in a virus scanner, or for long in Excel."""
    for seconds in (0, *_SECONDS_BETWEEN_TRIES):
        time.sleep(seconds)
        with contextlib.suppress(PermissionError):
            partial.replace(path)
            return
    raise PermissionError(errno.EACCES, f"{path.name} is read-only, or open in another program")
