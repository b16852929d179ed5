"""caret's text for a trained model."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ...base._labels import label
from ...base.text import as_nan, format_numbers, print_matrix, r_round
from ._control import NOT_STORED, TrainControl
from ._grids import formatted
from ._tables import is_at, ordered_by
from .methods import METHODS

if TYPE_CHECKING:
    from ._result import Train

_WIDTH = 80
_SIZES_SHOWN = 6
_STEPS = {
    "BoxCox": "Box-Cox transformation",
    "YeoJohnson": "Yeo-Johnson transformation",
    "expoTrans": "exponential transformation",
    "scale": "scaled",
    "center": "centered",
    "pca": "principal component signal extraction",
    "spatialSign": "spatial sign transformation",
    "knnImpute": "nearest neighbor imputation",
    "medianImpute": "median imputation",
    "range": "re-scaling to [0, 1]",
}
_SAMPLINGS = {
    "down": "down-sampling",
    "up": "up-sampling",
    "smote": "SMOTE",
    "rose": "ROSE",
    "custom": "a custom function",
}


def train_text(fit: Train, marked: bool = False, spreads: bool = False, digits: int = 7) -> str:
    text = f"{METHODS[fit.method].label} \n\n{_data_text(fit)}{_preparation_text(fit)}"
    if fit.control.method != "none":
        text += _results_text(fit, marked, spreads, digits)
    return text.removesuffix("\n")


def _data_text(fit: Train) -> str:
    if fit.trainingData is None:
        return ""
    count, width = fit.trainingData.shape
    sizes = format_numbers([count, width - 1, *([len(fit.levels)] if fit.levels else [])])
    text = f"{sizes[0]} samples"
    if fit.control.indexFinal is not None:
        text += f", {len(fit.control.indexFinal)} used for final model"
    # caret compares the padded text, so a number shorter than the others is singular.
    text += f"\n{sizes[1]} predictor{'s' * (sizes[1] > '1')}\n"
    if fit.levels:
        text += f"{sizes[2]} classes: " + ", ".join(f"'{level}'" for level in fit.levels) + " \n"
    return f"{text}\n"


def _preparation_text(fit: Train) -> str:
    control, text = fit.control, "No pre-processing\n"
    if fit.preProcess is not None:
        counts = {name: len(columns) for name, columns in fit.preProcess.method.items()}
        steps = [f"{_STEPS.get(name, name)} ({count})" for name, count in counts.items() if count]
        text = wrapped(f"Pre-processing: {', '.join(steps) or ' (None)'}") + " \n"
    if control.index is not None:
        text += f"Resampling: {resampling_name(control)} \n".replace(":  ", ": ")
        if control.method != "none":
            sizes = [str(len(rows)) for rows in control.index.values()]
            shown = sizes if len(sizes) < _SIZES_SHOWN else [*sizes[:_SIZES_SHOWN], "..."]
            text += f"Summary of sample sizes: {', '.join(shown)} \n"
    if control.sampling is not None:
        text += f"Addtional sampling using {_SAMPLINGS.get(control.sampling['name'], '')}"
        if fit.preProcess is not None:
            text += f" {'prior' if control.sampling['first'] else 'after'} to pre-processing"
        text += "\n\n"
    return text


def resampling_name(control: TrainControl) -> str:
    count = len(control.index or ())
    match control.method.lower():
        case "boot" | "boot632" | "optimism_boot" | "boot_all":
            return f"Bootstrapped ({count} reps)"
        case "cv":
            return f"Cross-Validated ({control.number} fold)"
        case "repeatedcv":
            return f"Cross-Validated ({control.number} fold, repeated {control.repeats} times)"
        case "lgocv":
            share = label(r_round(control.p * 100, 1))
            return f"Repeated Train/Test Splits Estimated ({count} reps, {share}%)"
        case "timeslice":
            window = f"{control.horizon} held-out with {'a' if control.fixedWindow else 'no'}"
            return f"Rolling Forecasting Origin Resampling ({window} fixed window)"
        case "custom":
            return f"Custom Resampling ({count} reps)"
        case other:
            return {
                "none": "None",
                "apparent": "Apparent",
                "oob": "Out of Bag Resampling",
                "loocv": "Leave-One-Out Cross-Validation",
            }.get(other, "")


def _results_text(fit: Train, marked: bool, spreads: bool, digits: int) -> str:
    results, is_tuned = fit.results, len(fit.results) > 1
    parameters = [name for name in results if name in fit.bestTune and name != "parameter"]
    varied = [name for name in parameters if results[name].nunique() > 1]
    columns = _cells(fit, ordered_by(results, varied), varied, marked and is_tuned, spreads, digits)
    text = (
        f"Resampling results{' across tuning parameters' * is_tuned}"
        + " (values below are 'mean (sd)')" * spreads
        + ":\n\n"
    )
    cells = np.array(list(columns.values()), dtype=object).T
    text += print_matrix(cells, [""] * len(results), list(columns), quote=False, print_gap=2) + "\n"
    constants = [
        f"Tuning parameter '{name}' was held constant at a value of {formatted(values[:1])[0]}"
        for name, values in fit.bestTune.items()
        if name in parameters and name not in varied
    ]
    if constants:
        text += wrapped("\n".join(constants)) + "\n"
    return text + _choice_text(fit, digits) if is_tuned else text


def _cells(
    fit: Train, table: pd.DataFrame, varied: list[str], marked: bool, spreads: bool, digits: int
) -> dict[str, list[str]]:
    columns = {name: formatted(table[name], digits) for name in varied}
    # A mean over no resample is NaN, where a measure itself is NA.
    is_mean = fit.control.method not in ("LOOCV", "oob")
    for name, values in table.items():
        if name in fit.bestTune or re.search("(SD|Apparent|Optimism)$", name):
            continue
        shown = as_nan(values.to_numpy()) if is_mean else values.to_numpy()
        if (apparent := table.get(f"{name}Apparent")) is not None:  # its NA outlasts the blend
            shown = np.where(apparent.isna(), np.nan, shown)
        columns[name] = format_numbers(shown, digits)
        if spreads and (spread := table.get(f"{name}SD")) is not None and spread.notna().any():
            pairs = zip(columns[name], format_numbers(spread, digits))
            columns[name] = [f"{mean} ({deviation})" for mean, deviation in pairs]
    if marked:
        columns["Selected"] = ["*" * bool(found) for found in is_at(table, fit.bestTune)]
    return columns


def _choice_text(fit: Train, digits: int) -> str:
    rule = fit.control.selectionFunction
    rules = {
        "best": f"the {'largest' if fit.maximize else 'smallest'} value",
        "oneSE": " the one SE rule",
        "tolerance": " a tolerance rule",
    }
    how = " a custom selection rule" if callable(rule) or rule == NOT_STORED else rules.get(rule)
    *others, last = (f"{name} = {formatted(v, digits)[0]}" for name, v in fit.bestTune.items())
    chosen = f"values used for the model were {', '.join(others)} and" if others else ""
    return (
        wrapped(f"{fit.metric} was used to select the optimal model using {how}.\n")
        + wrapped(f"The final {chosen or 'value used for the model was'} {last}.")
        + "\n"
    )


def wrapped(text: str) -> str:
    """caret's line breaks: before the last space but one. Of four lines or more it keeps three."""
    lines = []
    while len(text) > _WIDTH:
        spaces = [space.start() for space in re.finditer(r"\s", text[:_WIDTH])]
        if len(spaces) < 2 or not spaces[-2]:
            break
        lines.append(text[: spaces[-2]])
        text = text[spaces[-2] :]
    return "\n".join([*lines[:1], *lines[1:][-1:], text])
