"""R's text for a model and for a prediction."""

from __future__ import annotations

from typing import TYPE_CHECKING

import pandas as pd

from ...base.text import print_factor, print_matrix, print_vector, r_round

if TYPE_CHECKING:
    from ._model import LDAModel, LDAPrediction


def model_text(model: LDAModel) -> str:
    axes = model.scaling.columns
    parts = [
        "" if model.call is None else f"Call:\n{model.call}\n",
        "Prior probabilities of groups:\n" + print_vector(model.prior),
        "Group means:\n" + print_matrix(model.means),
        "Coefficients of linear discriminants:\n"
        + print_matrix(model._scaling, model._names, axes),
    ]
    if len(axes) > 1:
        shares = r_round(model.svd**2 / (model.svd**2).sum(), 4)
        parts.append("Proportion of trace:\n" + print_vector(shares, axes))
    return "\n".join(parts).removesuffix("\n")


def prediction_text(prediction: LDAPrediction) -> str:
    def matrix(table: pd.DataFrame) -> str:
        return print_matrix(table.to_numpy(), prediction._index, table.columns)

    parts = [
        f"$class\n{print_factor(prediction.class_)}",
        f"$posterior\n{matrix(prediction.posterior)}",
    ]
    if prediction.x is not None:
        parts.append(f"$x\n{matrix(prediction.x)}")
    return "\n".join(parts)
