"""The report of `parity.compare`."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from rcompat import declarations

from .._arithmetic import arithmetic_of_live_r
from .._compare._answers import Answer
from .._compare._comparison import Comparison
from .._compare._probes import Probe
from .._compare._request import r_packages
from .._r._session import r_session
from .._recording._figures import figures_of
from .._report._verification_page import verification_page
from ._verification import CheckedCall, Verification, present_time, python_side


def write_comparison(
    comparison: Comparison,
    title: str,
    verdict: str,
    answers: Sequence[tuple[Probe, Answer, Answer]],
    path: str | PathLike[str],
) -> None:
    function = title.partition("(")[0].replace(".", "_")
    refused = (f"{check.field}: {check.note}" for check in comparison.checks if check.refused)
    call = CheckedCall(
        function,
        comparison.verdict,
        None,
        r_code=title,
        checks=comparison.checks,
        figures=figures_of(*zip(*answers)) if answers else (),
        notes=tuple(refused),
    )
    versions = r_session().call("versions", packages=r_packages(declarations.public(function), {}))
    result = Verification(
        comparison.verdict,
        gaps=(),
        calls=(call,),
        r_versions={
            **{name: text for name, text in versions.items() if name != "home"},
            **arithmetic_of_live_r().described(),
        },
        python_versions=python_side(),
        verified=present_time(),
    )
    Path(path).write_text(verification_page(result, verdict), "utf-8", "backslashreplace")
