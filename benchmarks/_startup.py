"""Imports, the first fit from Numba's cache, and the cold compile."""

import os
import resource
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from unittest import mock

from ._fresh import first_run_seconds, in_fresh_process
from ._tables import print_header, print_row

_TIMED_IMPORT = """
import time, numpy, pandas, numba
start = time.process_time()
import rcompat
print(time.process_time() - start)
"""


def report_startup(learners: Sequence[str], repeats: int) -> None:
    print_header("Start-up, in CPU seconds", "Step", "Seconds")
    seconds = min(float(_python("-c", _TIMED_IMPORT).stdout) for _ in range(repeats))
    print_row("`import rcompat`, after NumPy, pandas and Numba", f"{seconds:.2f}")
    seconds = min(_help_seconds() for _ in range(repeats))
    imports = _python("-X", "importtime", "-m", "parity", "--help").stderr
    loads = "loads" if "numba" in imports else "does not load"
    print_row(f"`parity --help`, which {loads} Numba", f"{seconds:.2f}")

    print_header(
        "The first fit and prediction, in CPU seconds",
        *("Learner", "From the cache", "Cold compile"),
    )
    for name in learners:
        with (
            tempfile.TemporaryDirectory() as cache,
            mock.patch.dict(os.environ, NUMBA_CACHE_DIR=cache),
        ):
            cold, cached = (in_fresh_process(first_run_seconds, name) for _ in range(2))
        print_row(name, f"{cached:.2f}", f"{cold:.2f}")


def _python(*arguments: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run([sys.executable, *arguments], capture_output=True, text=True, check=True)


def _help_seconds() -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    _python("-m", "parity", "--help")
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
