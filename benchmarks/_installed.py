"""A first script after ``pip install``: the shipped kernels against a warm cache."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from ._tables import print_header, print_row

_PROJECT = Path(__file__).parents[1]
_SCRIPT = """
from benchmarks._fresh import first_run_seconds
for name in "nnet lvq svm bagging randomForest lda glm rpart".split():
    first_run_seconds(name)
"""


def report_installed(repeats: int) -> None:
    print_header(
        "A script that fits the eight learners, in seconds of wall time", "Step", "Seconds"
    )
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch)
        for package in ("rcompat", "parity", "benchmarks", "building"):
            shutil.copytree(_PROJECT / package, copy / package)
        built = _seconds(copy, "unused", "-m", "building.kernels", "rcompat/jit/shipped")
        print_row("compiling them for the wheel", f"{built:.0f}")
        empty = min(_seconds(copy, f"empty{turn}", "-c", _SCRIPT) for turn in range(repeats))
        print_row("with an empty cache", f"{empty:.2f}")
        warm = min(_seconds(copy, "empty0", "-c", _SCRIPT) for _ in range(repeats))
        print_row("again, with that cache", f"{warm:.2f}")


def _seconds(folder: Path, cache: str, *arguments: str) -> float:
    variables = os.environ | {"NUMBA_CACHE_DIR": str(folder / cache), "PYTHONPATH": str(folder)}
    start = time.perf_counter()
    subprocess.run(
        [sys.executable, "-W", "ignore", *arguments], cwd=folder, env=variables, check=True
    )
    return time.perf_counter() - start
