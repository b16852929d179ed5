"""The command line. It prints Markdown, as in docs/performance.md."""

import argparse
import os
import sys
import warnings
from collections.abc import Sequence
from unittest import mock

from threadpoolctl import threadpool_limits

from parity import RUnavailableError
from rcompat.base import using_settings

from ._caret import report_caret
from ._data import DATA_SETS
from ._forests import report_forests
from ._installed import report_installed
from ._prediction import report_prediction
from ._roc import report_roc
from ._scale import report_scale
from ._speed import report_speed
from ._startup import report_startup
from ._threads import report_threads
from ._workloads import WORKLOADS

_SECTIONS = "speed startup installed scale prediction forests threads caret roc".split()
_THREAD_VARIABLES = ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "RCOMPAT_THREADS")


def main(arguments: Sequence[str] | None = None) -> None:
    options = _parse(arguments)
    with (
        threadpool_limits(1),
        using_settings({"threads": "1"}),
        mock.patch.dict(os.environ, dict.fromkeys(_THREAD_VARIABLES, "1")),  # for children
        warnings.catch_warnings(action="ignore"),
    ):
        if "speed" in options.sections:
            report_speed(options.learners, options.data, options.repeats)
        if "startup" in options.sections:
            report_startup(options.learners, options.repeats)
        if "installed" in options.sections:
            report_installed(options.repeats)
        if "scale" in options.sections:
            report_scale(options.learners, options.rows or 100_000)
        if "prediction" in options.sections:
            report_prediction(options.learners, options.rows or 200_000, options.repeats)
        if "forests" in options.sections:
            report_forests(options.learners, options.rows or 200_000, options.repeats)
        if "threads" in options.sections:
            report_threads(options.learners, options.rows or 200_000, options.repeats)
        if "caret" in options.sections:
            report_caret(options.data, options.repeats)
        if "roc" in options.sections:
            report_roc(options.rows or 10_000, options.repeats)


def _parse(arguments: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "python -m benchmarks", description="Time rcompat beside R and its peers."
    )
    parser.add_argument("--sections", nargs="+", choices=_SECTIONS, default=["speed"])
    parser.add_argument("--learners", nargs="+", choices=WORKLOADS, default=list(WORKLOADS))
    parser.add_argument("--data", nargs="+", choices=DATA_SETS, default=list(DATA_SETS))
    parser.add_argument("--repeats", type=int, default=3, help="turns, of which the best counts")
    parser.add_argument("--rows", type=int, help="the largest size: 200,000, or 100,000 for scale")
    options = parser.parse_args(arguments)
    if options.repeats < 2:
        parser.error("--repeats must be at least 2, because the first turn is not warm")
    if options.rows is not None and options.rows < 2000:
        parser.error("--rows must be at least 2000")
    return options


if __name__ == "__main__":
    try:
        main()
    except RUnavailableError as error:
        sys.exit(str(error))
