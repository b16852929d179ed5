"""Measurements that need a process in which nothing has run yet."""

import multiprocessing
import re
import time
import warnings
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

from ._data import DATA_SETS, Split, synthetic
from ._workloads import WORKLOADS, Inputs


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def in_fresh_process(function: Callable[..., Any], *arguments: Any) -> Any:
    with ProcessPoolExecutor(
        1, multiprocessing.get_context("spawn"), warnings.simplefilter, ("ignore",)
    ) as pool:
        return pool.submit(function, *arguments).result()


def first_run_seconds(name: str) -> float:
    """The first fit and prediction, with the imports and the loading or compiling they cause."""
    workload = WORKLOADS[name]
    inputs = Inputs.of(workload.prepare(DATA_SETS["Sonar" if workload.suits(2) else "Servo"]()))
    start = time.process_time()
    workload.run(inputs, workload.effort)
    return time.process_time() - start


def scale_data(name: str, rows: int) -> Split:
    workload = WORKLOADS[name]
    return workload.prepare(synthetic(rows, rows // 10, 10, 2 if workload.suits(2) else 0))


def our_cost(name: str, warming: Split, split: Split) -> Cost:
    workload = WORKLOADS[name]
    workload.run(Inputs.of(warming), workload.effort_at_scale)
    inputs = Inputs.of(split)

    def timed() -> float:
        start = time.process_time()
        workload.run(inputs, workload.effort_at_scale)
        return time.process_time() - start

    return cost_of(timed, "self")


def cost_of(timed: Callable[[], float], process: int | str) -> Cost:
    """The seconds that a run reports, and how far it raises its process's resident memory."""
    folder = Path("/proc", str(process))
    (folder / "clear_refs").write_text("5")  # Linux lowers the recorded peak to the present size
    before = _peak_megabytes(folder)
    return Cost(timed(), _peak_megabytes(folder) - before)


def _peak_megabytes(folder: Path) -> float:
    return int(re.findall(r"VmHWM:\s+(\d+) kB", (folder / "status").read_text())[0]) / 1024
