"""The numbers and strings of a file, unpacked within a budget, in any of R's three encodings."""

import bz2
import contextlib
import io
import lzma
import re
import struct
from collections.abc import Callable, Iterator
from typing import Any, BinaryIO

import numpy as np
from isal import igzip, isal_zlib
from numpy.typing import NDArray

from ..base._errors import ReadError
from ._objects import NA_INTEGER, NA_REAL, LimitError, require

#: About what an element of a list costs in memory, beyond its own bytes.
ELEMENT_BYTES = 64
_CHUNK_BYTES = 1 << 20
_LONGEST_NUMBER = 64
_ESCAPE = re.compile(rb"\\([0-7]{1,3}|.)", re.S)
_ESCAPED = dict(zip(b"ntvbrfa", b"\n\t\v\b\r\f\a"))


def _open_zstd(file: BinaryIO) -> Any:
    import pyarrow

    return pyarrow.CompressedInputStream(file, "zstd")


_UNPACKERS: dict[bytes, Callable[..., Any]] = {
    b"\x1f\x8b": igzip.open,  # twice as fast as zlib, whose unpacking is most of R's time
    b"BZ": bz2.open,
    b"\xfd7": lzma.open,
    b"(\xb5": _open_zstd,
}


@contextlib.contextmanager
def unpacked(file: io.BufferedReader) -> Iterator[io.BufferedReader]:
    unpacker = _UNPACKERS.get(file.peek(2)[:2])
    try:
        with io.BufferedReader(unpacker(file), 1 << 16) if unpacker else file as stream:
            yield stream
    except EOFError:
        raise ReadError("the file is truncated") from None
    except (OSError, isal_zlib.IsalError, lzma.LZMAError) as error:  # type: ignore[misc]
        if "Truncated" in str(error):
            raise ReadError("the file is truncated") from None
        raise ReadError(f"the file is damaged: it cannot be unpacked ({error})") from None


class Source:
    """Binary data, whose byte ``order`` is ``>`` or ``<``.

    A length is charged when it is declared, so an absurd one fails before it is unpacked.
    """

    def __init__(self, stream: io.BufferedReader, max_bytes: int, order: str = ">") -> None:
        self._stream, self._max_bytes, self._spent, self._order = stream, max_bytes, 0, order
        self._one, self._two = struct.Struct(f"{order}i").unpack, struct.Struct(f"{order}2i").unpack

    def charge(self, count: int) -> None:
        require(count >= 0, "a length is negative")
        self._spent += count
        if self._spent > self._max_bytes:
            raise LimitError(
                f"the unpacked size is past the limit of {self._max_bytes:,} bytes; "
                "if you trust the file, raise 'max_bytes'"
            )

    def integer(self) -> int:
        return self._one(self._take(4))[0]

    def two_integers(self) -> tuple[int, ...]:
        return self._two(self._take(8))

    def length(self) -> int:
        if (count := self.integer()) != -1:
            return count
        high, low = self.two_integers()
        return (high << 32) + (low & 0xFFFFFFFF)

    def string(self, count: int) -> bytes:
        return self._take(count)

    def array(self, dtype: str) -> NDArray[Any]:
        """Filled in place. Memory that a false length claims is never touched."""
        count = self.length()
        self.charge(count * np.dtype(dtype).itemsize)
        try:
            values = np.empty(count, dtype)
        except MemoryError:
            raise LimitError(f"a vector of {count:,} elements does not fit in memory") from None
        self._fill(values)
        return values

    def finish(self) -> None:
        """Reading to the end also makes the unpacker compare its checksum."""
        require(not self._stream.read(1), "more data follows the object")

    def _fill(self, values: NDArray[Any]) -> None:
        stored, step = self._order + values.dtype.str[1:], _CHUNK_BYTES // values.itemsize
        for start in range(0, len(values), step):
            part = values[start : start + step]
            if len(data := self._stream.read(part.nbytes)) < part.nbytes:
                raise EOFError
            part[:] = np.frombuffer(data, stored)

    def _take(self, count: int) -> bytes:
        self.charge(count)
        if len(data := self._stream.read(count)) < count:
            raise EOFError
        return data


class TextSource(Source):
    """What ``ascii=TRUE`` writes: a line for each number, and for each string with C's escapes."""

    def integer(self) -> int:
        self.charge(4)
        return self._number(_integer)

    def two_integers(self) -> tuple[int, ...]:
        return self.integer(), self.integer()

    def string(self, count: int) -> bytes:
        self.charge(count)
        found = _ESCAPE.sub(_unescaped, self._line(4 * count))
        require(len(found) == count, "a string has not its stated length")
        return found

    def finish(self) -> None:
        while rest := self._stream.read(_CHUNK_BYTES):
            self.charge(len(rest))
            require(rest.isspace(), "more data follows the object")

    def _fill(self, values: NDArray[Any]) -> None:
        cells = values.view(np.float64) if values.dtype.kind == "c" else values
        parse = {"i": _integer, "f": _double, "u": _byte}[cells.dtype.kind]
        for position in range(len(cells)):
            cells[position] = self._number(parse)

    def _number(self, parse: Callable[[bytes], Any]) -> Any:
        word = self._line(_LONGEST_NUMBER)
        try:
            return parse(word)
        except (ValueError, OverflowError):
            raise ReadError("the file is damaged: a number is expected") from None

    def _line(self, longest: int) -> bytes:
        line = self._stream.readline(longest + 2)
        if not line.endswith(b"\n"):
            require(len(line) <= longest + 1, "a line is too long")
            raise EOFError
        return line.rstrip(b"\r\n")


def _integer(word: bytes) -> int:
    value = NA_INTEGER if word == b"NA" else int(word)
    if not NA_INTEGER <= value < 2**31:
        raise OverflowError
    return value


def _double(word: bytes) -> float:
    if word == b"NA":
        return NA_REAL
    return float.fromhex(word.decode()) if b"x" in word else float(word)


def _byte(word: bytes) -> int:
    (value,) = bytes.fromhex(word.decode())
    return value


def _unescaped(escape: re.Match[bytes]) -> bytes:
    code = escape[1]
    return bytes(
        [int(code, 8) & 0xFF if code[0] in b"01234567" else _ESCAPED.get(code[0], code[0])]
    )
