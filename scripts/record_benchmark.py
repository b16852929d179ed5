"""Record R's results on the default benchmark, which stand in for R where there is none.

Run with R 4.5 and an mlbench that has the Pima data: python scripts/record_benchmark.py [RUN]
RUN is a run folder, from which an interrupted recording resumes.
"""

import sys

import parity
from parity._bench._learners import LEARNERS
from parity._bench._plan import make_plan
from parity._bench._recording import task_digest, write_recording
from parity._bench._tables import KEYS

KEPT = ["status", "failure", "parameters", "error", "digest"]

if __name__ == "__main__":
    plan = make_plan(None, LEARNERS, repeats=10, folds=10, seed=1)
    out = sys.argv[1] if len(sys.argv) > 1 else None
    result = parity.benchmark(None, LEARNERS, engine="r", out=out, progress=True)
    if result.status:
        sys.exit(result.verdict)
    rows = result.tasks.set_index(KEYS)[KEPT].to_dict("index")
    tasks = {task_digest(task): rows[task.key] for task in plan.tasks(["r"])}
    write_recording(result.manifest["versions"]["r"], tasks)
