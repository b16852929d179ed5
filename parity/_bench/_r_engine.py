"""A task in R. Tuning, refit and prediction all happen in engine.R."""

from typing import Any

import numpy as np

from rcompat.base import r_name
from rcompat.declarations import families

from .._arithmetic import arithmetic_of_live_r
from .._errors import RUnavailableError, RWorkerError
from .._r._conversion import r_frame, r_list
from .._r._session import r_session
from ._learners import LEARNERS
from ._tasks import DONE, FAILED, LOST, R_RAN_OUT, Outcome, Task, outcome_of


def r_versions(packages: list[str]) -> dict[str, str]:
    """The versions of R and these packages, all of which must load."""
    r_session().require(*packages)
    found = r_session().call("versions", packages=packages)
    return {name: value[0] for name, value in found.items() if name not in ("home", "stats")}


def r_rounding() -> dict[str, Any]:
    """Why a learner may differ in this R though its inputs are equal, and the BLAS that R has."""
    arithmetic = arithmetic_of_live_r()
    causes = {
        x.name: arithmetic.cause(family.name) for family in families() for x in family.learners
    }
    return {
        "causes": {name: causes[name] for name in LEARNERS if causes[name]},
        "blas": arithmetic.blas_kind(),
    }


def run_task(task: Task, timeout: float | None = None) -> Outcome:
    try:
        answer = _ask(task, timeout)
    except (RWorkerError, RUnavailableError) as error:
        return outcome_of(task, LOST, np.nan, failure=str(error))
    seconds = float(answer["seconds"][0])
    if answer["failure"] is not None:
        (failure,) = answer["failure"]
        if not R_RAN_OUT.search(failure):
            return outcome_of(task, FAILED, seconds, failure=failure)
        r_session().close()  # the next task gets an R with all its memory
        return outcome_of(task, LOST, np.nan, failure=f"R ran out of room: {failure}")
    predicted = answer["predicted"] - 1 if task.problem.classes else answer["predicted"]
    return outcome_of(task, DONE, seconds, chosen=int(answer["chosen"][0]) - 1, predicted=predicted)


def _ask(task: Task, timeout: float | None) -> dict[str, Any]:
    session, problem = r_session(), task.problem
    session.require(LEARNERS[task.key.learner].package)
    if session.call("held_digest") != [problem.digest]:
        if session.call("hold_data", node=r_frame(problem.columns)) != [problem.digest]:
            raise RWorkerError("the data that R holds differs from the data that was sent")
    points = [{r_name(name): value for name, value in point.items()} for point in task.grid]
    return session.call(
        "run_task",
        timeout,
        learner=task.key.learner,
        formula=problem.formula,  # made by `prepare`, of syntactic names only
        test=task.test_rows + 1,
        seed=task.seed,
        collation=task.settings["collation"],
        grid=r_list([r_list(point) for point in points]),
    )
