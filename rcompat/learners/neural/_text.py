"""R's text for networks and multinomial models."""

from __future__ import annotations

from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ...base.text import (
    Cells,
    as_nan,
    format_number,
    format_numbers,
    print_matrix,
    print_vector,
    r_round,
)
from ...linear import Parts, as_html

if TYPE_CHECKING:
    from ._model import Nnet
    from ._multinom_model import Multinom, MultinomSummary


def network_text(fit: Nnet, with_variables: bool) -> str:
    text = f"a {'-'.join(map(str, fit.n))} network with {len(fit.wts)} weights\n"
    if with_variables and fit._design is not None:
        text += f"inputs: {' '.join(fit._design.names)} \n"
        text += f"output(s): {fit._design.terms.variable_labels[0]} \n"
    options = {
        "skip-layer connections": fit._skip,
        "linear output units": fit._linout and not fit.softmax,
        "entropy fitting": fit.entropy,
        "softmax modelling": fit.softmax,
    }
    text += "options were -" + "".join(f" {name} " for name, chosen in options.items() if chosen)
    decay = np.ravel(fit.decay)[0]
    return text + (f" decay={format_number(decay)}" if decay > 0 else "")


def weights_text(fit: Nnet) -> str:
    """The weights into each unit."""
    weights = fit.coef()
    cells = format_numbers(r_round(weights.to_numpy(), 2))
    units = (slice(start, end) for start, end in pairwise(fit.nconn) if end > start)
    text = "".join(print_vector(cells[unit], weights.index[unit], quote=False) for unit in units)
    return text.removesuffix("\n")


def multinom_text(fit: Multinom) -> str:
    return _around_coefficients(fit, _print(fit.coef(), 7))


def multinom_summary_text(summary: MultinomSummary) -> str:
    digits, ratios = summary.digits, summary.Wald_ratios
    if summary.is_binomial:
        columns = {"Values": summary.coefficients, "Std. Err.": summary.standard_errors}
        columns |= {} if ratios is None else {"Value/SE": ratios}
        cells = np.column_stack(list(columns.values()))
        tables = print_matrix(as_nan(cells), summary.vcoefnames, list(columns), digits=digits)
    else:
        tables = _print(summary.coefficients, digits)
        tables += f"\nStd. Errors:\n{_print(summary.standard_errors, digits)}"
        if ratios is not None:
            tables += f"\nValue/SE (Wald statistics):\n{_print(ratios, digits)}"
    text = _around_coefficients(summary, tables)
    if summary.correlation is None or len(summary.correlation) < 2:
        return text
    return f"{text}\n\nCorrelation of Coefficients:\n{_lower_triangle(summary.correlation, digits)}"


def multinom_summary_html(summary: MultinomSummary) -> str:
    parts: Parts = [] if summary.call is None else [f"Call:\n{summary.call}"]
    tables = {
        "Coefficients": summary.coefficients,
        "Std. Errors": summary.standard_errors,
        "Value/SE (Wald statistics)": summary.Wald_ratios,
    }
    if summary.is_binomial:
        named = zip(("Values", "Std. Err.", "Value/SE"), tables.values())
        tables = {"Coefficients": pd.DataFrame({k: x for k, x in named if x is not None})}
    for title, table in (tables | {"Correlation of Coefficients": summary.correlation}).items():
        if table is not None:
            texts = [format_numbers(as_nan(x.to_numpy()), summary.digits) for _, x in table.items()]
            parts += [f"{title}:", Cells(np.transpose(texts), table.index, table.columns)]
    deviance, aic = format_number(summary.deviance), format_number(summary.AIC)
    return as_html([*parts, f"Residual Deviance: {deviance}\nAIC: {aic}"])


def _around_coefficients(fit: Multinom, tables: str) -> str:
    call = "" if fit.call is None else f"Call:\n{fit.call}\n"
    return (
        f"{call}\nCoefficients:\n{tables}\n"
        f"Residual Deviance: {format_number(fit.deviance)} \nAIC: {format_number(fit.AIC)} "
    )


def _print(values: Any, digits: int) -> str:
    cells = as_nan(values.to_numpy())
    if isinstance(values, pd.Series):
        return print_vector(cells, values.index, digits=digits)
    return print_matrix(cells, values.index, values.columns, digits=digits)


def _lower_triangle(correlation: pd.DataFrame, digits: int) -> str:
    names = list(correlation.index)
    columns, rows = np.triu_indices(len(names), 1)
    cells = np.full(correlation.shape, "", dtype=object)
    cells[rows, columns] = format_numbers(
        r_round(as_nan(correlation.values[rows, columns]), digits)
    )
    if len(names) == 2:  # R drops a single cell's names
        return print_vector([cells[1, 0]], quote=False).removesuffix("\n")
    return print_matrix(cells[1:, :-1], names[1:], names[:-1], quote=False).removesuffix("\n")
