"""The report of a verification: one page that needs no other file."""

import math

from .._verify._verification import Verification
from ._templates import TEMPLATES
from ._verification_rows import extra_calls, headline, not_checked, rows_of, size_text

_MOST_FIGURES = 60


def verification_page(result: Verification, verdict: str | None = None) -> str:
    """``verdict`` replaces the usual sentence."""
    return TEMPLATES.get_template("verification.html").render(
        result=result,
        headline=verdict or headline(result),
        rows=rows_of(result.calls),
        not_checked=not_checked(result),
        extra_calls=extra_calls(result),
        most_figures=_MOST_FIGURES,
        size_text=size_text,
        figure_text=_figure_text,
        lines_of=lambda text: (
            text.removeprefix("\ufeff").replace("\r\n", "\n").rstrip().split("\n")
        ),
    )


def _figure_text(value: float) -> str:
    return "NA" if math.isnan(value) else f"{value:.12g}"
