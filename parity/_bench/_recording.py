"""R's results on the default benchmark, for machines without R. No engine reads them."""

import gzip
import hashlib
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ._tasks import Task

PATH = Path(__file__).with_name("recorded_r.json.gz")


def labels_digest(rows: Iterable[int], labels: Iterable[Any]) -> str:
    return hashlib.sha256(json.dumps([list(rows), list(labels)]).encode()).hexdigest()[:16]


def task_digest(task: Task) -> str:
    """Of all that decides a task's result, so that a recording never stands for another task."""
    problem = task.problem
    given = [problem.digest, problem.formula, task.key.learner, task.grid, task.seed]
    return hashlib.sha256(json.dumps([given, task.test_rows.tolist()]).encode()).hexdigest()[:16]


def read_recording() -> dict[str, Any]:
    """``versions``, and ``tasks``: by `task_digest`, the columns that R gave in tasks.csv."""
    return json.loads(gzip.decompress(PATH.read_bytes()))


def write_recording(versions: dict[str, str], tasks: dict[str, dict[str, Any]]) -> None:
    text = json.dumps({"versions": versions, "tasks": tasks})
    PATH.write_bytes(gzip.compress(text.encode(), mtime=0))
