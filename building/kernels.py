"""``python -m building.kernels FOLDER [LEVEL]`` compiles the kernels that the exercises need."""

import multiprocessing
import os
import shutil
import sys
import tempfile
import time
from pathlib import Path

from rcompat.jit._folders import LEVELS, host_levels

from .exercises import EXERCISES, perform

# On a slow machine the last exercises are left out; their kernels then compile on first use.
_SECONDS = 75
_MOST_PROCESSES = 8


def build(folder: Path, level: str) -> None:
    deadline = time.monotonic() + _SECONDS
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as cache:
        os.environ.update(
            NUMBA_CACHE_DIR=cache,
            NUMBA_CPU_NAME=level,
            NUMBA_CPU_FEATURES=",".join(f"+{feature}" for feature in LEVELS[level]),
            OPENBLAS_NUM_THREADS="1",
        )
        processes = min(os.cpu_count() or 1, _MOST_PROCESSES)
        with multiprocessing.get_context("spawn").Pool(processes) as pool:
            runs = {name: pool.apply_async(perform, (name,)) for name in EXERCISES}
            for name, run in runs.items():
                try:
                    run.get(max(deadline - time.monotonic(), 0))
                except Exception as error:  # a timeout too; the package works without them
                    print(f"rcompat: left out the kernels of {name}: {error!r}", file=sys.stderr)
        (folder / level).mkdir(parents=True)
        for compiled in Path(cache).rglob("*.kernel"):
            shutil.copy(compiled, folder / level)


def main(folder: str, level: str | None = None) -> None:
    possible = host_levels()
    if level is not None and level not in possible:
        sys.exit(f"RCOMPAT_BUILD_KERNELS should be 0, 1 or one of {', '.join(possible)}")
    build(Path(folder), level or possible[0])


if __name__ == "__main__":
    main(*sys.argv[1:])
