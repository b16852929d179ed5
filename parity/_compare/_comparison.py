"""The result of `parity.compare`."""

import html
import math
from dataclasses import dataclass

import pandas as pd

from ._values import Difference


@dataclass(frozen=True)
class Check:
    """One row of the table."""

    field: str
    difference: Difference
    tolerance: float = 0.0
    note: str = ""

    @property
    def ok(self) -> bool:
        return self.difference.size <= self.tolerance


class Comparison:
    """What rcompat and R gave for one call, field by field.

    ``fit`` is Python's result. ``error`` is the message if both sides refused the call.
    """

    def __init__(
        self,
        title: str,
        checks: list[Check],
        fit: object,
        error: str | None,
        unmatched_warnings: list[str],
    ) -> None:
        self.fit = fit
        self.error = error
        self._title = title
        self._checks = checks
        self._unmatched_warnings = unmatched_warnings

    @property
    def ok(self) -> bool:
        """Whether both sides gave a result, and the same one."""
        return self.error is None and self.first_divergence is None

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
        colour = "#1a7f37" if self.ok else "#cf222e"
        return (
            f"<p><code>{html.escape(self._title)}</code><br>"
            f'<strong style="color: {colour}">{html.escape(self._verdict())}</strong></p>'
            + self._shown_table().to_html(index=False, border=0)
        )

    def _verdict(self) -> str:
        if self.first_divergence is not None:
            return f"DIFFERENT. First divergence: {self.first_divergence}"
        if self.error is not None:
            return f"NOTHING COMPARED. Both sides refused the call: {self.error}"
        return f"SAME. Python and R agree in all {len(self._checks)} checks."

    def _shown_table(self) -> pd.DataFrame:
        table = self.table
        sizes = ["differs" if math.isinf(size) else f"{size:.2g}" for size in table["difference"]]
        return pd.DataFrame(
            {
                "field": table["field"],
                "largest difference": sizes,
                "tolerance": [f"{limit:g}" for limit in table["tolerance"]],
                "": table["detail"],
            }
        )
