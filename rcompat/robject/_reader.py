"""R's serialisation format ("R Internals", section 1.8).

rdata's parser would need replacing rather than extending: it recurses, so that the formula of a
few hundred predictors overflows Python's stack, it trusts declared lengths, and it lacks raw
vectors and several of R's markers.
"""

import codecs
import re
from collections.abc import Generator
from typing import Any, TypeAlias

import numpy as np

from ..base._errors import ReadError
from ..base._labels import label
from ._objects import NA_INTEGER, NULL, NUMERIC_KINDS, RObject, check_nesting, require
from ._source import Source

#: In the file, each term of a formula lies one level deeper than the next.
MAX_DEPTH = 50_000
#: About what an element of a list costs in memory, beyond its own bytes.
_ELEMENT_BYTES = 64

_SYMBOL, _PAIRLIST, _CLOSURE, _ENVIRONMENT, _PROMISE, _CALL, _SPECIAL, _BUILTIN, _STRING = range(
    1, 10
)
_DOUBLES, _TEXT, _DOTS, _BYTE_CODE, _POINTER, _WEAK_REFERENCE, _S4 = 14, 16, 17, 21, 22, 23, 25
_ALTREP, _CODE_REPEAT, _CODE_DEFINITION, _NULL, _REFERENCE = 238, 243, 244, 254, 255
_ARRAYS = {
    10: ("logical", "i4"),
    13: ("integer", "i4"),
    _DOUBLES: ("double", "f8"),
    15: ("complex", "c16"),
    24: ("raw", "u1"),
}
_LISTS = {19: "list", 20: "expression"}
_CELLS = {_PAIRLIST: "pairlist", _CALL: "language", _DOTS: "..."}
_CODE_CELLS_WITH_ATTRIBUTES = (239, 240)
_BUILT_IN_ENVIRONMENTS = (241, 242, 247, 253)
_NAMED_ENVIRONMENTS = (248, 249, 250)
_MISSING_AND_UNBOUND = (251, 252)
_HAS_ATTRIBUTES, _HAS_TAG, _LATIN1, _UTF8 = 1 << 9, 1 << 10, 1 << 14, 1 << 15

_OTHER_FORMATS = {
    b"A\n": "it was saved with ascii=TRUE; save it again without",
    b"RD": "it is a workspace from save(); write the one object with saveRDS()",
    b"(\xb5": "it is packed with zstd; save it with gzip, bzip2 or xz",
}
_LEGACY_ENCODING = re.compile(r"CP\d+|ISO-?8859-\d+|latin\d|EUC-\w\w|GB\w+|BIG5|KOI8-\w|SJIS", re.I)

#: Reads one object. It yields the step for each part that it needs, and is sent that part.
_Step: TypeAlias = Generator[Any, RObject, RObject]


def read_object(source: Source) -> RObject:
    """The file's one object. Steps wait on a list of our own, not on Python's stack."""
    reader = _Reader(source, _read_header(source))
    waiting: list[_Step] = [reader.item()]
    latest: Any = None
    while waiting:
        try:
            waiting.append(waiting[-1].send(latest))
            latest = None
            check_nesting(len(waiting), MAX_DEPTH)
        except StopIteration as finished:
            waiting.pop()
            latest = finished.value
    source.finish()
    return latest


def _read_header(source: Source) -> str:
    """Gives the encoding of the strings that declare none."""
    if (magic := source.take(2)) != b"X\n":
        reason = _OTHER_FORMATS.get(magic, "it does not begin as saveRDS() would")
        raise ReadError(f"not a readable .rds file: {reason}")
    version, _writer, _oldest_reader = (source.integer() for _ in range(3))
    if version not in (2, 3):
        raise ReadError(f"the file has format version {version}; only 2 and 3 can be read")
    native = source.take(source.integer()).decode("latin-1") if version == 3 else ""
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
        if code in _CELLS:
            return (yield from self._cells(flags))
        if code in (_CLOSURE, _PROMISE):
            return (yield from self._function(flags))
        if code == _ENVIRONMENT:
            return (yield from self._environment())
        if code == _ALTREP:
            description, state = (yield self.item()), (yield self.item())
            found = self._expanded(description, state)
        else:
            found = yield from self._contents(code)
        if code == _ALTREP or flags & _HAS_ATTRIBUTES:
            found.attributes = _by_tag((yield self.item()))
        return found

    def _leaf(self, code: int, flags: int) -> RObject | None:
        """An object that can have neither parts nor attributes."""
        if code == _NULL:
            return NULL
        if code == _REFERENCE:
            number = flags >> 8 or self._source.integer()
            require(1 <= number <= len(self._known), "a reference leads nowhere")
            return self._known[number - 1]
        if code == _SYMBOL:
            return self._remember(RObject("symbol", self._string() or ""))
        if code in _MISSING_AND_UNBOUND:
            return RObject("symbol", "")
        if code in _BUILT_IN_ENVIRONMENTS:
            return RObject("environment", [])
        if code in _NAMED_ENVIRONMENTS:
            self._source.integer()
            self._strings()
            return self._remember(RObject("environment", []))
        return None

    def _contents(self, code: int) -> _Step:
        """An object whose attributes follow it."""
        if code in _ARRAYS:
            kind, dtype = _ARRAYS[code]
            values = self._source.array(dtype)
            if code == _DOUBLES:
                values[np.isnan(values)] = np.nan  # R's NA is a signalling NaN
            return RObject(kind, values)
        if code == _TEXT:
            return RObject("character", self._strings())
        if code in _LISTS:
            elements = []
            for _ in range(self._count()):
                elements.append((yield self.item()))
            return RObject(_LISTS[code], elements)
        if code in (_SPECIAL, _BUILTIN):
            self._source.take(self._source.integer())
            return RObject("builtin")
        if code == _BYTE_CODE:
            self._source.integer()
            return (yield self._skip_byte_code())
        if code == _POINTER:
            pointer = self._remember(RObject("externalptr"))
            yield self.item()
            yield self.item()
            return pointer
        if code == _WEAK_REFERENCE:
            return self._remember(RObject("weakref"))
        require(code == _S4, f"it holds an object of the unknown type {code}")
        return RObject("S4")

    def _cells(self, flags: int) -> _Step:
        """A linked list, flattened. A tail that is no list becomes the last element."""
        found = RObject(_CELLS[flags & 0xFF], [])
        while flags & 0xFF in _CELLS:
            self._source.charge(_ELEMENT_BYTES)
            if flags & _HAS_ATTRIBUTES:
                attributes = _by_tag((yield self.item()))
                found.attributes = found.attributes if found.value else attributes
            tag = (yield self.item()) if flags & _HAS_TAG else NULL
            found.tags.append(tag.value if tag.kind == "symbol" else None)
            found.value.append((yield self.item()))
            flags = self._source.integer()
        if flags & 0xFF != _NULL:
            found.tags.append(None)
            found.value.append((yield self.item(flags)))
        return found

    def _function(self, flags: int) -> _Step:
        """A closure, of which only the environment is kept, or a promise's value if it has one."""
        if flags & _HAS_ATTRIBUTES:
            yield self.item()
        environment = (yield self.item()) if flags & _HAS_TAG else NULL
        value = yield self.item()
        yield self.item()
        return value if flags & 0xFF == _PROMISE else RObject("closure", environment)

    def _environment(self) -> _Step:
        found = self._remember(RObject("environment", []))
        self._source.integer()
        yield self.item()
        frame, buckets = (yield self.item()), (yield self.item())
        found.value = buckets.value if buckets.kind == "list" else [frame]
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
                if code == _CODE_DEFINITION:
                    _, code = self._source.integer(), self._source.integer()
                if code == _CODE_REPEAT:
                    self._source.integer()
                elif code == _BYTE_CODE:
                    yield self._skip_byte_code()
                elif code in (_PAIRLIST, _CALL, *_CODE_CELLS_WITH_ATTRIBUTES):
                    self._source.charge(_ELEMENT_BYTES)
                    if code in _CODE_CELLS_WITH_ATTRIBUTES:
                        yield self.item()
                    yield self.item()
                    unread += 2
                else:
                    yield self.item()
        return RObject("bytecode")

    def _expanded(self, description: RObject, state: RObject) -> RObject:
        """The plain vector for one of base R's compact forms (ALTREP)."""
        is_named = description.kind == "pairlist" and description.value[0].kind == "symbol"
        require(is_named, "a compact vector has no class")
        name = description.value[0].value
        if name in ("compact_intseq", "compact_realseq"):
            return self._sequence(state, whole=name == "compact_intseq")
        if name != "deferred_string" and not name.startswith("wrap_"):
            raise ReadError(f"the file holds a vector of the ALTREP class '{name}', which needs R")
        inner = state.value[0] if state.kind == "pairlist" else NULL
        if name != "deferred_string":
            require(inner.kind in (*NUMERIC_KINDS, "complex", "raw", "character", "list"), name)
            return RObject(inner.kind, inner.value)
        require(inner.kind in NUMERIC_KINDS, name)
        self._source.charge(inner.length * _ELEMENT_BYTES)
        if inner.kind == "double":
            texts = [label(x) if x == x else None for x in inner.value.tolist()]
        else:
            texts = [None if x == NA_INTEGER else str(x) for x in inner.value.tolist()]
        return RObject("character", texts)

    def _sequence(self, state: RObject, whole: bool) -> RObject:
        is_sound = state.kind == "double" and state.length == 3 and np.isfinite(state.value).all()
        require(is_sound and abs(state.value[2]) == 1, "a sequence has no start, step or length")
        count, start, step = map(int, state.value)
        self._source.charge(8 * count)
        require(abs(start) + count < 2**62, "a sequence is out of range")
        values = np.arange(start, start + step * count, step, dtype=np.int64)
        kind, dtype = ("integer", np.int32) if whole else ("double", np.float64)
        return RObject(kind, values.astype(dtype))

    def _count(self) -> int:
        count = self._source.length()
        self._source.charge(count * _ELEMENT_BYTES)
        return count

    def _strings(self) -> list[str | None]:
        return [self._string() for _ in range(self._count())]

    def _string(self) -> str | None:
        flags, count = self._source.integer(), self._source.integer()
        require(flags & 0xFF == _STRING, "a string is expected")
        if count == -1:
            return None
        # R reads what is marked as Latin-1 by the table of Windows.
        encoding = "utf-8" if flags & _UTF8 else "cp1252" if flags & _LATIN1 else self._encoding
        return self._source.take(count).decode(encoding, "backslashreplace")

    def _remember(self, found: RObject) -> RObject:
        self._source.charge(_ELEMENT_BYTES)
        self._known.append(found)
        return found


def _by_tag(pairs: RObject) -> dict[str, RObject]:
    return {tag: value for tag, value in zip(pairs.tags, pairs.value if pairs.tags else ()) if tag}


def captured(closure: RObject) -> dict[str, RObject]:
    """The variables of the environment in which a function was made."""
    if closure.kind != "closure" or closure.value.kind != "environment":
        return {}
    return {name: value for pairs in closure.value.value for name, value in _by_tag(pairs).items()}
