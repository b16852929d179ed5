"""The records in a recording's parts, as inert R objects."""

import gzip
import re
import struct
import zlib
from collections.abc import Iterator
from pathlib import Path

from rcompat import ReadError
from rcompat.robject import Fields, unserialize

_LENGTH = struct.Struct("<d")
_PART = re.compile(r"part-(\d+)\.(gz|journal)")
_MOST_BYTES = 2**34


def records_in(folder: Path) -> Iterator[Fields]:
    """Raises `ReadError` at the first that is damaged or missing.

    Only a journal may end within a record: its script was killed while that was being written.
    """
    found = filter(None, (_PART.fullmatch(path.name) for path in folder.iterdir()))
    # Of a part that was packed just before a kill, both forms are left.
    parts = {int(part[1]): part[0] for part in sorted(found, key=lambda part: part[2] == "gz")}
    count = 0
    for _, name in sorted(parts.items()):
        for record in _records_of(folder / name):
            count += 1
            if record.integer("index") != count:
                raise ReadError(f"a part before {name} is missing")
            yield record


def _records_of(path: Path) -> Iterator[Fields]:
    try:
        data = path.read_bytes()
        data = gzip.decompress(data) if path.suffix == ".gz" else data
    except (OSError, EOFError, zlib.error) as error:
        raise ReadError(f"{path.name} cannot be read ({error})") from None
    start = 0
    while start + _LENGTH.size <= len(data):
        (length,) = _LENGTH.unpack_from(data, start)
        start += _LENGTH.size
        if not 0 < length <= len(data) - start:
            break
        yield Fields.of(unserialize(data[start : start + int(length)], _MOST_BYTES), "a record")
        start += int(length)
    if start != len(data) and path.suffix == ".gz":
        raise ReadError(f"{path.name} ends within a record")
