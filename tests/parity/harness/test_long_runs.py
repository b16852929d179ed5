"""Interrupted runs resume, and workers of any kind give the same files."""

import json
import os
import signal
import subprocess
import sys
import threading
import time

import pandas as pd
import pytest

import parity
from parity._bench import _r_engine, _software
from parity._r._session import r_session

RUN = ["bench", "--datasets", "Heart", "--learners", "lvq,rpart", "--repeats", 3, "--seed", 4]
TASKS = 120

resource = pytest.importorskip("resource", reason="these tests use POSIX's signals and limits")


def contents(folder):
    """The run's files, timings apart."""
    tables = {
        path.name: pd.read_csv(path, dtype=str).drop(columns="seconds", errors="ignore").to_csv()
        for path in folder.glob("*.csv")
    }
    manifest = json.loads((folder / "manifest.json").read_text()) | {"date": None, "command": None}
    return sorted(path.name for path in folder.glob("[a-z]*")), tables, manifest


def snapshot(folder):
    return {path.name: (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.iterdir()}


def wait_for_some_tasks(folder, process):
    journal = folder / "journal.jsonl"
    while not journal.exists() or journal.read_bytes().count(b"\n") < 5:
        assert process.poll() is None, process.stdout.read()
        time.sleep(0.005)


def run_in_python(folder, **options):
    return parity.benchmark("Heart", "lvq,rpart", repeats=3, seed=4, out=folder, **options)


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("undisturbed")
    assert run_in_python(folder, jobs=1).ok
    return contents(folder)


@pytest.mark.live
@pytest.mark.parametrize("stop, status", [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_a_stopped_run_resumes(
    stop, status, start_parity, parity_cli, tmp_path, tmp_path_factory, undisturbed
):
    scratch = tmp_path_factory.mktemp("scratch")
    options = {"env": {"TMPDIR": str(scratch)}, "start_new_session": True}
    process = start_parity(*RUN, "--jobs", 2, "--out", tmp_path, **options)
    wait_for_some_tasks(tmp_path, process)
    (os.killpg if stop == signal.SIGINT else os.kill)(process.pid, stop)
    text = process.communicate(timeout=60)[0]  # ends only once the workers have let go of the pipe
    assert process.returncode == status
    assert stop == signal.SIGKILL or ("same command resumes" in text and "Traceback" not in text)
    assert stop == signal.SIGKILL or not list(scratch.iterdir())
    assert parity_cli("report", tmp_path).status == 2

    run = parity_cli(*RUN, "--jobs", 1, "--out", tmp_path)
    assert run.status == 0 and "Resuming" in run.text
    assert contents(tmp_path) == undisturbed


@pytest.mark.live
@pytest.mark.parametrize("room", [20_000, 130_000], ids=["in the journal", "in the tables"])
def test_a_run_that_filled_the_disk_resumes(room, parity_cli, tmp_path, undisturbed):
    run_in_python(None, jobs=1, engine="python")  # so that no kernel is stored under the limit
    r_session().require("class", "rpart")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
    try:
        with pytest.raises(parity.InputError, match="the same command resumes"):
            run_in_python(tmp_path, jobs=1)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    stored = (tmp_path / "journal.jsonl").read_bytes().count(b"\n")
    assert (stored == TASKS) == (room == 130_000)

    run = parity_cli(*RUN, "--jobs", 1, "--out", tmp_path)
    assert run.status == 0 and f"Resuming: {stored} of {TASKS}" in run.text
    assert contents(tmp_path) == undisturbed


@pytest.mark.live
def test_a_folder_in_use_is_refused(start_parity, parity_cli, tmp_path):
    process = start_parity(*RUN, "--jobs", 1, "--out", tmp_path)
    wait_for_some_tasks(tmp_path, process)
    process.send_signal(signal.SIGSTOP)
    os.waitpid(process.pid, os.WUNTRACED)
    before = snapshot(tmp_path)
    run = parity_cli(*RUN, "--jobs", 1, "--out", tmp_path)
    assert run.status == 2 and "in use" in run.text
    assert {n: data for n, (data, _) in snapshot(tmp_path).items()} == {
        n: data for n, (data, _) in before.items()
    }


@pytest.mark.parametrize(
    "change", [["--seed", 5], ["--repeats", 2], ["--learners", "lvq"], ["--blas", "openblas"]]
)
def test_another_runs_folder_is_refused_untouched(change, parity_cli, tmp_path):
    alone = [*RUN, "--repeats", 1, "--engine", "python", "--jobs", 1, "--out", tmp_path]
    assert parity_cli(*alone).status == 0
    before = snapshot(tmp_path)
    run = parity_cli(*alone, *change)
    assert run.status == 2 and "holds another run" in run.text
    assert snapshot(tmp_path) == before


@pytest.mark.parametrize("part", ["numpy", "numba", "source code"])
def test_a_folder_from_other_software_opens_but_is_not_this_runs(part, tmp_path):
    options = {"repeats": 1, "folds": 2, "engine": "python", "jobs": 1, "out": tmp_path}
    parity.benchmark("Heart", "lda", **options)
    manifest = json.loads((tmp_path / "manifest.json").read_text())
    manifest["versions"]["python"][part] += "0"
    (tmp_path / "manifest.json").write_text(json.dumps(manifest))
    assert parity.read_run(tmp_path).status == 0
    with pytest.raises(parity.InputError, match=f"the version of {part}"):
        parity.benchmark("Heart", "lda", **options)


def test_the_recorders_cache_is_no_change_of_the_source_code(tmp_path, monkeypatch):
    (tmp_path / "__pycache__").mkdir()
    monkeypatch.setattr(_software.rcompat, "__file__", str(tmp_path / "__init__.py"))
    digest = _software.source_digest.__wrapped__
    before = digest()
    (tmp_path / "__pycache__" / "recorder.R").write_text("1")
    assert digest() == before
    (tmp_path / "recorder.R").write_text("1")
    assert digest() != before


def test_an_edited_task_is_run_again(tmp_path):
    options = {"repeats": 1, "folds": 2, "engine": "python", "jobs": 1, "out": tmp_path}
    parity.benchmark("Heart", "lda", **options)
    honest = (path := tmp_path / "predictions.csv").read_bytes()
    path.write_bytes(honest[: honest.rindex(b"python")])
    assert parity.read_run(tmp_path).status == 1
    assert parity.benchmark("Heart", "lda", **options).status == 0
    assert path.read_bytes() == honest


def test_a_users_own_file_is_not_overwritten(parity_cli, tmp_path):
    (tmp_path / "summary.csv").write_text("mine")
    run = parity_cli(*RUN, "--engine", "python", "--jobs", 1, "--out", tmp_path)
    assert run.status == 2
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


@pytest.mark.live
def test_a_crash_of_r_costs_one_task(monkeypatch, tmp_path, undisturbed):
    honest = _r_engine.run_task

    def crashing(task, timeout):
        if task.key[2:] == ("lvq", 2, 3):
            worker = r_session()._process
            worker.send_signal(signal.SIGSTOP)
            threading.Timer(0.2, worker.kill).start()
        return honest(task, timeout)

    with monkeypatch.context() as patch:
        patch.setattr(_r_engine, "run_task", crashing)
        result = run_in_python(tmp_path, jobs=1)
    assert (result.ok, result.status) == (False, 1)
    assert "UNVERIFIED: 1 of 60 tasks" in result.verdict and "R crashed" in result.verdict

    assert run_in_python(tmp_path, jobs=1).ok
    assert contents(tmp_path) == undisturbed


@pytest.mark.live
def test_a_task_past_the_timeout_is_unverified():
    slow = {"randomForest": {"ntree": [20_000], "mtry": [1], "maxnodes": [2]}}
    result = parity.benchmark(
        "Heart", "randomForest", repeats=1, folds=2, grids=slow, timeout=0.01, jobs=1
    )
    assert list(result.agreement["state"]) == ["unverified"] * 2
    assert "no answer within 0.01 seconds" in result.verdict


@pytest.mark.live
@pytest.mark.slow
def test_two_workers_give_the_same_files(start_parity, tmp_path, undisturbed):
    process = start_parity(*RUN, "--jobs", 2, "--out", tmp_path)
    assert "SAME" in process.communicate()[0]
    assert contents(tmp_path) == undisturbed


@pytest.mark.live
@pytest.mark.slow
def test_a_dask_cluster_gives_the_same_files(parity_cli, tmp_path, undisturbed):
    from distributed import Client, LocalCluster

    options = {"n_workers": 2, "threads_per_worker": 2, "dashboard_address": None}
    with LocalCluster(host="127.0.0.1", **options) as cluster, Client(cluster) as client:
        run = parity_cli(*RUN, "--scheduler", cluster.scheduler_address, "--out", tmp_path)
        executed = client.run(lambda dask_worker: dask_worker.state.executed_count)
    assert run.status == 0
    assert sum(executed.values()) >= TASKS and min(executed.values()) > 0
    assert contents(tmp_path) == undisturbed


CLUSTER = """
import time
from distributed import LocalCluster
options = dict(processes=False, protocol="tcp://", host="127.0.0.1", dashboard_address=None)
cluster = LocalCluster(n_workers=1, threads_per_worker=1, **options)
print(cluster.scheduler_address, flush=True)
time.sleep(120)
"""


@pytest.mark.slow
def test_a_lost_scheduler_is_no_verdict(start_parity, tmp_path):
    with subprocess.Popen([sys.executable, "-c", CLUSTER], stdout=subprocess.PIPE) as cluster:
        try:
            where = ["--scheduler", cluster.stdout.readline().decode().strip(), "--out", tmp_path]
            process = start_parity(*RUN, "--repeats", 100, "--engine", "python", *where)
            wait_for_some_tasks(tmp_path, process)
        finally:
            cluster.kill()
    text = process.communicate(timeout=90)[0]
    assert process.returncode == 2
    assert "was lost" in text and "Traceback" not in text
