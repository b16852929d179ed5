"""The confusion matrix of the chosen model's held-out predictions."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ...base._arguments import match_option
from ...base._call import Printed
from ...base._errors import ArgumentError
from ...base._storage import result
from ...base._sums import r_mean, r_sum
from ...base._types import Floats
from ...base.text import print_matrix, print_table, r_round
from ...declarations import public
from ._tables import is_at, rows_at
from ._text import resampling_name

if TYPE_CHECKING:
    from ._result import Train

_ENTRIES = {
    "none": "un-normalized aggregated counts",
    "average": "average cell counts across resamples",
    "overall": "percentual average cell counts across resamples",
}


@result
class ResampledConfusion(Printed):
    """What ``confusionMatrix`` makes of a `Train`. ``B`` is the number of resamples."""

    table: pd.DataFrame
    norm: str
    B: int
    text: str

    def __str__(self) -> str:
        heading = f"{self.text} \n\n(entries are {_ENTRIES[self.norm]})\n \n"
        if self.norm == "none" and self.B == 1:
            return f"{heading}{public('confusionMatrix')(self.table)}"
        counts, labels = self.table.to_numpy(), list(self.table.index)
        titles = (self.table.index.name, self.table.columns.name)
        accuracy = r_sum(counts.diagonal() / r_sum(counts.ravel("F")))
        line = np.array([["Accuracy (average)", ":", f"{accuracy:.4g}"]], dtype=object)
        return (
            heading
            + print_table(r_round(counts, 1), labels, labels, titles=titles)
            + print_matrix(line, [""], [""] * 3, quote=False)
        )


def resampled_confusion(fit: Train, norm: str, dnn: Sequence[str]) -> ResampledConfusion:
    norm, control = match_option(norm, _ENTRIES, "norm"), fit.control
    if control.method in ("oob", "LOOCV", "none"):
        raise ArgumentError(f"'{control.method}' gives no confusion matrix for each resample")
    if fit.levels is None:
        raise ArgumentError("confusion matrices are only valid for classification models")
    if isinstance(dnn, str) or len(dnn) != 2:
        raise ArgumentError("'dnn' must hold two names")
    add_up = r_sum if norm == "none" else r_mean
    counts = np.array([add_up(np.ascontiguousarray(cell)) for cell in _cells(fit).T])
    if norm == "overall":
        counts = counts / r_sum(counts) * 100
    axes = (pd.Index(fit.levels, name=name) for name in dnn)
    table = pd.DataFrame(counts.reshape(len(fit.levels), -1).T, *axes)
    title = f"{resampling_name(control)} Confusion Matrix".lstrip()
    return ResampledConfusion(table, norm, len(control.index or ()), title)


def _cells(fit: Train) -> Floats:
    """A row for each resample, which holds its matrix column by column."""
    if fit.resampledCM is not None:
        return rows_at(fit.resampledCM, fit.bestTune).filter(regex=r"^cell\d").to_numpy(np.float64)
    if fit.pred is None:
        raise ArgumentError("with over 50 classes, a confusion matrix needs 'savePredictions'")
    chosen = fit.pred[is_at(fit.pred, fit.bestTune)]
    counts = chosen.groupby(["Resample", "obs", "pred"], observed=False).size()
    return counts.to_numpy(np.float64).reshape(-1, len(fit.levels or ()) ** 2)
