"""R's text for the models and their predictions, from the public fields as they stand."""

from __future__ import annotations

from typing import TYPE_CHECKING

import pandas as pd

from ...base.text import print_factor, print_matrix, print_vector, r_round

if TYPE_CHECKING:
    from ._lda_model import LDAModel
    from ._model import GroupModel, GroupPrediction


def qda_text(model: GroupModel) -> str:
    return _joined(_groups_parts(model))


def lda_text(model: LDAModel) -> str:
    axes = model.scaling.columns
    coefficients = print_matrix(model.scaling.to_numpy(), model._names, axes)
    parts = [*_groups_parts(model), f"Coefficients of linear discriminants:\n{coefficients}"]
    if len(axes) > 1:
        shares = r_round(model.svd**2 / (model.svd**2).sum(), 4)
        parts.append("Proportion of trace:\n" + print_vector(shares, axes))
    return _joined(parts)


def _groups_parts(model: GroupModel) -> list[str]:
    return [
        "" if model.call is None else f"Call:\n{model.call}\n",
        "Prior probabilities of groups:\n" + print_vector(model.prior),
        "Group means:\n" + print_matrix(model.means),
    ]


def _joined(parts: list[str]) -> str:
    return "\n".join(parts).removesuffix("\n")


def prediction_text(prediction: GroupPrediction, scores: pd.DataFrame | None = None) -> str:
    def matrix(table: pd.DataFrame) -> str:
        return print_matrix(table.to_numpy(), prediction._index, table.columns)

    parts = [
        f"$class\n{print_factor(prediction.class_)}",
        f"$posterior\n{matrix(prediction.posterior)}",
    ]
    if scores is not None:
        parts.append(f"$x\n{matrix(scores)}")
    return "\n".join(parts)
