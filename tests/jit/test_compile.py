"""Kernels can be interrupted, are cached, and work where nothing can be written."""

import os
import signal
import subprocess
import sys
import threading

import numba
import numpy as np
import pandas as pd
import pytest

import rcompat as rc
from rcompat.jit._compile import kernel
from rcompat.jit._folders import LEVELS, levels_within
from rcompat.jit._interrupt import check_interrupt
from rcompat.jit._sources import digest_of_sources
from rcompat.jit._threads import map_on_threads

rng = np.random.default_rng(1)
noise = pd.DataFrame(rng.normal(size=(20_000, 30))).add_prefix("x")
noise["y"] = rc.factor(rng.integers(0, 2, len(noise)))

# With `effort` at its largest, each would run for hours.
FITS = {
    "nnet": lambda data, effort: rc.nnet(
        "y ~ .", data, size=min(effort, 30), maxit=effort, reltol=0, abstol=0, trace=False
    ),
    "svm": lambda data, effort: rc.svm("y ~ .", data, kernel="linear", cost=effort),
    "randomForest": lambda data, effort: rc.randomForest("y ~ .", data, ntree=min(effort, 10**4)),
    "bagging": lambda data, effort: rc.bagging("y ~ .", data, nbagg=min(effort, 10**4)),
    "rpart": lambda data, effort: rc.rpart("y ~ .", data, cp=0, xval=min(effort + 1, len(data))),
}


@pytest.mark.parametrize("learner", FITS)
def test_ctrl_c_stops_a_fit(learner):
    FITS[learner](noise.head(50), 1)
    press = threading.Timer(0.5, signal.raise_signal, (signal.SIGINT,))
    try:
        with pytest.raises(KeyboardInterrupt):
            press.start()
            FITS[learner](noise, 10**6)
    finally:
        press.cancel()


def run_python(code, **environment):
    return subprocess.run(
        [sys.executable, "-c", code], env=os.environ | environment, capture_output=True, text=True
    )


def test_a_kernel_compiles_once(tmp_path):
    code = """import rcompat; from rcompat.base._random import _uniforms
_uniforms(rcompat.base._random.stream(), 1); print(len(_uniforms.stats.cache_misses))"""
    runs = [run_python(code, NUMBA_CACHE_DIR=str(tmp_path)).stdout for _ in range(2)]
    assert runs == ["1\n", "0\n"]


def test_no_writable_folder_for_the_cache(tmp_path):
    (tmp_path / "file").touch()  # root could write to any folder, but none can lie in a file
    assert run_python(DRAW, NUMBA_CACHE_DIR=str(tmp_path / "file")).stdout == "1 4 3 5 2\n"


def test_a_fit_needs_no_r_and_loads_only_its_own_family():
    code = """import sys, rcompat
rcompat.lda("Species ~ .", rcompat.datasets.load("iris")); print(*sys.modules)"""
    modules = set(run_python(code).stdout.split())
    assert "rcompat.learners.discriminant" in modules
    assert not modules & {"rpy2", "parity", "matplotlib", "sklearn", "rcompat.learners.forest"}


DRAW = "import rcompat; rcompat.set_seed(1); print(*rcompat.sample(5))"


def test_damaged_kernels_are_compiled_again(tmp_path):
    two_kernels = f"{DRAW}; rcompat.runif(1)"
    run_python(two_kernels, NUMBA_CACHE_DIR=str(tmp_path))
    stored = sorted(tmp_path.rglob("*.kernel"))
    assert len(stored) >= 2
    stored[0].write_bytes(b"")
    content = bytearray(stored[1].read_bytes())
    content[len(content) // 2] ^= 1
    stored[1].write_bytes(content)
    assert run_python(two_kernels, NUMBA_CACHE_DIR=str(tmp_path)).stdout == "1 4 3 5 2\n"
    assert stored[0].stat().st_size and stored[1].read_bytes() != content


def test_a_missing_symbol_is_an_error_and_no_crash():
    absent = numba.types.ExternalFunction("rcompat_no_such_symbol", numba.types.int32())
    with pytest.raises(RuntimeError, match="rcompat_no_such_symbol"):
        kernel(lambda: absent())()


@kernel
def spin(forever):
    while forever:
        check_interrupt()
    return 1


def test_ctrl_c_stops_worker_threads():
    assert map_on_threads(spin, [False] * 3, threads=2) == [1, 1, 1]
    before = threading.active_count()
    press = threading.Timer(0.2, signal.raise_signal, (signal.SIGINT,))
    with pytest.raises(KeyboardInterrupt):
        press.start()
        map_on_threads(spin, [True] * 5, threads=3)
    press.join()
    assert threading.active_count() == before


def test_shipped_code_needs_every_feature_of_its_level():
    everything = ",".join(f"+{feature}" for feature in LEVELS["x86-64-v4"])
    assert levels_within(everything) == list(LEVELS)
    assert levels_within(everything.replace("+avx512vl", "-avx512vl"))[0] == "x86-64-v3"
    assert levels_within(everything.replace("+fma", "-fma"))[0] == "x86-64-v2"
    assert levels_within("+neon") == ["generic"]


def test_a_constant_in_an_imported_file_changes_the_digest(tmp_path):
    digests = set()
    for value in (1, 2):
        (folder := tmp_path / str(value)).mkdir()
        (folder / "kernel.py").write_text("from . import (\n    middle,\n)\n")
        (folder / "middle.py").write_text("from .constants import LIMIT\n")
        (folder / "constants.py").write_text(f"LIMIT = {value}\n")
        digests.add(digest_of_sources(folder / "kernel.py"))
    assert len(digests) == 2
