"""Reading a recording. Its records are data: nothing in them is executed."""

import hashlib
import os
import warnings
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from rcompat import RCompatError, ReadError, declarations
from rcompat.robject import Fields

from .._arithmetic import Arithmetic
from .._compare._answers import Answer, stored_answers
from .._errors import InputError
from ._batches import Batches
from ._folder import DESCRIPTION, FORMAT, description_of
from ._model import FileDigest, Place, Recording, Seeding, Step, Unchecked
from ._parts import records_in
from ._restating import Restated, add_former_defaults, restated
from ._states import State, States, is_supported
from ._values import Values, text_in

#: What a record of an unexpected shape leads to.
_DAMAGE = (RCompatError, LookupError, TypeError, ValueError, AttributeError)
_KILLED = "the script was killed, or is still running"


def read_recording(folder: str | os.PathLike[str]) -> Recording:
    """As much as is sound; ``incomplete`` says why that is not all.

    Raises `InputError` if the folder holds no recording that this version can read.
    """
    folder = Path(folder)
    version = description_of(folder).get("Format", "")
    if not version.isdecimal():
        raise InputError(f"{folder / DESCRIPTION} is damaged: it names no format")
    if int(version) > FORMAT:
        raise InputError(f"{folder} has format {version}, which needs a newer rcompat")
    reading = _Reading(folder)
    try:
        with warnings.catch_warnings(action="ignore"):
            for record in records_in(folder):
                reading.take(record)
    except _DAMAGE as error:
        reading.incomplete = f"the folder is damaged after {len(reading.steps)} calls: {error}"
    return reading.recording()


class _Reading:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.incomplete: str | None = _KILLED
        self.steps: list[Step] = []
        self._start: dict[str, Any] = {}
        self._values, self._states = Values(), States()
        self._sites: dict[int, Fields] = {}
        self._batches = Batches(self._values)
        self._unchecked: Counter[Unchecked] = Counter()
        self._files: list[FileDigest] = []
        self._versions: dict[str, str] = {}
        self._settings: dict[str, str] = {}
        self._arithmetic: Arithmetic | None = None

    def take(self, record: Fields) -> None:
        match kind := record.labels("kind", 1)[0]:
            case "several":
                for part in record["records"].value:
                    self.take(Fields.of(part, "a record"))
            case "start":
                self._take_start(record)
            case "session":
                self._take_session(record)
            case "value" | "pooled" | "columns" | "rows":
                self._values.add(kind, record)
            case "outline":
                self._batches.add_outline(record)
            case "steps":
                for step in self._batches.steps_in(record):
                    self.steps.append(self._step(step))
            case "site":
                self._sites[record.integer("number")] = record
            case "file":
                self._files.append(_digest(record.part("file")))
            case "step":  # of format 1
                self.steps.append(self._step(record))
            case "unchecked":
                what, reason = record.labels("what", 1)[0], record.labels("reason", 1)[0]
                place, matters = self._place(record), record.flag("matters")
                self._unchecked[Unchecked(what, place, reason, matters=matters)] += 1
            case "end":
                self.incomplete = text_in(record, "problem")
            case _:
                raise ReadError(f"it holds a record of the unknown kind '{kind}'")

    def recording(self) -> Recording:
        if not self._start:
            why = "it has no parts" if self.incomplete == _KILLED else self.incomplete
            raise InputError(f"the recording in {self.folder} cannot be read: {why}")
        counted = [replace(item, count=count) for item, count in self._unchecked.items()]
        return Recording(
            self.folder,
            steps=tuple(self.steps),
            unchecked=(*counted, *self._in_workers()),
            incomplete=self.incomplete,
            files=tuple(self._files),
            versions=self._versions,
            arithmetic=self._arithmetic or Arithmetic(0, False, 0.0, 0.0),
            settings=self._settings,
            **self._start,
        )

    def _take_start(self, record: Fields) -> None:
        state = self._states.next(record.part("state"))
        self._versions |= zip(record["versions"].names or (), record.labels("versions"))
        path, text = record.part("script").labels("path", 1)[0], record["text"].value.tobytes()
        self._start = {
            "script": FileDigest(path, len(text), hashlib.sha256(text).hexdigest()),
            "script_text": text.decode("utf-8-sig", "replace"),
            "script_arguments": record.labels("arguments"),
            "started": record.labels("started", 1)[0],
            "start_state": state if is_supported(state) else None,
        }

    def _take_session(self, record: Fields) -> None:
        self._versions |= zip(record["versions"].names or (), record.labels("versions"))
        if "arithmetic" in record:
            answers = {name: answer.doubles() for name, answer in record["arithmetic"].items()}
            self._arithmetic = Arithmetic.from_probe(answers)
            self._settings["collation"] = record.choice("collation", ("ICU", "C"))
            if kind := self._arithmetic.blas_kind():
                self._settings["blas"] = kind

    def _place(self, holder: Fields) -> Place:
        if "site" not in holder:
            return Place(self._start["script"].path)
        site = self._sites[holder.integer("site")]
        line = site.optional_number("line")
        return Place(site.labels("file", 1)[0], int(line) if line and line > 0 else None)

    def _in_workers(self) -> list[Unchecked]:
        path = self.folder / "workers.txt"
        lines = path.read_text("utf-8", errors="replace").splitlines() if path.is_file() else []
        script, reason = self._start["script"].path, "it ran in a parallel worker"
        return [
            Unchecked(what, Place(script, int(line) if line.isdecimal() else None), reason)
            for line, _, what in (text.partition(" ") for text in sorted(set(lines)))
        ]

    def _step(self, record: Fields) -> Step:
        name, site = record.labels("name", 1)[0], self._sites[record.integer("site")]
        declared = declarations.function_of(name)
        call = Restated(obstacle="this version of rcompat does not have the function")
        if declared is not None and declared.is_step:
            call = restated(declared.function, record, self._values, self.steps)
            add_former_defaults(call, name, self._versions.get("R", ""))
        before, after = (self._states.next(record.part(side)) for side in ("before", "after"))
        has_stream = is_supported(before) and is_supported(after)
        if not has_stream and not np.array_equal(before, after):
            call.obstacle = "it draws from a generator that rcompat lacks: see RNGkind()"
        if record.flag("is_mingled"):
            call.obstacle = "one of its arguments draws between the function's own draws"
        seeding = record.part("seeding")
        return Step(
            len(self.steps) + 1,
            name,
            self._place(record),
            site.labels("code", 1)[0],
            **vars(call),
            state_before=before if has_stream else None,
            state_after=after if has_stream else None,
            seeding=self._seeding(seeding) if "seed" in seeding else None,
            arguments_draw=record.flag("arguments_draw"),
            error=text_in(record, "error"),
            r_class=record.labels("class") if "class" in record else (),
            answers=self._answers(record, after),
            is_brief="brief" in record,
            inside=text_in(record, "inside"),
            assigned=text_in(site, "assigned"),
            subject=text_in(record, "subject"),
            new_rows=tuple(int(row) - 1 for row in _numbers(record, "new_rows")),
        )

    def _seeding(self, seeding: Fields) -> Seeding:
        seed = seeding.integer("seed", low=-(2**31))
        return Seeding(seed, seeding.flag("is_direct"), self._place(seeding))

    def _answers(self, record: Fields, after: State) -> dict[str, Answer]:
        if "brief" not in record:
            answers = stored_answers(record["answers"]) if "answers" in record else {}
            return {key: answer for key, answer in answers.items() if answer is not None}
        keys, stream = self._values.stored(record, "keys").value, tuple(after[1:4].tolist())
        return {key: Answer(x, None, (), "", stream) for key, x in zip(keys, record["brief"].value)}


def _numbers(record: Fields, name: str) -> Any:
    return record.numbers(name, None) if name in record else ()


def _digest(file: Fields) -> FileDigest:
    path, size = file.labels("path", 1)[0], int(file.number("size"))
    return FileDigest(path, size, text_in(file, "sha256"), text_in(file, "md5"))
