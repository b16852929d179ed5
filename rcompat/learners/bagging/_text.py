"""R's text for an ensemble."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ...base._columns import Factor
from ...base._labels import label
from ...base.text import (
    as_nan,
    cat,
    format_numbers,
    print_data_frame,
    print_factor,
    print_matrix,
    print_vector,
    r_round,
)

if TYPE_CHECKING:
    from ._model import BaggedTree, Bagging


def ensemble_text(fit: Bagging, digits: int = 4) -> str:
    has_classes = isinstance(fit._training.y, Factor)
    kind = "classification" if has_classes else "regression"
    title = f"Bagging {kind} trees with {len(fit._samples)} bootstrap replications"
    lines = ["", f"{title if len(fit._samples) > 1 else f'{kind.title()} tree'} "]
    if _shows_call(fit):
        lines += ["", f"Call: {fit.call}", ""]
    if fit.OOB:
        error = "misclassification error" if has_classes else "root mean squared error"
        lines.append(cat(f"Out-of-bag estimate of {error}: ", r_round(as_nan(fit.err), digits), ""))
    return "\n".join([*lines, ""])


def summary_text(fit: Bagging, digits: int) -> str:
    """ipred exports no way to print these, so R falls back on its general ones."""
    if not isinstance(fit._training.y, Factor):
        return _inventory(fit)
    parts = {"$y": print_factor(fit.y.array), "$X": _predictors_text(fit)}
    parts["$mtrees"] = "".join(
        f"$mtrees[[{number}]]\n{member_text(member)}\n\n"
        for number, member in enumerate(fit.mtrees, start=1)
    )
    parts |= {"$OOB": print_vector([fit.OOB]), "$comb": print_vector([fit.comb])}
    if fit.OOB:
        parts["$err"] = print_vector([fit.err])
    if _shows_call(fit):
        parts["$call"] = f"{fit.call}\n"
    listing = "".join(f"{name}\n{text}\n" for name, text in parts.items())
    return f'{ensemble_text(fit, digits)}\n{listing}attr(,"class")\n[1] "summary.bagging"'


def member_text(member: BaggedTree) -> str:
    kind = "sclass" if member.btree.method == "class" else "sreg"
    attribute = print_vector([kind], [member.btree.method]).removesuffix("\n")
    return (
        f"$bindx\n{print_vector(member.bindx)}\n$btree\n{member.btree}\n\n"
        f'attr(,"class")\n{attribute}'
    )


def _shows_call(fit: Bagging) -> bool:
    return fit.call is not None and fit.call.function != "ipredbagg"


def _predictors_text(fit: Bagging) -> str:
    if fit.X is None:
        return "NULL\n"
    table = fit.X.copy()
    for name in table.select_dtypes("boolean"):
        table[name] = ["NA" if pd.isna(value) else label(value) for value in table[name]]
    named = table.index.inferred_type == "string"
    return print_data_frame(table if named else table.set_axis(fit._training.rows.kept + 1))


def _inventory(fit: Bagging) -> str:
    """R's ``summary.default`` of a list."""
    training = fit._training
    rows = {
        "y": (len(training.y), "-none-", "numeric"),
        "X": (len(training.x), "data.frame", "list"),
        "mtrees": (len(fit._samples), "-none-", "list"),
        "OOB": (1, "-none-", "logical"),
        "comb": (1, "-none-", "logical"),
    }
    if not training.has_predictors:
        rows["X"] = (0, "-none-", "NULL")
    if fit.OOB:
        rows["err"] = (1, "-none-", "numeric")
    if fit.call is not None and _shows_call(fit):
        given = [value for value in fit.call.arguments.values() if value is not None]
        rows["call"] = (1 + len(given) + len(fit.call._left_out), "-none-", "call")
    lengths, classes, modes = zip(*rows.values())
    cells = np.array([format_numbers(lengths), classes, modes]).T
    text = print_matrix(cells, list(rows), ["Length", "Class", "Mode"], quote=False)
    return text.removesuffix("\n")
