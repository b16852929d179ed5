"""From objects to R's serialisation format: version 3, big-endian, with all text in UTF-8."""

import struct
from collections.abc import Iterable, Iterator, Sequence
from typing import BinaryIO, TypeAlias

import numpy as np

from ..base._errors import ArgumentError
from . import _format as codes
from ._build import pairlist, symbol
from ._objects import NULL, Environment, RObject

#: As written by R 4.5.0, for R 3.5.0 and later.
_HEADER = b"X\n" + struct.pack(">4i", 3, 0x40500, 0x30500, 5) + b"UTF-8"
_CODE_OF_KIND = {
    kind: code for code, kind in (codes.ARRAYS | codes.LISTS | codes.CELLS).items()
} | {
    "character": codes.TEXT,
    "closure": codes.CLOSURE,
    "builtin": codes.BUILTIN,
    "special": codes.SPECIAL,
    "S4": codes.S4,
}
_CODE_OF_ROLE = {
    role: code for code, role in (codes.FIXED_ENVIRONMENTS | codes.NAMED_ENVIRONMENTS).items()
}

#: An object's own bytes, with each of its parts in the place where that is to be written.
_Pieces: TypeAlias = Iterator[bytes | RObject]


def write_stream(root: RObject, stream: BinaryIO, is_workspace: bool = False) -> None:
    """Objects wait on a list of our own, since a long formula is deeper than Python's stack."""
    stream.write(b"RDX3\n" * is_workspace + _HEADER)
    writer = _Writer()
    waiting = [writer.pieces(root)]
    while waiting:
        piece = next(waiting[-1], None)
        if piece is None:
            waiting.pop()
        elif isinstance(piece, RObject):
            waiting.append(writer.pieces(piece))
        else:
            stream.write(piece)


class _Writer:
    def __init__(self) -> None:
        #: Symbols by name and environments by identity, numbered as R's reader will meet them.
        self._known: dict[str | Environment, int] = {}

    def pieces(self, item: RObject) -> _Pieces:
        if item.kind == "NULL":
            yield _integers(codes.NOTHING)
        elif item.kind == "symbol" and not item.value:
            yield _integers(codes.MISSING_ARGUMENT)
        elif item.kind in ("symbol", "environment"):
            yield from self._shared(item)
        elif item.kind not in _CODE_OF_KIND:
            raise ArgumentError(f"an object of type '{item.kind}' cannot be written for R")
        elif item.kind in codes.CELLS.values():
            yield from _cells(item)
        elif item.kind == "closure":
            yield _integers(_flags(item) | codes.HAS_TAG)
            yield from _attributes(item)
            yield from (item.value.environment, item.value.formals, item.value.body)
        else:
            yield _integers(_flags(item))
            yield from _contents(item)
            yield from _attributes(item)

    def _shared(self, item: RObject) -> _Pieces:
        value = item.value
        code = codes.SYMBOL if item.kind == "symbol" else _CODE_OF_ROLE.get(value.role)
        if code in codes.FIXED_ENVIRONMENTS:
            yield _integers(code)
            return
        if value in self._known:
            number = self._known[value]
            is_small = number < 1 << 23
            yield _integers(
                *[codes.REFERENCE | number << 8] if is_small else [codes.REFERENCE, number]
            )
            return
        self._known[value] = len(self._known) + 1
        if code == codes.SYMBOL:
            yield _integers(code) + _string(value)
        elif code is not None:
            yield _integers(code, 0) + _strings(value.name)
        else:
            yield _integers(codes.ENVIRONMENT, 0)
            yield _integers(_CODE_OF_ROLE["global"]) if value.parent is NULL else value.parent
            yield from (pairlist(value.variables), NULL, pairlist(item.attributes))


def _flags(item: RObject) -> int:
    return (
        _CODE_OF_KIND[item.kind]
        | codes.IS_OBJECT * ("class" in item.attributes)
        | codes.HAS_ATTRIBUTES * bool(item.attributes)
        | codes.IS_S4 * item.is_s4
    )


def _attributes(item: RObject) -> Iterable[RObject]:
    return [pairlist(item.attributes)] if item.attributes else []


def _cells(item: RObject) -> _Pieces:
    """The first cell has the type and the attributes of the whole."""
    for position, (tag, element) in enumerate(item.items()):
        yield _integers((codes.PAIRLIST if position else _flags(item)) | codes.HAS_TAG * bool(tag))
        if not position:
            yield from _attributes(item)
        if tag:
            yield symbol(tag)
        yield element
    yield NULL


def _contents(item: RObject) -> _Pieces:
    if item.kind in codes.DTYPES:
        yield _length(item.length)
        yield np.asarray(item.value, ">" + codes.DTYPES[item.kind]).tobytes()
    elif item.kind == "character":
        yield _strings(item.value)
    elif item.kind in codes.LISTS.values():
        yield _length(item.length)
        yield from item.value
    elif item.kind != "S4":
        yield _integers(len(item.value)) + item.value.encode("latin-1")


def _integers(*values: int) -> bytes:
    return struct.pack(f">{len(values)}i", *values)


def _length(count: int) -> bytes:
    return _integers(count) if count < 2**31 else struct.pack(">iq", -1, count)


def _strings(texts: Sequence[str | None]) -> bytes:
    return _length(len(texts)) + b"".join(map(_string, texts))


def _string(text: str | None) -> bytes:
    if text is None:
        return _integers(codes.STRING, -1)
    if "\0" in text:
        raise ArgumentError(f"R's text cannot hold the null character of {text[:40]!r}")
    data = text.encode("utf-8", "backslashreplace")
    encoding = codes.IN_ASCII if data.isascii() else codes.IN_UTF8
    return _integers(codes.STRING | encoding, len(data)) + data
