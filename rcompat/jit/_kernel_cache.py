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
from types import ModuleType
from typing import Any

import llvmlite
import numba
from numba.core import compiler, serialize
from numba.core.caching import NullCache
from numba.core.compiler_lock import global_compiler_lock
from numba.core.dispatcher import Dispatcher
from numba.core.runtime import rtsys
from numba.misc.appdirs import user_cache_dir

SHIPPED = Path(__file__).parent / "shipped"
_CHECKSUM_BYTES = hashlib.sha256().digest_size
_ANNOTATED_SOURCE = 6  # its place in Numba's reduced form; only `inspect_types` reads it


class KernelCache(NullCache):
    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        name = self._file_name(sig, target_context)
        for folder in (SHIPPED, cache_folder()):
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
        path = cache_folder() / self._file_name(sig, data.target_context)
        with contextlib.suppress(OSError):
            _write_whole(path, hashlib.sha256(packed).digest() + packed)

    def exclusive(self, dispatcher: Any) -> Callable[[Any], Any]:
        """Of several processes that need a kernel, one compiles it; the others wait and load it."""
        compile = dispatcher.compile

        def locked(signature: Any) -> Any:
            name = self._file_name(signature, dispatcher.targetctx)
            if (SHIPPED / name).exists() or (cache_folder() / name).exists():
                return compile(signature)
            # In this order, or two threads could deadlock.
            with global_compiler_lock, _lock_if_possible(cache_folder() / f"{name}.lock"):
                return compile(signature)

        return locked

    def _file_name(self, sig: Any, target_context: Any) -> str:
        key = (
            self._function.__module__,
            self._function.__qualname__,
            str(sig),
            _digest_of_sources(self._function.__module__),
            target_context.codegen().magic_tuple(),  # the processor and its features
            numba.__version__,
            llvmlite.__version__,
            sys.implementation.cache_tag,
            sysconfig.get_platform(),
            bool(numba.config.BOUNDSCHECK),
        )
        return f"{hashlib.sha256(repr(key).encode()).hexdigest()[:32]}.kernel"


def cache_folder() -> Path:
    if numba.config.CACHE_DIR:
        return Path(numba.config.CACHE_DIR, "rcompat")
    return Path(user_cache_dir("rcompat", appauthor=False))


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


@functools.cache
def _digest_of_sources(module_name: str) -> str:
    """Digest of a module and of every module whose compiled routines it can reach."""
    reached, pending = {module_name, f"{__package__}._compile"}, [module_name]
    while pending:
        for value in list(vars(sys.modules[pending.pop()]).values()):
            home = _home_of_compiled_code(value)
            if home is not None and home not in reached:
                reached.add(home)
                pending.append(home)
    digest = hashlib.sha256()
    for name in sorted(reached):
        digest.update(Path(str(sys.modules[name].__file__)).read_bytes())
    return digest.hexdigest()


def _home_of_compiled_code(value: Any) -> str | None:
    if isinstance(value, Dispatcher):
        return value.py_func.__module__
    if isinstance(value, numba.core.extending._Intrinsic):
        return value._defn.__module__
    if isinstance(value, ModuleType) and ".kernels." in value.__name__:
        return value.__name__
    return None
