"""The unpacked bytes of a file, within a budget."""

import bz2
import contextlib
import gzip
import io
import lzma
import os
import zlib
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from ..base._errors import ReadError
from ._objects import require

_UNPACKERS: dict[bytes, Callable[..., Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZ": bz2.open,
    b"\xfd7": lzma.open,
}
_CHUNK_BYTES = 1 << 22


class Source:
    """A length is charged when it is declared, so an absurd one fails before it is unpacked."""

    def __init__(self, stream: Any, max_bytes: int) -> None:
        self._stream, self._max_bytes, self._spent = stream, max_bytes, 0

    def charge(self, count: int) -> None:
        require(count >= 0, "a length is negative")
        self._spent += count
        if self._spent > self._max_bytes:
            raise ReadError(
                f"the unpacked size is past the limit of {self._max_bytes:,} bytes; "
                "if you trust the file, raise 'max_bytes'"
            )

    def take(self, count: int) -> bytes:
        self.charge(count)
        if count <= _CHUNK_BYTES:
            return self._exactly(count)
        # In pieces, so that a false length claims no more memory than the file can fill.
        starts = range(0, count, _CHUNK_BYTES)
        return b"".join(self._exactly(min(_CHUNK_BYTES, count - start)) for start in starts)

    def integer(self) -> int:
        return int.from_bytes(self.take(4), signed=True)

    def length(self) -> int:
        count = self.integer()
        return int.from_bytes(self.take(8)) if count == -1 else count

    def array(self, dtype: str) -> Any:
        stored = np.dtype(dtype).newbyteorder(">")
        return np.frombuffer(self.take(self.length() * stored.itemsize), stored).astype(dtype)

    def finish(self) -> None:
        """Reading to the end also makes the unpacker compare its checksum."""
        require(not self._stream.read(1), "more data follows the object")

    def _exactly(self, count: int) -> bytes:
        data = self._stream.read(count)
        if len(data) < count:
            raise EOFError
        return data


@contextlib.contextmanager
def opened(path: str | os.PathLike[str], max_bytes: int) -> Iterator[Source]:
    with open(os.path.expanduser(path), "rb") as file:
        unpacker = _UNPACKERS.get(file.peek(2)[:2])
        try:
            with io.BufferedReader(unpacker(file)) if unpacker else file as stream:
                yield Source(stream, max_bytes)
        except EOFError:
            raise ReadError("the file is truncated") from None
        except (OSError, zlib.error, lzma.LZMAError) as error:
            raise ReadError(f"the file is damaged: it cannot be unpacked ({error})") from None
