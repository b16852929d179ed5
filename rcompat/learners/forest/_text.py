"""What R prints for a forest, and while it grows one."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ...base._types import Floats
from ...base.text import as_nan, cat, print_matrix, r_round

if TYPE_CHECKING:
    from ._model import Assessed, RandomForest

_LABEL_WIDTH = 36


def forest_text(fit: RandomForest) -> str:
    lines = [
        f"\nCall:\n {fit.call} ",
        _labelled("Type of random forest", fit.type),
        _labelled("Number of trees", cat(float(fit.ntree))),
        _labelled("No. of variables tried at each split", fit.mtry) + "\n",
    ]
    if fit.type == "classification" and fit._errors is not None:
        lines += _class_errors(fit, "OOB estimate of  error rate", indent=8)
        if fit.test is not None and fit.test._errors is not None:
            lines += _class_errors(fit.test, "Test set error rate", indent=16)
    if fit.mse is not None and fit.rsq is not None:
        lines.append(f"{'Mean of squared residuals':>35}: {cat(as_nan(fit.mse[-1]))}")
        lines.append(f"{'% Var explained':>35}: {_rounded(100 * fit.rsq[-1])}")
        if fit.test is not None and fit.test.mse is not None and fit.test.rsq is not None:
            lines.append(f"{'Test set MSE':>35}: {_rounded(fit.test.mse[-1])}")
            lines.append(f"{'% Var explained':>35}: {_rounded(100 * fit.test.rsq[-1])}")
    if fit.coefs is not None:
        intercept, slope = map(cat, as_nan(fit.coefs))
        lines += [
            "  Bias correction applied:",
            f"  Intercept:  {intercept} ",
            f"      Slope:  {slope} ",
        ]
    return "\n".join(lines)


def _labelled(text: str, value: object) -> str:
    return f"{text:>{_LABEL_WIDTH}}: {value}"


def _rounded(value: float) -> str:
    return cat(r_round(as_nan(value), 2))


def _class_errors(part: Assessed, title: str, indent: int) -> list[str]:
    table = part.confusion
    assert table is not None and part._errors is not None
    return [
        f"{' ' * indent}{title}: {_rounded(part._errors[-1, 0] * 100)}%",
        "Confusion matrix:",
        print_matrix(as_nan(table.to_numpy()), list(table.index), list(table.columns)).rstrip("\n"),
    ]


def _printf(template: str, value: float) -> str:
    """C's ``printf``, which shows the sign that 0 / 0 has on x86-64."""
    text = template % value
    return text.replace(" nan", "-nan")


def class_trace_header(classes: int, with_test: bool) -> str:
    numbers = "".join(f"{k + 1:7}" for k in range(classes))
    return f"ntree      OOB{numbers}" + (f"|    Test{numbers}" if with_test else "")


def class_trace_line(trees: int, *rates: Floats) -> str:
    parts = ("".join(_printf("%6.2f%%", 100.0 * rate) for rate in part) for part in rates)
    return f"{trees:5}: {'| '.join(parts)}"


def regression_trace_header(with_test: bool) -> str:
    titles = "|      Out-of-bag   " + "|       Test set    " * with_test
    return f"     {titles}|\nTree {'|      MSE  %Var(y) ' * (1 + with_test)}|"


def regression_trace_line(trees: int, errors: Sequence[tuple[float, float]]) -> str:
    """``errors`` holds a mean squared error and a variance for each set of rows."""
    parts = (
        f"| {_printf('%8.4g', mse)} {_printf('%8.2f', 100 * mse / variance)} "
        for mse, variance in errors
    )
    return f"{trees:4} {''.join(parts)}|"
