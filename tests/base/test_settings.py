"""A setting lasts, and reaches every worker."""

import multiprocessing
import os
import subprocess
import sys

import joblib
import pytest

import rcompat as rc
from rcompat.base import current_settings, using_settings

ROUNDED = [2, 7, 5, 10, 6, 8, 1, 3, 4, 9]  # R: set.seed(2, sample.kind = "Rounding"); sample(10)
CHANGED = {
    "rng_kind": "L'Ecuyer-CMRG",
    "collation": "C",
    "blas": "reference",
    "sample_kind": "Rounding",
    "threads": "3",
}


def reset():
    rc.set_collation("ICU")
    rc.set_threads(None)
    rc.set_seed(1, "Rejection", kind="default")


def change():
    rc.set_collation("C")
    rc.set_blas("reference")
    rc.set_threads(3)
    rc.set_seed(1, sample_kind="Rounding", kind="L'Ecuyer-CMRG")


@pytest.fixture(autouse=True)
def defaults_afterwards():
    yield
    reset()


def test_the_sampler_lasts():
    rc.set_seed(1, sample_kind="Rounding")
    rc.set_seed(2)
    assert rc.sample(10).tolist() == ROUNDED
    with rc.seeded(2):
        assert rc.sample(10).tolist() == ROUNDED
        rc.set_seed(2, "Rejection")
        assert rc.sample(10).tolist() != ROUNDED
    state = rc.get_random_seed()
    reset()
    rc.set_random_seed(state)
    rc.set_seed(2)
    assert rc.sample(10).tolist() == ROUNDED


@pytest.mark.parametrize("settings", [{"blas": "reference", "collation": "sv"}, {"later": "1"}])
def test_a_block_refuses_what_it_cannot_honour(settings):
    with pytest.raises(rc.ArgumentError), using_settings(settings):
        pass


def seen_by_workers(backend):
    from sklearn.utils.parallel import Parallel, delayed

    with joblib.parallel_config(backend=backend, n_jobs=2):
        plain = joblib.Parallel()([joblib.delayed(current_settings)()])
        return plain + Parallel()(delayed(current_settings)() for _ in range(2))


@pytest.mark.parametrize("backend", ["loky", "threading"])
def test_workers_that_are_reused_follow_each_change(backend):
    before = current_settings()
    assert seen_by_workers(backend) == [before] * 3
    change()
    assert seen_by_workers(backend) == [CHANGED] * 3
    reset()
    with rc.seeded(1, "Rounding"):
        assert seen_by_workers(backend) == [before | {"sample_kind": "Rounding"}] * 3


def test_dask_workers_that_are_already_running():
    from distributed import Client

    with Client(n_workers=1, threads_per_worker=1, dashboard_address=None) as client:
        assert client.submit(current_settings, pure=False).result() != CHANGED
        change()
        assert client.submit(current_settings, pure=False).result() == CHANGED
        with rc.seeded(1, "Rejection"):
            assert seen_by_workers("dask") == [CHANGED | {"sample_kind": "Rejection"}] * 3


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
def test_a_new_process_inherits_them_and_its_unseeded_forks_draw_apart():
    code = """
import os, rcompat as rc
def fork_twice():
    for _ in range(2):
        if os.fork() == 0:
            print(rc.get_random_seed()[2:5].sum(), flush=True)
            os._exit(0)
        os.wait()
print(*rc.factor(["a", "B"]).cat.categories, flush=True)
fork_twice(); rc.set_seed(1); fork_twice()
"""
    change()
    path = {"PYTHONPATH": os.pathsep.join(sys.path)}
    printed = subprocess.check_output([sys.executable, "-c", code], env=os.environ | path)
    levels, first, second, third, fourth = printed.decode().splitlines()
    assert levels == "B a" and first != second and third == fourth
