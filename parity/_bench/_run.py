"""`benchmark`: plan the tasks, run those that are not stored yet, and judge them."""

import contextlib
import datetime
import functools
import math
import os
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from rcompat.base import number, whole_number

from .._errors import InputError, RAbsentError, RUnavailableError
from . import _python_engine, _r_engine
from ._plan import Plan, make_plan
from ._recording import read_recording, task_digest
from ._result import Benchmark
from ._schedule import Runner, workers
from ._software import python_versions
from ._store import FORMAT_VERSION, RunFolder, run_folder
from ._tables import TASK_COLUMNS, prediction_table, task_row
from ._tasks import PYTHON, RECORDED, Key, Outcome, R, Task, protocol_settings

_ENGINES = {"both": [PYTHON, R], "python": [PYTHON], "r": [R]}


def benchmark(
    datasets: Any = None,
    learners: str | Iterable[str] | None = None,
    *,
    formula: str | None = None,
    repeats: int = 10,
    folds: Any = 10,
    seed: int = 1,
    grids: Mapping[str, Mapping[str, Any]] | None = None,
    engine: str = "both",
    jobs: int | None = None,
    out: str | os.PathLike[str] | None = None,
    timeout: float | None = None,
    scheduler: str | None = None,
    pima: str | Path | None = None,
    progress: bool = False,
) -> Benchmark:
    """Cross-validate learners in Python and in R on the same folds, and compare every label.

    Parameters
    ----------
    datasets
        A list of the benchmark's data sets (by default all), a frame, or a dict of frames. A frame
        goes with ``formula``, or is paired with its own as ``(frame, formula)``.
    learners
        Their names; by default the benchmark's eight.
    formula
        The model for each frame that has none of its own.
    repeats
        How often the cross-validation is repeated.
    folds
        A number, or each row's fold: a vector, one vector for each repeat, or a dict of these by
        data set.
    seed
        R's seed for the folds and for the tasks' own seeds.
    grids
        Replaces learners' grids, as in ``{"svm": {"cost": [1, 10]}}``. An empty grid means no
        tuning.
    engine
        "both", "python" or "r".
    jobs
        The number of worker processes; by default one for each core.
    out
        A folder in which to store the run, or from which to resume it.
    timeout
        The seconds that R may take for one task.
    scheduler
        The address of a Dask scheduler to run on.
    pima
        A file with the Pima data, which is not bundled.
    progress
        Whether to show progress.

    Returns
    -------
    Benchmark
        The verdict, and the tables of tasks, predictions and mismatches.
    """
    plan = make_plan(
        datasets,
        learners,
        formula=formula,
        repeats=repeats,
        folds=folds,
        seed=seed,
        grids=grids,
        pima=pima,
    )
    return run_plan(plan, None, engine, jobs, out, timeout, scheduler, progress)


def run_plan(
    plan: Plan,
    command: str | None,
    engine: str,
    jobs: int | None,
    out: str | os.PathLike[str] | None,
    timeout: float | None,
    scheduler: str | None,
    progress: bool,
) -> Benchmark:
    if engine not in _ENGINES:
        raise InputError(f"the engine must be both, python or r, not {engine!r}")
    jobs = None if jobs in (None, -1) else whole_number(jobs, "jobs", minimum=1, maximum=4096)
    timeout = None if timeout is None else number(timeout, "timeout", above=0)
    with contextlib.ExitStack() as stack:
        run = stack.enter_context(workers(jobs, scheduler))
        engines, r_versions, recorded = _find_r(plan, _ENGINES[engine], run if scheduler else None)
        manifest = _manifest(plan, command, engines, r_versions)
        if R in engines:
            ask = _r_engine.r_rounding
            (manifest["r_rounding"],) = run([ask]) if scheduler else [ask()]
        folder = None if out is None else stack.enter_context(run_folder(Path(out), manifest))
        tasks = list(plan.tasks([name for name in engines if name != RECORDED]))
        outcomes = _run_tasks(tasks, run, folder, timeout, progress)
        result = _assemble(folder.manifest if folder else manifest, outcomes, recorded)
        if folder:
            folder.finish(result)
    return result


def _find_r(
    plan: Plan, engines: list[str], cluster: Runner | None
) -> tuple[list[str], dict[str, str], list[dict[str, Any]]]:
    """The engines to use, R's versions and, if a recording stands in for R, its tasks."""
    if R not in engines:
        return engines, {}, []
    ask = functools.partial(_r_engine.r_versions, plan.packages)
    try:
        (versions,) = cluster([ask]) if cluster else [ask()]
    except RAbsentError as absence:
        if PYTHON not in engines:
            raise
        recording = read_recording()
        recorded = []
        for task in plan.tasks([RECORDED]):
            if (found := recording["tasks"].get(task_digest(task))) is None:
                raise RUnavailableError(
                    f"{absence} R's recorded results cover only the talk's data with the default "
                    "seed and folds; --engine python runs Python alone."
                ) from None
            recorded.append(task.key._asdict() | found | {"seed": task.seed, "seconds": math.nan})
        version = recording["versions"]["R"]
        plan.notes.append(f"R's side is recorded (R {version}), not run here. {absence}")
        return [PYTHON, RECORDED], recording["versions"], recorded
    return engines, versions, []


def _manifest(
    plan: Plan, command: str | None, engines: list[str], r_versions: dict[str, str]
) -> dict[str, Any]:
    return {
        "format": FORMAT_VERSION,
        "date": datetime.date.today().isoformat(),
        "command": command,
        "options": {
            "seed": plan.seed,
            "engines": engines,
            "grids": plan.grids,
            **protocol_settings(),
        },
        "datasets": plan.describe_datasets(),
        "notes": plan.notes,
        "versions": {"python": python_versions(), "r": r_versions},
    }


def _run_tasks(
    tasks: list[Task], run: Runner, folder: RunFolder | None, timeout: float | None, progress: bool
) -> list[Outcome]:
    outcomes: dict[Key, Outcome] = folder.finished_outcomes() if folder else {}
    console = Console(stderr=True, quiet=not progress)
    if outcomes:
        console.print(
            f"Resuming: {len(outcomes)} of {len(tasks)} tasks are stored.", highlight=False
        )

    def call(task: Task) -> Callable[[], Outcome]:
        if task.key.engine == R:
            return functools.partial(_r_engine.run_task, task, timeout)
        return functools.partial(_python_engine.run_task, task, progress)

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=console, disable=not progress, refresh_per_second=2) as bar:
        counter = bar.add_task("Tasks", total=len(tasks), completed=len(outcomes))
        for outcome in run([call(task) for task in tasks if task.key not in outcomes]):
            outcomes[outcome.key] = outcome
            if folder:
                folder.add(outcome)
            bar.advance(counter)
    return [outcomes[task.key] for task in tasks]


def _assemble(
    manifest: dict[str, Any], outcomes: list[Outcome], recorded: list[dict[str, Any]]
) -> Benchmark:
    options = manifest["options"]
    orders = [list(names) for names in (options["engines"], manifest["datasets"], options["grids"])]

    def place(key: Any) -> tuple[int, ...]:
        return (*(order.index(name) for order, name in zip(orders, key)), *key[3:5])

    outcomes = sorted(outcomes, key=lambda outcome: place(outcome.key))
    rows = [*map(task_row, outcomes), *sorted(recorded, key=lambda row: place(list(row.values())))]
    return Benchmark(manifest, prediction_table(outcomes), pd.DataFrame(rows, columns=TASK_COLUMNS))
