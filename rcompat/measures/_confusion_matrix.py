"""The result of `confusionMatrix`, and its text."""

import numpy as np
import pandas as pd

from ..base._arguments import flag, match_option, whole_number
from ..base._call import Printed
from ..base._labels import label
from ..base._storage import result
from ..base.text import (
    format_number,
    format_numbers,
    format_pval,
    format_strings,
    print_matrix,
    print_table,
    r_round,
)

#: For each mode, the statistics that it leaves out of the text.
MODES = {
    "sens_spec": ["Precision", "Recall", "F1"],
    "prec_recall": ["Sensitivity", "Specificity", "Pos Pred Value", "Neg Pred Value"],
    "everything": [],
}
_BLANK = ("", "")


@result
class ConfusionMatrix(Printed):
    """What `confusionMatrix` returns.

    Attributes
    ----------
    positive : str or None
        The class of interest.
    table : DataFrame
        The counts, with the predictions in rows.
    overall : Series
        Accuracy with its 95% interval, Kappa, the largest class's share, and two tests.
    byClass : Series or DataFrame
        Sensitivity and the other rates: of the positive class, or with a row for each of more
        than two.
    mode : str
        Which rates are printed.
    """

    positive: str | None
    table: pd.DataFrame
    overall: pd.Series
    byClass: pd.Series | pd.DataFrame
    mode: str

    def __str__(self) -> str:
        return self.to_string()

    def to_string(self, mode: str | None = None, digits: int = 4, printStats: bool = True) -> str:
        """The text of R's ``print``, with its arguments.

        Parameters
        ----------
        mode
            "sens_spec", "prec_recall" or "everything"; by default the object's own.
        digits
            The digits of the statistics.
        printStats
            Whether the statistics follow the table.

        Returns
        -------
        str
        """
        digits = whole_number(digits, "digits", minimum=1, maximum=22)
        rates = self._rates(self.mode if mode is None else match_option(mode, MODES, "mode"))
        titles = [axis.name for axis in self.table.axes]
        text = "Confusion Matrix and Statistics\n\n"
        text += print_table(self.table, titles=None if None in titles else titles)
        if not flag(printStats, "printStats"):
            return text.removesuffix("\n")
        lines = self._overall_lines(digits)
        if isinstance(rates, pd.DataFrame):
            text += f"\nOverall Statistics\n{_two_columns(lines)}\nStatistics by Class:\n\n"
            return text + print_matrix(rates.T, digits=digits).removesuffix("\n")
        lines += [_BLANK, *zip(rates.index, format_numbers(rates, digits)), _BLANK]
        lines += [("'Positive' Class", str(self.positive)), _BLANK]
        return text + _two_columns(lines).removesuffix("\n")

    def _rates(self, mode: str) -> pd.Series | pd.DataFrame:
        return self.byClass.drop(MODES[mode], axis=self.byClass.ndim - 1)

    def _overall_lines(self, digits: int) -> list[tuple[str, str]]:
        accuracy, kappa, lower, upper, largest = (
            label(value) if value == value else format_number(value)
            for value in r_round(self.overall.iloc[:5], digits)
        )
        beyond_largest, symmetric = format_pval(self.overall.iloc[5:], digits)
        return [
            ("Accuracy", accuracy),
            ("95% CI", f"({lower}, {upper})"),
            ("No Information Rate", largest),
            ("P-Value [Acc > NIR]", beyond_largest),
            _BLANK,
            ("Kappa", kappa),
            _BLANK,
            ("Mcnemar's Test P-Value", symmetric),
        ]

    def _repr_html_(self) -> str:
        overall = pd.Series(dict(line for line in self._overall_lines(4) if line != _BLANK))
        rates = self._rates(self.mode)
        if isinstance(rates, pd.Series):
            rates = rates.to_frame(f"'Positive' Class: {self.positive}").T
        return "\n".join(
            [
                "<p><strong>Confusion Matrix and Statistics</strong></p>",
                self.table.to_html(),
                overall.to_frame("Overall").to_html(),
                rates.T.to_html(float_format="{:.4f}".format, na_rep="NA"),
            ]
        )


def _two_columns(lines: list[tuple[str, str]]) -> str:
    names = format_strings((name and f"{name} :" for name, _ in lines), justify="right")
    cells = np.array([names, [text for _, text in lines]], dtype=object).T
    return print_matrix(cells, [""] * len(lines), _BLANK, quote=False)
