"""A task's clock, which says when the task has to wait for the compiler."""

import shutil
import sys

from rcompat.jit import Stopwatch

_announced: set[str] = set()


class CompileWatch(Stopwatch):
    """Times a learner's task, and says once that its kernels are being compiled."""

    def __init__(self, learner: str, announce: bool) -> None:
        super().__init__(lambda: _announce(learner) if announce else None)


def _announce(learner: str) -> None:
    if learner not in _announced:
        _announced.add(learner)
        message = f"Compiling the kernels of {learner}; this happens once."
        if sys.stderr.isatty():  # over the progress bar; not every console knows escape codes
            message = "\r" + message.ljust(shutil.get_terminal_size().columns - 1)
        print(message, file=sys.stderr, flush=True)
