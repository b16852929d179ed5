"""Which R the live tests meet, and what happens where it lacks a package."""

import functools

from parity._r._session import r_session

REFERENCE_R = "4.5"
#: Every R that the tests run with has these, so the lack of one is never a reason to skip.
CORE_PACKAGES = frozenset(
    "base stats utils MASS class e1071 gbm ipred kernlab mlbench nnet randomForest rpart".split()
)


class MissingRPackage(Exception):
    """Skips the test; but fails it with the reference R under --require-r."""


@functools.cache
def _is_true_in_r(code):
    return bool(r_session().call("evaluate", text=code)["values"][0])


def r_is_at_least(version):
    return _is_true_in_r(f"getRversion() >= '{version}'")


def require_r_packages(*requirements):
    """Each is a name such as "caret", or a name and lowest version such as "pROC>=1.18"."""
    for requirement in requirements:
        package, _, lowest = (part.strip() for part in requirement.partition(">="))
        if requirement not in CORE_PACKAGES and not _is_true_in_r(
            f"nzchar(system.file(package = '{package}'))"
            f" && packageVersion('{package}') >= '{lowest or '0.0'}'"
        ):
            raise MissingRPackage(f"this R lacks the package {requirement}")
