"""The text of a `preProcess` result."""

from __future__ import annotations

import html
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ...base._collation import sorted_labels
from ...base._labels import label
from ...base.text import cat, print_table, r_round, zapsmall
from ._powers import six_numbers

if TYPE_CHECKING:
    from ._transformation import PreProcess

_TITLES = {
    "BoxCox": "Box-Cox transformation",
    "YeoJohnson": "Yeo-Johnson transformation",
    "invHyperbolicSine": "Inverve Hyperbolic Sine transformation",  # caret's spelling
    "center": "centered",
    "scale": "scaled",
    "pca": "principal component signal extraction",
    "spatialSign": "spatial sign transformation",
    "medianImpute": "median imputation",
    "remove": "removed",
    "ignore": "ignored",
}
#: More powers than this are summarised.
_MOST_LISTED = 10


def _steps(fit: PreProcess) -> dict[str, int]:
    titles = _TITLES | {
        "knnImpute": f"{fit.k} nearest neighbor imputation",
        "range": f"re-scaling to [{', '.join(map(label, fit.rangeBounds))}]",
    }
    return {titles.get(step, step): len(fit.method[step]) for step in sorted_labels(fit.method)}


def _heading(fit: PreProcess) -> str:
    return f"Created from {fit.dim[0]} samples and {fit.dim[1]} variables"


def _details(fit: PreProcess) -> str:
    text = ""
    if "BoxCox" in fit.method:
        text += _powers("Box-Cox", [it.lambda_ for it in (fit.bc or {}).values()])
    if "YeoJohnson" in fit.method:
        text += _powers("Yeo-Johnson", [] if fit.yj is None else fit.yj.tolist())
    if fit.numComp is not None:
        count = fit.pcaComp or fit.numComp
        components = f"{count} component{'s' * (count > 1)}"
        share = cat(r_round(fit.thresh * 100, 2))
        needed = f"needed {components} to capture {share} percent of the variance"
        text += f"PCA {needed if fit.pcaComp is None else f'used {components} as specified'}\n"
    return text


def _powers(name: str, powers: list[float]) -> str:
    text = ", ".join(map(label, r_round(powers, 2)))
    if len(powers) > _MOST_LISTED:
        summary = six_numbers(np.array(powers))
        text = print_table(zapsmall(summary, 8), summary.index, digits=4)
    return f"Lambda estimates for {name} transformation:\n{text}\n"


def transformation_text(fit: PreProcess) -> str:
    steps = "".join(f"  - {title} ({count})\n" for title, count in _steps(fit).items())
    return f"{_heading(fit)}\n\nPre-processing:\n{steps}\n{_details(fit)}".removesuffix("\n")


def steps_table(fit: PreProcess) -> str:
    table = pd.Series(_steps(fit)).to_frame("columns").to_html()
    return f"<p>{_heading(fit)}</p>\n{table}\n<pre>{html.escape(_details(fit))}</pre>"
