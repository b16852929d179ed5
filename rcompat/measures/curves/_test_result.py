"""The result of `roc_test`, and its text."""

import html

import pandas as pd

from ...base._call import Printed
from ...base._storage import result
from ...base._types import Floats
from ...base.text import cat, format_number, format_numbers, format_pval, print_vector, strwrap
from ._results import Roc

ALTERNATIVES = {"two.sided": "not equal to", "less": "less than", "greater": "greater than"}


@result
class RocTest(Printed):
    """What `roc_test` returns: R's ``htest``.

    Attributes
    ----------
    method, alternative, data_names : str
        The test, its side and what it was given.
    statistic, parameter, estimate, null_value : Series
        Z or D; the degrees of freedom or the bootstrap's settings, if any; the two areas; and 0.
    p_value : float
        The test's p-value.
    conf_int, conf_level
        For DeLong's paired test, the interval of the difference and its level; else None.
    roc1, roc2 : Roc
        The curves, on the rows that were compared.
    """

    method: str
    alternative: str
    data_names: str
    statistic: pd.Series
    p_value: float
    estimate: pd.Series
    null_value: pd.Series
    roc1: Roc
    roc2: Roc
    parameter: pd.Series | None = None
    conf_int: Floats | None = None
    conf_level: float | None = None

    def _figures(self) -> dict[str, str]:
        parts = (part for part in (self.statistic, self.parameter) if part is not None)
        return {
            name: text.strip()
            for part in parts
            for name, text in zip(part.index, format_numbers(part, 5))
        } | {"p-value": format_pval([self.p_value], 4)[0]}

    def _hypothesis(self) -> str:
        side = ALTERNATIVES[self.alternative]
        return f"alternative hypothesis: true {self.null_value.index[0]} is {side} 0"

    def __str__(self) -> str:
        figures = ", ".join(
            f"{name} {text}" if text.startswith("<") else f"{name} = {text}"
            for name, text in self._figures().items()
        )
        lines = ["", *strwrap(self.method, prefix="\t"), "", f"data:  {self.data_names}"]
        lines += [*strwrap(figures), self._hypothesis()]
        if self.conf_int is not None and self.conf_level is not None:
            lines.append(f"{format_number(100 * self.conf_level)} percent confidence interval:")
            lines.append(" " + " ".join(format_numbers(self.conf_int)))
        return "\n".join([*lines, "sample estimates:", print_vector(self.estimate)])

    def _repr_html_(self) -> str:
        cells = {name: cat(value) for name, value in self.estimate.items()} | self._figures()
        if self.conf_int is not None and self.conf_level is not None:
            name = f"{cat(100 * self.conf_level)}% CI of the difference"
            cells[name] = ", ".join(format_numbers(self.conf_int, trim=True))
        heading = f"<strong>{html.escape(self.method)}</strong><br>{html.escape(self.data_names)}"
        table = pd.Series(cells).to_frame().to_html(header=False)
        return f"<p>{heading}</p>\n{table}\n<p>{html.escape(self._hypothesis())}</p>"
