"""A digest of all the source text that can shape a kernel: its callees' and its constants'."""

import functools
import hashlib
import re
from collections.abc import Iterator
from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
# Parsing the files would take longer than loading their kernels.
_OWN_IMPORT = re.compile(rb"^from (\.+|rcompat\.)([\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


@functools.cache
def digest_of_sources(module: Path) -> str:
    """Digest of a module and of all that it imports from this package, directly or not."""
    digests, pending = {}, [module]
    while pending:
        if (path := pending.pop()) not in digests:
            digests[path], imported = _read(path)
            pending += imported
    return hashlib.sha256(b"".join(sorted(digests.values()))).hexdigest()


@functools.cache
def _read(module: Path) -> tuple[bytes, list[Path]]:
    source = module.read_bytes()
    return hashlib.sha256(source).digest(), list(_imported_files(module, source))


def _imported_files(module: Path, source: bytes) -> Iterator[Path]:
    for start, dotted, names in _OWN_IMPORT.findall(source):
        origin = module.parents[len(start) - 1] if start.startswith(b".") else _PACKAGE
        target = origin.joinpath(*dotted.decode().split("."))
        if not target.is_dir():
            yield target.with_suffix(".py")
            continue
        for name in re.findall(r"\w+", names.decode()):
            homes = (target / f"{name}.py", target / name / "__init__.py", target / "__init__.py")
            yield next(filter(Path.is_file, homes))
