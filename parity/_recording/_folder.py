"""A recording's folder: ``recording.txt``, and numbered parts that hold its records.

A part is gzip's, or the bare journal of a script that was killed. It is a run of records, each
R's ``serialize`` of a named list after its length as a double. This module imports little, so
that `parity record` starts at once.
"""

from pathlib import Path

from .._errors import InputError

#: Raise it when the records, or the meaning of a part of them, change; and keep reading the old.
FORMAT = 2
DESCRIPTION = "recording.txt"


def description_of(folder: Path) -> dict[str, str]:
    """The fields of ``recording.txt``."""
    try:
        text = (folder / DESCRIPTION).read_text("utf-8-sig", errors="replace")
    except OSError:
        raise InputError(
            f"{folder} holds no recording: it has no {DESCRIPTION}. `parity record` makes one."
        ) from None
    return {name: value for name, _, value in (x.partition(": ") for x in text.splitlines())}
