"""CPU time per run, here and inside R."""

import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from parity._r._conversion import to_r
from parity._r._session import RSession

from ._data import Split

# Short runs are repeated for this long, because R's clock counts in milliseconds.
_LEAST_SECONDS = 0.05


def seconds_per_run(
    run: Callable[[], Any], clock: Callable[[], float] = time.process_time
) -> float:
    start, runs = clock(), 0
    while (elapsed := clock() - start) < _LEAST_SECONDS or not runs:
        run()
        runs += 1
    return elapsed / runs


def best_of(clocks: Mapping[str, Callable[[], float]], repeats: int) -> dict[str, float]:
    """The sides take turns, so that a busy spell slows them all. The first turn warms them."""
    turns = [{side: clock() for side, clock in clocks.items()} for _ in range(repeats)]
    return {side: min(turn[side] for turn in turns) for side in clocks}


class RSide:
    """An R process of its own, which has read workloads.R."""

    def __init__(self) -> None:
        self.session = RSession()
        self._evaluate(
            "timed <<- environment(); sys.source(path, timed)",
            path=str(Path(__file__).with_name("workloads.R")),
        )

    def has(self, package: str) -> bool:
        return not self.session.call("missing_packages", packages=[package])

    def process_id(self) -> int:
        return int(self._evaluate("Sys.getpid()")["values"][0])

    def hold(self, split: Split) -> None:
        self._evaluate("timed$hold(train, test); NULL", train=split.train, test=split.test)

    def predictions(self, name: str, effort: int) -> Any:
        """Labels or numbers for the test rows that R holds."""
        code = "as.vector(timed$run(name, effort))"
        return self._evaluate(code, name=name, effort=effort)["values"]

    def seconds_per_run(
        self, name: str, effort: int, least_seconds: float = _LEAST_SECONDS
    ) -> float:
        code = "timed$seconds_per_run(name, effort, least)"
        return self._evaluate(code, name=name, effort=effort, least=least_seconds)["values"][0]

    def _evaluate(self, code: str, **variables: Any) -> Any:
        nodes = {name: to_r(value) for name, value in variables.items()}
        return self.session.call("evaluate", text=code, variables=nodes)
