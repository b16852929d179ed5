"""Compiled kernels on disk: shipped with the package, or cached on first use.

A file is named by a digest of all that shaped its code, and carries a checksum. So it needs no
index, serves any copy of the same sources, and is never trusted when it is damaged. Nothing that
goes wrong with a file stops a fit: the kernel is compiled again.

This and `_compile` build on Numba's internals, which is why its version is capped.
"""

import contextlib
import functools
import hashlib
import os
import pickle
import sys
import sysconfig
import tempfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import llvmlite
import numba
from numba.core import compiler, serialize
from numba.core.caching import NullCache
from numba.core.compiler_lock import global_compiler_lock
from numba.core.runtime import rtsys

from ._folders import cache_folder, shipped_folders
from ._sources import digest_of_sources

_CHECKSUM_BYTES = hashlib.sha256().digest_size
_ANNOTATED_SOURCE = 6  # its place in Numba's reduced form; only `inspect_types` reads it


class KernelCache(NullCache):
    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        name = self._file_name(sig)
        for folder in (*shipped_folders(target_context), cache_folder(target_context)):
            if (stored := _verified(folder / name)) is not None:
                # Stored code needs Numba's runtime, not the compiler's tables, which load slowly.
                rtsys.initialize(target_context)
                return compiler.CompileResult._rebuild(target_context, *pickle.loads(stored))
        _announce_compiling()
        return None

    def save_overload(self, sig: Any, data: Any) -> None:
        if data.library.has_dynamic_globals:  # addresses, which hold in this process alone
            return
        reduced = list(data._reduce())
        reduced[_ANNOTATED_SOURCE] = ""
        packed = zlib.compress(serialize.dumps(tuple(reduced)), 1)
        path = cache_folder(data.target_context) / self._file_name(sig)
        with contextlib.suppress(OSError):
            _write_whole(path, hashlib.sha256(packed).digest() + packed)

    def exclusive(self, dispatcher: Any) -> Callable[[Any], Any]:
        """Of several processes that need a kernel, one compiles it; the others wait and load it."""
        compile = dispatcher.compile

        def locked(signature: Any) -> Any:
            name, cache = self._file_name(signature), cache_folder(dispatcher.targetctx)
            if any((at / name).exists() for at in (*shipped_folders(dispatcher.targetctx), cache)):
                return compile(signature)
            # In this order, or two threads could deadlock.
            with global_compiler_lock, _lock_if_possible(cache / f"{name}.lock"):
                return compile(signature)

        return locked

    def _file_name(self, sig: Any) -> str:
        key = (
            self._function.__module__,
            self._function.__qualname__,
            str(sig),
            digest_of_sources(Path(self._function.__code__.co_filename)),
            numba.__version__,
            llvmlite.__version__,
            sys.implementation.cache_tag,
            sysconfig.get_platform(),
            bool(numba.config.BOUNDSCHECK),
        )
        return f"{hashlib.sha256(repr(key).encode()).hexdigest()[:32]}.kernel"


def _verified(path: Path) -> bytes | None:
    try:
        content = path.read_bytes()
    except OSError:
        return None
    checksum, packed = content[:_CHECKSUM_BYTES], content[_CHECKSUM_BYTES:]
    return zlib.decompress(packed) if hashlib.sha256(packed).digest() == checksum else None


def _write_whole(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        draft = Path(scratch, "draft")
        draft.write_bytes(content)
        os.replace(draft, path)


@contextlib.contextmanager
def _lock_if_possible(path: Path) -> Iterator[None]:
    from filelock import FileLock

    with contextlib.ExitStack() as held:
        with contextlib.suppress(OSError, NotImplementedError):
            path.parent.mkdir(parents=True, exist_ok=True)
            held.enter_context(FileLock(path, is_singleton=True))
        yield


@functools.cache
def _announce_compiling() -> None:
    if sys.stderr is not None and sys.stderr.isatty():
        print("rcompat: compiling for this machine, on first use only", file=sys.stderr)
