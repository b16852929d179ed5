"""Where compiled kernels lie, and which of them this processor may run."""

import functools
import hashlib
from pathlib import Path
from typing import Any

import numba
from numba.core.codegen import get_host_cpu_features
from numba.misc.appdirs import user_cache_dir

SHIPPED = Path(__file__).parent / "shipped"

_V2 = ("cx16", "popcnt", "sahf", "sse3", "sse4.1", "sse4.2", "ssse3")
_V3 = (*_V2, "avx", "avx2", "bmi", "bmi2", "f16c", "fma", "lzcnt", "movbe", "xsave")
_V4 = (*_V3, "avx512bw", "avx512cd", "avx512dq", "avx512f", "avx512vl")
#: The processors that kernels are shipped for, best first: LLVM's name, and the features assumed.
LEVELS = {"x86-64-v4": _V4, "x86-64-v3": _V3, "x86-64-v2": _V2, "generic": ()}


def levels_within(features: str) -> list[str]:
    """The levels whose code runs on a processor with LLVM's ``+avx2,-avx512f,...``."""
    present = {feature[1:] for feature in features.split(",") if feature.startswith("+")}
    return [level for level, needed in LEVELS.items() if present.issuperset(needed)]


def host_levels() -> list[str]:
    return levels_within(get_host_cpu_features())


@functools.cache
def shipped_folders(target_context: Any) -> list[Path]:
    _triple, _name, features = target_context.codegen().magic_tuple()
    return [SHIPPED / level for level in levels_within(features) if (SHIPPED / level).is_dir()]


def cache_folder(target_context: Any) -> Path:
    """One for each kind of processor, since a cluster's machines may share a home folder."""
    processor = hashlib.sha256(repr(target_context.codegen().magic_tuple()).encode())
    chosen = numba.config.CACHE_DIR
    root = Path(chosen, "rcompat") if chosen else Path(user_cache_dir("rcompat", appauthor=False))
    return root / processor.hexdigest()[:12]
