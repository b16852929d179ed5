"""`parity doctor`: what was found of R, rpy2 and the packages, and how to mend the rest."""

import platform

import rcompat

from ._arithmetic import arithmetic_of_live_r
from ._bench._learners import LEARNERS, TALK_LEARNERS
from ._errors import RUnavailableError
from ._r._session import r_session
from ._r._setup import package_fix, r_program, rpy2_version


def diagnose() -> tuple[list[str], bool]:
    """Lines to print, and whether the default benchmark can run in R."""
    found = {
        "Python": platform.python_version(),
        "rcompat": rcompat.__version__,
        "rpy2": rpy2_version() or "not installed",
        "R": r_program() or "not found",
    }
    packages = [
        name for name in dict.fromkeys(x.package for x in LEARNERS.values()) if name != "stats"
    ]
    try:
        versions = r_session().call("versions", packages=packages)
        missing = r_session().call("missing_packages", packages=packages)
    except RUnavailableError as error:
        return [*_aligned(found), "", str(error)], False

    found["R"] = f"{versions['R'][0]} on {versions['platform'][0]} ({found['R']})"
    found |= {name: "missing" if name in missing else versions[name][0] for name in packages}
    has_pima = r_session().call("installed_pima") is not None
    found["Pima data"] = "in mlbench" if has_pima else "not in any mlbench here (see --pima)"
    ready = not any(learner.package in missing for learner in TALK_LEARNERS.values())
    advice = [package_fix(missing)] if missing else []
    arithmetic = arithmetic_of_live_r()
    found |= arithmetic.described()
    advice += [arithmetic.cause() or "This R rounds as the reference does."]
    advice += ["R is ready for the default benchmark."] if ready else []
    return [*_aligned(found), "", *advice], ready


def _aligned(found: dict[str, str]) -> list[str]:
    return [f"{name:<14}{value}" for name, value in found.items()]
