"""Whole files and byte strings: what ``saveRDS``, ``save`` and ``serialize`` write."""

import bz2
import contextlib
import gzip
import io
import lzma
import os
import secrets
import shutil
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from ._build import pairlist
from ._objects import RObject, require
from ._reader import read_stream
from ._source import unpacked
from ._writer import write_stream

MAX_BYTES = 2**30
#: At R's levels. gzip's header gets no name or time, so that equal objects give equal files.
PACKERS: dict[str, Callable[[BinaryIO], Any]] = {
    "gzip": lambda file: gzip.GzipFile("", "wb", 6, file, mtime=0),
    "bzip2": lambda file: bz2.BZ2File(file, "wb"),
    "xz": lambda file: lzma.LZMAFile(file, "wb", check=lzma.CHECK_CRC32),
}


class SavedFile(NamedTuple):
    """A workspace's objects by name, or an .rds file's one object under the empty name."""

    objects: dict[str, RObject]
    is_workspace: bool


def read_file(
    path: str | os.PathLike[str], max_bytes: int = MAX_BYTES, encoding: str | None = None
) -> SavedFile:
    """The objects of an .rds file or a workspace, whatever its name, packing and encoding.

    ``encoding`` is that of the strings that declare none, in place of the file's own.
    Raises `ReadError` if the file is damaged, or unpacks to more than ``max_bytes``.
    """
    with open(os.path.expanduser(path), "rb") as file:
        return _read(file, max_bytes, encoding)


def unserialize(data: bytes, max_bytes: int = MAX_BYTES) -> RObject:
    """The object in R's ``serialize`` or in an .rds file. A workspace is a pairlist."""
    objects, is_workspace = _read(io.BufferedReader(io.BytesIO(data)), max_bytes)
    return pairlist(objects) if is_workspace else objects[""]


def serialize(item: RObject | Mapping[str, RObject]) -> bytes:
    """The bytes of an unpacked .rds file or, for objects by name, of a workspace."""
    stream = io.BytesIO()
    _write(item, stream)
    return stream.getvalue()


def write_file(
    item: RObject | Mapping[str, RObject], path: str | os.PathLike[str], packing: str | None
) -> None:
    """An .rds file or a workspace. It takes the place of an earlier one only when it is whole."""
    target = Path(os.path.realpath(os.path.expanduser(path)))
    draft = target.with_name(f".{secrets.token_hex(8)}.part")
    try:
        with open(draft, "xb") as file:
            with PACKERS[packing](file) if packing else contextlib.nullcontext(file) as stream:
                _write(item, stream)
            file.flush()
            os.fsync(file.fileno())
        if target.is_file():
            shutil.copymode(target, draft)
        os.replace(draft, target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


def _write(item: RObject | Mapping[str, RObject], stream: BinaryIO) -> None:
    if isinstance(item, RObject):
        write_stream(item, stream)
    else:
        write_stream(pairlist(item), stream, is_workspace=True)


def _read(file: io.BufferedReader, max_bytes: int, encoding: str | None = None) -> SavedFile:
    with unpacked(file) as stream:
        root, is_workspace = read_stream(stream, max_bytes, encoding)
    if not is_workspace:
        return SavedFile({"": root}, False)
    require(root.kind in ("pairlist", "NULL") and all(root.tags), "a workspace has no names")
    return SavedFile(dict(root.items()), True)
