"""The software that computes Python's results, as a run's manifest records it."""

import functools
import hashlib
import importlib.metadata
import platform
from pathlib import Path

import rcompat

from .._r._setup import rpy2_version

_LIBRARIES = ("numpy", "pandas", "scipy", "numba", "llvmlite")


def python_versions() -> dict[str, str]:
    return {
        "rcompat": rcompat.__version__,
        "source code": source_digest(),
        "python": platform.python_version(),
        **{name: importlib.metadata.version(name) for name in _LIBRARIES},
        "rpy2": rpy2_version() or "none",
        "system": f"{platform.system()} on {platform.machine()}",
        "platform": platform.platform(),
    }


@functools.cache
def source_digest() -> str:
    """Of both packages, whose code can change under one version number. Line ends do not count."""
    digest = hashlib.sha256()
    for package in (Path(rcompat.__file__).parent, Path(__file__).parents[1]):
        files = (path for path in package.rglob("*") if path.parent.name != "__pycache__")
        sources = (path for path in files if path.suffix in (".py", ".R"))
        for name in sorted(path.relative_to(package).as_posix() for path in sources):
            digest.update(name.encode() + b"\0")
            digest.update((package / name).read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:16]
