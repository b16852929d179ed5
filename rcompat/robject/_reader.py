"""From R's serialisation format to objects.

A formula of a few hundred predictors is deeper than Python's stack, so nothing here recurses.
"""

import codecs
import io
import re
from collections.abc import Generator
from typing import Any, TypeAlias

from ..base._errors import ReadError
from . import _format as codes
from ._compact import expanded
from ._objects import NULL, Closure, Environment, RObject, check_nesting, require
from ._source import ELEMENT_BYTES, Source, TextSource

#: In the file, each term of a formula lies one level deeper than the next.
MAX_DEPTH = 50_000
_LEGACY_ENCODING = re.compile(r"CP\d+|ISO-?8859-\d+|latin\d|EUC-\w\w|GB\w+|BIG5|KOI8-\w|SJIS", re.I)

#: Reads one object. It yields the step for each part that it needs, and is sent that part.
_Step: TypeAlias = Generator[Any, RObject, RObject]


def read_stream(
    stream: io.BufferedReader, max_bytes: int, encoding: str | None = None
) -> tuple[RObject, bool]:
    """The stream's one object, and whether that is the pairlist of a workspace."""
    magic = _first_line(stream)
    if is_workspace := bool(re.fullmatch(rb"RD[XAB][23]", magic)):
        magic = _first_line(stream)
    if magic == b"versio" and stream.read(17) == b"n https://git-lfs":
        raise ReadError("it is only a Git LFS pointer to the file; run 'git lfs pull'")
    if magic not in (b"X", b"A", b"B"):
        raise ReadError(
            "not a readable .rds file or workspace: it does not begin as saveRDS() or save() would"
        )
    kind = TextSource if magic == b"A" else Source
    source = kind(stream, max_bytes, "<" if magic == b"B" else ">")
    native = _native_encoding(source)
    found = _run(_Reader(source, encoding or native).item())
    source.finish()
    return found, is_workspace


def _first_line(stream: io.BufferedReader) -> bytes:
    if not (line := stream.readline(6)):
        raise EOFError
    return line.rstrip(b"\r\n")


def _run(first: _Step) -> RObject:
    """Steps wait on a list of our own, not on Python's stack."""
    waiting = [first]
    latest: Any = None
    while waiting:
        try:
            waiting.append(waiting[-1].send(latest))
            latest = None
            check_nesting(len(waiting), MAX_DEPTH)
        except StopIteration as finished:
            waiting.pop()
            latest = finished.value
    return latest


def _native_encoding(source: Source) -> str:
    """Reads the header, and gives the encoding of the strings that declare none."""
    version, _writer, _oldest_reader = (source.integer() for _ in range(3))
    if version not in (2, 3):
        raise ReadError(f"the file has format version {version}; only 2 and 3 can be read")
    native = source.string(source.integer()).decode("latin-1") if version == 3 else ""
    try:
        return codecs.lookup(native).name if _LEGACY_ENCODING.fullmatch(native) else "utf-8"
    except LookupError:
        raise ReadError(f"the file's encoding, {native}, is unknown") from None


class _Reader:
    def __init__(self, source: Source, encoding: str) -> None:
        self._source, self._encoding = source, encoding
        self._known: list[RObject] = []

    def item(self, flags: int | None = None) -> _Step:
        flags = self._source.integer() if flags is None else flags
        code = flags & 0xFF
        if (leaf := self._leaf(code, flags)) is not None:
            return leaf
        if code in codes.CELLS:
            return (yield from self._cells(flags))
        if code in (codes.CLOSURE, codes.PROMISE):
            return (yield from self._function(flags))
        if code == codes.ENVIRONMENT:
            return (yield from self._environment())
        if code == codes.ALTREP:
            description, state = (yield self.item()), (yield self.item())
            found = expanded(description, state, self._source)
        else:
            found = yield from self._contents(code)
        if code == codes.ALTREP or flags & codes.HAS_ATTRIBUTES:
            found.attributes = _by_tag((yield self.item()))
        found.is_s4 = bool(flags & codes.IS_S4)
        return found

    def _leaf(self, code: int, flags: int) -> RObject | None:
        """An object that can have neither parts nor attributes."""
        if code == codes.NOTHING:
            return NULL
        if code == codes.REFERENCE:
            number = flags >> 8 or self._source.integer()
            require(1 <= number <= len(self._known), "a reference leads nowhere")
            return self._known[number - 1]
        if code == codes.SYMBOL:
            return self._remember(RObject("symbol", self._string() or ""))
        if code == codes.STRING:  # on its own only inside a pointer or compiled code
            return RObject("character", [self._decoded(flags, self._source.integer())])
        if code in (codes.MISSING_ARGUMENT, codes.UNBOUND):
            return RObject("symbol", "")
        if code in codes.FIXED_ENVIRONMENTS:
            return RObject("environment", Environment(codes.FIXED_ENVIRONMENTS[code]))
        if code in codes.NAMED_ENVIRONMENTS:
            require(self._source.integer() == 0, "an environment's name is not plain text")
            named = Environment(codes.NAMED_ENVIRONMENTS[code], tuple(self._strings()))
            return self._remember(RObject("environment", named))
        return None

    def _contents(self, code: int) -> _Step:
        """An object whose attributes follow it."""
        if code in codes.ARRAYS:
            kind = codes.ARRAYS[code]
            return RObject(kind, self._source.array(codes.DTYPES[kind]))
        if code == codes.TEXT:
            return RObject("character", self._strings())
        if code in codes.LISTS:
            elements = []
            for _ in range(self._count()):
                elements.append((yield self.item()))
            return RObject(codes.LISTS[code], elements)
        if code in (codes.SPECIAL, codes.BUILTIN):
            name = self._source.string(self._source.integer()).decode("latin-1")
            return RObject("builtin" if code == codes.BUILTIN else "special", name)
        if code == codes.BYTE_CODE:
            self._source.integer()
            return (yield self._skip_byte_code())
        if code == codes.POINTER:
            pointer = self._remember(RObject("externalptr"))
            yield self.item()
            yield self.item()
            return pointer
        if code == codes.WEAK_REFERENCE:
            return self._remember(RObject("weakref"))
        require(code == codes.S4, f"it holds an object of the unknown type {code}")
        return RObject("S4")

    def _cells(self, flags: int) -> _Step:
        """A linked list, flattened. A tail that is no list becomes the last element."""
        found = RObject(codes.CELLS[flags & 0xFF], [])
        while flags & 0xFF in codes.CELLS:
            self._source.charge(ELEMENT_BYTES)
            if flags & codes.HAS_ATTRIBUTES:
                attributes = _by_tag((yield self.item()))
                found.attributes = found.attributes if found.value else attributes
            tag = (yield self.item()) if flags & codes.HAS_TAG else NULL
            found.tags.append(tag.value if tag.kind == "symbol" else None)
            found.value.append((yield self.item()))
            flags = self._source.integer()
        if flags & 0xFF != codes.NOTHING:
            found.tags.append(None)
            found.value.append((yield self.item(flags)))
        return found

    def _function(self, flags: int) -> _Step:
        """A closure, or a promise's value if it has one."""
        attributes = _by_tag((yield self.item())) if flags & codes.HAS_ATTRIBUTES else {}
        environment = (yield self.item()) if flags & codes.HAS_TAG else NULL
        first, code = (yield self.item()), (yield self.item())
        if flags & 0xFF == codes.CLOSURE:
            return RObject("closure", Closure(first, code, environment), attributes)
        return RObject("promise") if first.kind == "symbol" and not first.value else first

    def _environment(self) -> _Step:
        found = self._remember(RObject("environment", contents := Environment()))
        self._source.integer()  # whether it is locked
        contents.parent = yield self.item()
        frame, buckets = (yield self.item()), (yield self.item())
        for pairs in buckets.value if buckets.kind == "list" else [frame]:
            contents.variables |= _by_tag(pairs)
        found.attributes = _by_tag((yield self.item()))
        return found

    def _skip_byte_code(self) -> _Step:
        """Its constants must be read all the same, since later references count their symbols."""
        yield self.item()
        for _ in range(self._count()):
            unread = 1
            while unread:
                unread -= 1
                code = self._source.integer()
                if code == codes.CODE_DEFINITION:
                    _, code = self._source.integer(), self._source.integer()
                if code == codes.CODE_REPEAT:
                    self._source.integer()
                elif code == codes.BYTE_CODE:
                    yield self._skip_byte_code()
                elif code in (codes.PAIRLIST, codes.CALL, *codes.CODE_CELLS_WITH_ATTRIBUTES):
                    self._source.charge(ELEMENT_BYTES)
                    if code in codes.CODE_CELLS_WITH_ATTRIBUTES:
                        yield self.item()
                    yield self.item()
                    unread += 2
                else:
                    yield self.item()
        return RObject("bytecode")

    def _count(self) -> int:
        count = self._source.length()
        self._source.charge(count * ELEMENT_BYTES)
        return count

    def _strings(self) -> list[str | None]:
        return [self._string() for _ in range(self._count())]

    def _string(self) -> str | None:
        return self._decoded(*self._source.two_integers())

    def _decoded(self, flags: int, count: int) -> str | None:
        require(flags & 0xFF == codes.STRING, "a string is expected")
        if count == -1:
            return None
        # R reads what is marked as Latin-1 by the table of Windows.
        marked = "utf-8" if flags & codes.IN_UTF8 else flags & codes.IN_LATIN1 and "cp1252"
        return self._source.string(count).decode(marked or self._encoding, "backslashreplace")

    def _remember(self, found: RObject) -> RObject:
        self._source.charge(ELEMENT_BYTES)
        self._known.append(found)
        return found


def _by_tag(pairs: RObject) -> dict[str, RObject]:
    return {tag: value for tag, value in zip(pairs.tags, pairs.value if pairs.tags else ()) if tag}
