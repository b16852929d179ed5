"""A text table's bytes, from wherever R's ``file`` argument may point."""

import bz2
import codecs
import gzip
import lzma
import os
import urllib.parse
import urllib.request
import zlib
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import IO, TypeAlias

from ..base._errors import ArgumentError, ReadError

File: TypeAlias = str | os.PathLike[str] | IO[str] | IO[bytes]

_UNPACKERS: dict[str, Callable[[bytes], bytes]] = {
    ".gz": gzip.decompress,
    ".bz2": bz2.decompress,
    ".xz": lzma.decompress,
}
_URL_SCHEMES = ("http://", "https://", "ftp://", "file://")
_URL_SECONDS = 60  # R's default timeout
_ENCODINGS_BY_R_NAME = {"UTF-8-BOM": "utf-8", "UCS-2LE": "utf-16-le", "UCS-2BE": "utf-16-be"}


def table_text(
    file: File | None, text: str | Iterable[str] | None, encoding: str, skip_nul: bool
) -> bytes:
    """UTF-8 without a byte order mark, in which each line ends in a line feed."""
    if file is not None and text is None:
        content = _content(file)
    elif text is not None and file is None:
        content = text if isinstance(text, str) else "\n".join(text)
    else:
        raise TypeError("give either 'file' or 'text'")
    if isinstance(content, bytes):
        content = _decoded(content, encoding)
    data = content.removeprefix("\ufeff").encode()
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if skip_nul:
        data = data.replace(b"\0", b"")
    elif (nul := data.find(b"\0")) >= 0:
        line = data.count(b"\n", 0, nul) + 1
        raise ReadError(
            f"line {line} holds a NUL character. If the file is UTF-16, pass "
            "fileEncoding='UTF-16LE'; else skipNul=True drops such characters"
        )
    return data if data.endswith(b"\n") or not data else data + b"\n"


def _content(file: File) -> bytes | str:
    try:
        if not isinstance(file, str | os.PathLike):
            if not hasattr(file, "read"):
                raise ArgumentError(f"'file' must be a path, a URL or an open file, not {file!r}")
            return file.read()
        name = os.fspath(file)
        if name.startswith(_URL_SCHEMES):
            with urllib.request.urlopen(name, timeout=_URL_SECONDS) as response:
                name, content = urllib.parse.urlsplit(name).path, response.read()
        else:
            content = Path(name).expanduser().read_bytes()
        return _UNPACKERS.get(Path(name).suffix.lower(), bytes)(content)
    except (OSError, EOFError, UnicodeError, lzma.LZMAError, zlib.error) as error:
        raise ReadError(f"cannot open {file}: {getattr(error, 'strerror', 0) or error}") from None


def _decoded(content: bytes, encoding: str) -> str:
    try:
        codec = codecs.lookup(_ENCODINGS_BY_R_NAME.get(encoding.upper(), encoding)).name
        return content.decode(codec)
    except LookupError:
        raise ArgumentError(f"there is no encoding {encoding!r}") from None
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise ReadError(
            f"line {line} is not {encoding} text. Name the file's encoding, as in "
            "fileEncoding='CP1252' (Excel's CSV on Windows) or fileEncoding='UTF-16'"
        ) from None
