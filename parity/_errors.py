"""What can stop the harness. Each message names its cause and, where there is one, the fix."""

#: The exit statuses for bad input or set-up, and for Ctrl-C.
NO_VERDICT, INTERRUPTED = 2, 130


class ParityError(Exception):
    """Base of the harness's errors."""


class InputError(ParityError, ValueError):
    """A file, option or run folder that cannot be used."""


class RUnavailableError(ParityError):
    """R, rpy2 or an R package is missing or unfit."""


class RAbsentError(RUnavailableError):
    """R or rpy2 is not installed at all, so a recording may stand in."""


class RWorkerError(ParityError):
    """The process that holds R crashed or ran out of time."""
