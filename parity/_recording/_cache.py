"""The recorder's text, which takes an import of the whole library to make, is kept on disk."""

import contextlib
import hashlib
import os
from pathlib import Path

_PACKAGES = ("parity", "rcompat")


def cached_recorder() -> tuple[str, str]:
    """`recorder_text`, and how the names begin of the files that R may keep beside it, if any."""
    stem = _cache_folder() / f"recorder-{_stamp()}-"
    cached = Path(f"{stem}text.R")
    with contextlib.suppress(OSError, UnicodeError):
        return cached.read_text("utf-8"), str(stem)
    from ._recorder import recorder_text

    text = recorder_text()
    try:
        cached.parent.mkdir(parents=True, exist_ok=True)
        for outdated in set(stem.parent.glob("recorder-*")) - {*stem.parent.glob(f"{stem.name}*")}:
            outdated.unlink(missing_ok=True)
        draft = Path(f"{stem}{os.getpid()}")
        draft.write_text(text, "utf-8")
        draft.replace(cached)
    except OSError:
        return text, ""
    return text, str(stem)


def _cache_folder() -> Path:
    here = Path(__file__).parent
    if os.access(here, os.W_OK):
        return here / "__pycache__"
    return Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "rcompat")


def _stamp() -> str:
    stamps = []
    for package in _PACKAGES:
        for folder, inner, names in os.walk(Path(__file__).parents[2] / package):
            inner[:] = set(inner) - {"__pycache__"}
            for path in (os.path.join(folder, x) for x in names if x.endswith((".py", ".R"))):
                found = os.stat(path)
                stamps.append((path, found.st_mtime_ns, found.st_size))
    return hashlib.sha256(repr(sorted(stamps)).encode()).hexdigest()[:16]
