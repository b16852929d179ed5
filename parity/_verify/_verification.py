"""The result of `parity.verify`: plain data, from which the text and the report are made."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path

import pandas as pd

from .._bench._software import python_versions
from .._compare._comparison import Check
from .._recording._model import FileDigest, Place, Unchecked
from .._recording._outcome import Figure, Verdict
from ._mismatch import Cause


@dataclass(frozen=True)
class Divergence:
    """Why a call is not R's. ``others`` are further differences in the same call."""

    cause: Cause
    detail: str
    remedy: str = ""
    others: tuple[str, ...] = ()


@dataclass(frozen=True)
class CheckedCall:
    """One of R's calls, or one that only the port makes, which has no ``r_place``.

    ``inputs`` names those that agree. ``reason`` says why the call is unverified.
    """

    function: str
    verdict: Verdict
    r_place: Place | None
    port_place: Place | None = None
    r_code: str = ""
    inputs: tuple[str, ...] = ()
    checks: tuple[Check, ...] = ()
    figures: tuple[Figure, ...] = ()
    divergence: Divergence | None = None
    reason: str | None = None
    notes: tuple[str, ...] = ()
    is_picture: bool = False

    @property
    def title(self) -> str:
        places = ", ".join(str(place) for place in (self.r_place, self.port_place) if place)
        return f"{self.function} ({places})" if places else self.function

    @property
    def largest_difference(self) -> float | None:
        """Relative, in the results; None if those were not compared."""
        return max((c.difference.size for c in self.checks if not c.refused), default=None)


@dataclass(frozen=True)
class Script:
    """One side's script, what it was given, and the files that it read."""

    file: FileDigest
    text: str
    arguments: tuple[str, ...] = ()
    files: tuple[FileDigest, ...] = ()


@dataclass(repr=False)
class Verification:
    """What came of holding Python to a recording. ``str`` gives the text that the command prints.

    Attributes
    ----------
    verdict
        SAME, DIFFERENT, or UNVERIFIED if nothing differs but something was not checked.
    gaps
        Why the evidence is incomplete, such as a script or a port that failed.
    report
        The page that was written in the recording's folder.
    """

    verdict: Verdict = "UNVERIFIED"
    gaps: tuple[str, ...] = ("The port has not finished.",)
    report: Path | None = None
    calls: tuple[CheckedCall, ...] = ()
    extra_calls: tuple[CheckedCall, ...] = ()
    unchecked: tuple[Unchecked, ...] = ()
    notes: tuple[str, ...] = ()
    has_port: bool = False
    r_script: Script | None = None
    port_script: Script | None = None
    port_files: tuple[FileDigest, ...] = ()
    r_versions: Mapping[str, str] = field(default_factory=dict)
    python_versions: Mapping[str, str] = field(default_factory=dict)
    recorded: str = ""
    verified: str = ""
    #: What the terminal says of the files in the folder.
    written: tuple[str, ...] = ()

    @property
    def ok(self) -> bool:
        """Whether the verdict is SAME."""
        return self.verdict == "SAME"

    @property
    def status(self) -> int:
        """The command's exit status: 0 for SAME, else 1."""
        return int(not self.ok)

    @property
    def diverging_call(self) -> CheckedCall | None:
        return next((call for call in self.calls if call.divergence), None)

    @property
    def cause(self) -> Cause | None:
        """The kind of the first divergence, such as "rows", "levels" or "stream"."""
        call = self.diverging_call
        return call.divergence.cause if call and call.divergence else None

    @property
    def first_divergence(self) -> str | None:
        """The first call that differs, with both scripts' lines, the difference and a remedy."""
        call = self.diverging_call
        if call is None or call.divergence is None:
            return None
        parts = (call.divergence.detail, call.divergence.remedy)
        return f"{call.title}: {'; '.join(filter(None, parts))}"

    @property
    def table(self) -> pd.DataFrame:
        """A row for each call: its lines, verdict and largest relative difference."""
        rows = [
            (
                call.function,
                str(call.r_place or ""),
                str(call.port_place or ""),
                call.verdict,
                call.largest_difference,
                call.divergence.detail if call.divergence else call.reason or "",
            )
            for call in self.calls
        ]
        names = ["function", "r", "port", "verdict", "difference", "detail"]
        return pd.DataFrame(rows, columns=names).astype({"difference": float})

    def write_report(self, path: str | PathLike[str]) -> None:
        """Write the report, one page of HTML that needs no other file.

        Parameters
        ----------
        path
            The file, which is replaced.
        """
        from .._report._verification_page import verification_page

        Path(path).write_text(verification_page(self), "utf-8", "backslashreplace")

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        from .._report._verification_text import verification_text

        return verification_text(self)


def python_side() -> dict[str, str]:
    return {name: version for name, version in python_versions().items() if name != "rpy2"}


def present_time() -> str:
    return f"{datetime.datetime.now(datetime.UTC):%Y-%m-%d %H:%M:%S} UTC"
