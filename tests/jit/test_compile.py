"""Kernels can be interrupted, are cached, and work where nothing can be written."""

import os
import signal
import subprocess
import sys
import threading

import numpy as np
import pandas as pd
import pytest

import rcompat as rc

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
    press = threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT))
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
rcompat.runif(1); print(len(_uniforms.stats.cache_misses))"""
    runs = [run_python(code, NUMBA_CACHE_DIR=str(tmp_path)).stdout for _ in range(2)]
    assert runs == ["1\n", "0\n"]


def test_no_writable_folder_for_the_cache():
    code = """import errno, tempfile
def read_only(*args, **kwargs): raise OSError(errno.EROFS, "Read-only file system")
tempfile.TemporaryFile = read_only  # how Numba tries a folder; root could write to any
import rcompat; rcompat.set_seed(1); print(*rcompat.sample(5))"""
    assert run_python(code).stdout == "1 4 3 5 2\n"


def test_a_fit_needs_no_r_and_loads_only_its_own_family():
    code = """import sys, rcompat
rcompat.lda("Species ~ .", rcompat.datasets.load("iris")); print(*sys.modules)"""
    modules = set(run_python(code).stdout.split())
    assert "rcompat.learners.discriminant" in modules
    assert not modules & {"rpy2", "parity", "matplotlib", "sklearn", "rcompat.learners.forest"}
