"""The result of `parity.compare`."""

import html
import math
from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from typing import Any, Literal

import pandas as pd

from ._values import Difference

_COLOURS = {"SAME": "#1a7f37", "DIFFERENT": "#cf222e", "UNVERIFIED": "#9a6700"}


@dataclass(frozen=True)
class Check:
    """One row of the table. ``refused`` says that both sides failed, which is no evidence."""

    field: str
    difference: Difference
    tolerance: float = 0.0
    note: str = ""
    refused: bool = False

    @property
    def ok(self) -> bool:
        return self.difference.size <= self.tolerance


class Comparison:
    """What rcompat and R gave for one call, field by field.

    Attributes
    ----------
    fit
        Python's result.
    error
        The message, if both sides refused the call.
    unverified
        The names of what should have been compared and was not: "fit", the predictions if all of
        them failed on both sides, or "newdata" if nothing is predicted from it.
    cause
        Why the two sides differ, if the form of a value or that R's arithmetic explains it.
    """

    cause: str | None = None
    unverified: tuple[str, ...] = ()
    #: Each probe with Python's answer and R's, from which the report takes its key figures.
    _answers: Sequence[tuple[Any, Any, Any]] = ()

    def __init__(
        self,
        title: str,
        checks: list[Check],
        fit: object,
        error: str | None,
        unmatched_warnings: list[str],
        unverified: Sequence[str] = (),
        answers: Sequence[tuple[Any, Any, Any]] = (),
    ) -> None:
        self._answers = answers
        self.unverified = tuple(unverified)
        self.fit = fit
        self.error = error
        self._title = title
        self._checks = checks
        self._unmatched_warnings = unmatched_warnings

    @property
    def ok(self) -> bool:
        """Whether both sides gave a result, and the same one."""
        return self.verdict == "SAME"

    @property
    def checks(self) -> tuple[Check, ...]:
        """The rows of `table`."""
        return tuple(self._checks)

    @property
    def verdict(self) -> Literal["SAME", "DIFFERENT", "UNVERIFIED"]:
        """UNVERIFIED if nothing differs, but something that matters was not compared."""
        if self.first_divergence is not None:
            return "DIFFERENT"
        return "UNVERIFIED" if self.unverified or self.error is not None else "SAME"

    @property
    def first_divergence(self) -> str | None:
        """The first step and place at which the two sides differ, if there is one."""
        failed = (check for check in self._checks if not check.ok)
        return next((f"{check.field}: {check.difference.where}" for check in failed), None)

    @property
    def table(self) -> pd.DataFrame:
        """A row for each field: its largest relative difference, and the tolerance."""
        rows = [
            (c.field, c.difference.size, c.tolerance, c.ok, c.note if c.ok else c.difference.where)
            for c in self._checks
        ]
        return pd.DataFrame(rows, columns=["field", "difference", "tolerance", "ok", "detail"])

    def write_report(self, path: str | PathLike[str]) -> None:
        """Write the report that `parity.verify` writes, for this one call.

        Parameters
        ----------
        path
            The file, one page of HTML, which is replaced.
        """
        from .._verify._single_call import write_comparison

        write_comparison(self, self._title, self._verdict(), self._answers, path)

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        table = self._shown_table()
        width = max(map(len, table["field"]))
        lines = [
            f"{field:<{width}}  {size:>18}  {tolerance:>9}  {detail}".rstrip()
            for field, size, tolerance, detail in [table.columns, *table.itertuples(index=False)]
        ]
        return "\n".join([self._title, self._verdict(), "", *lines])

    def _repr_html_(self) -> str:
        colour = _COLOURS[self.verdict]
        return (
            f"<p><code>{html.escape(self._title)}</code><br>"
            f'<strong style="color: {colour}">{html.escape(self._verdict())}</strong></p>'
            + self._shown_table().to_html(index=False, border=0)
        )

    def _verdict(self) -> str:
        if self.first_divergence is not None:
            cause = "" if self.cause is None else f"\nCause: {self.cause}"
            return f"DIFFERENT. First divergence: {self.first_divergence}{cause}"
        if self.error is not None:
            return f"UNVERIFIED. NOTHING COMPARED. Both sides refused the call: {self.error}"
        refused = [check for check in self._checks if check.refused]
        if self.unverified:
            why = "".join([f" ({c.note})" for c in refused if c.field in self.unverified][:1])
            return f"UNVERIFIED. Not compared: {'; '.join(self.unverified)}{why}."
        aside = f" Not compared: {'; '.join(check.field for check in refused)}." * bool(refused)
        return f"SAME. Python and R agree in all {len(self._checks) - len(refused)} checks.{aside}"

    def _shown_table(self) -> pd.DataFrame:
        table = self.table
        sizes = ["differs" if math.isinf(size) else f"{size:.2g}" for size in table["difference"]]
        sizes = ["not compared" if c.refused else size for c, size in zip(self._checks, sizes)]
        return pd.DataFrame(
            {
                "field": table["field"],
                "largest difference": sizes,
                "tolerance": [f"{limit:g}" for limit in table["tolerance"]],
                "": table["detail"],
            }
        )
