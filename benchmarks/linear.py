"""lm and step beside R: ``python -m benchmarks.linear``. It prints Markdown."""

import contextlib
import io
import time
import warnings
from collections.abc import Callable
from functools import partial
from statistics import geometric_mean
from typing import Any

import pandas as pd
from threadpoolctl import threadpool_limits

import rcompat as rc
from parity._r._conversion import to_r
from parity._r._session import RSession

from ._clocks import best_of, seconds_per_run
from ._data import DATA_SETS, synthetic
from ._fresh import cost_of, in_fresh_process
from ._tables import milliseconds, print_header, print_row


def _criteria(selected: Any) -> Any:
    return selected.anova["AIC"]


#: Each task in Python and in R. Both give numbers, which must agree.
TASKS: dict[str, tuple[Callable[[pd.DataFrame], Any], str]] = {
    "lm, predict": (lambda d: rc.lm("y ~ .", d).predict(d), "predict(lm(y ~ ., d), d)"),
    "step, backward": (
        lambda d: _criteria(rc.step(rc.lm("y ~ .", d), trace=0)),
        "step(lm(y ~ ., d), trace = 0)$anova$AIC",
    ),
    "step, both ways": (
        lambda d: _criteria(rc.step(rc.lm("y ~ 1", d), rc.lm("y ~ .", d).formula, trace=0)),
        "step(lm(y ~ 1, d), formula(lm(y ~ ., d)), trace = 0)$anova$AIC",
    ),
    "step, with its trace": (
        lambda d: _criteria(rc.step(rc.lm("y ~ .", d))),
        "step(lm(y ~ ., d))$anova$AIC",
    ),
}
_TIMED = """d <- held
cpu <- function() sum(proc.time()[c("user.self", "sys.self")])
start <- cpu(); runs <- 0
capture.output(while (cpu() - start < 0.05 || !runs) {{ value <- {code}; runs <- runs + 1 }})
c((cpu() - start) / runs, sum(value))"""
_LARGE = 1_000_000


def main(repeats: int = 3) -> None:
    session = RSession()
    tables = {name: DATA_SETS[name]().train for name in ("BostonHousing", "friedman")}
    tables["20,000 rows"] = synthetic(20_000, 10, 20, classes=0).train
    ratios: dict[str, list[float]] = {task: [] for task in TASKS}
    print_header("lm and step, in ms", "Task", "Data", "rcompat", "R", "Times R", "Results")
    for name, table in tables.items():
        session.call("evaluate", text="held <<- d; NULL", variables={"d": to_r(table)})
        for task in TASKS:
            ours, theirs, verdict = _timed(task, table, session, repeats)
            ratios[task].append(theirs / ours)
            times = milliseconds(ours), milliseconds(theirs), f"{theirs / ours:.1f}"
            print_row(task, name, *times, verdict)
    session.close()
    print_header("Geometric means", "Task", "Times R")
    for task, each in ratios.items():
        print_row(task, f"{geometric_mean(each):.1f}")
    print_header(f"summary(lm()) of {_LARGE:,} rows and 10 predictors", "Side", "ms", "MB")
    for side, cost in {"rcompat": in_fresh_process(_our_cost), "R": _r_cost()}.items():
        print_row(side, milliseconds(cost.seconds), f"{cost.megabytes:.0f}")


def _timed(
    task: str, table: pd.DataFrame, session: RSession, repeats: int
) -> tuple[float, float, str]:
    run, code = TASKS[task]
    answers: list[float] = []

    def in_r() -> float:
        answers[:] = session.call("evaluate", text=_TIMED.format(code=code))["values"]
        return answers[0]

    with contextlib.redirect_stdout(io.StringIO()):
        ours = partial(seconds_per_run, partial(run, table))
        seconds, total = best_of({"ours": ours, "R": in_r}, repeats), run(table).sum()
    agree = abs(total - answers[1]) <= 1e-10 * abs(answers[1])
    return seconds["ours"], seconds["R"], "same" if agree else "DIFFERENT"


def _our_cost() -> Any:
    table = synthetic(_LARGE, 10, 10, classes=0).train
    rc.lm("y ~ .", table.head(500)).summary()

    def timed() -> float:
        start = time.process_time()
        rc.lm("y ~ .", table).summary()
        return time.process_time() - start

    with threadpool_limits(1):
        return cost_of(timed, "self")


def _r_cost() -> Any:
    session = RSession()
    table = to_r(synthetic(_LARGE, 10, 10, classes=0).train)
    hold = "held <<- d; invisible(gc()); Sys.getpid()"
    process = int(session.call("evaluate", text=hold, variables={"d": table})["values"][0])
    code = 'sum(system.time(summary(lm(y ~ ., held)))[c("user.self", "sys.self")])'
    cost = cost_of(lambda: session.call("evaluate", text=code)["values"][0], process)
    session.close()
    return cost


if __name__ == "__main__":
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        main()
