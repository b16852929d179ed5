"""From the user's vectors or formula to a curve, with pROC's choice of levels and direction."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ...base._arguments import flag, match_option
from ...base._columns import Factor, as_column, as_factor, holds_integers, index_of, is_text
from ...base._decimals import read_number
from ...base._errors import ArgumentError, DataError, FormulaError, warn
from ...base._labels import label
from ...base._table import as_table
from ...base._types import Floats
from ...formula import build_frame, na_action_name
from ...formula._numeric_functions import median
from ._ranks import cell_counts, ranked, thresholds_between
from ._results import Roc
from .kernels._areas import curve_of

#: The arguments of `roc` that other functions pass on to it.
CURVE_KEYWORDS = ("levels", "percent", "na_rm", "direction", "quiet")
FORMULA_KEYWORDS = ("subset", "na_action")


def as_vector(values: Any, name: str) -> pd.Series:
    """A copy whose dtype tells its R type."""
    if isinstance(values, np.ndarray) and values.ndim == 2 and values.shape[1] == 1:
        kind = "vector or factor" if name == "response" else "numeric vector"
        warn(
            f"Deprecated use a matrix as {name}. "
            f"Unexpected results may be produced, please pass a {kind}."
        )
    column = as_column(values, name)
    cells: Any = column
    if isinstance(column, Factor):
        cells = column.series().array
        if is_text(column) or column.levels.kind == "logical":
            cells = np.asarray(cells, dtype=object)
    elif holds_integers(values) and not np.isnan(column).any():
        cells = column.astype(np.int64)
    return pd.Series(cells, index_of(values), cells.dtype, getattr(values, "name", None))


def curve_of_vectors(
    response: pd.Series,
    predictor: pd.Series,
    levels: Sequence[Any] | None = None,
    percent: bool = False,
    na_rm: bool = True,
    direction: str = "auto",
    quiet: bool = False,
) -> Roc:
    """A curve without an area, from the results of `as_vector`."""
    direction = match_option(direction, ("auto", "<", ">"), "direction")
    percent, na_rm, quiet = flag(percent, "percent"), flag(na_rm, "na_rm"), flag(quiet, "quiet")
    classes, values = as_factor(response, "response"), _numbers(predictor)
    if len(values) != len(classes):
        raise DataError(f"'response' has {len(classes)} values, but 'predictor' has {len(values)}")
    pair = _default_levels(classes, quiet) if levels is None else _given_levels(levels)
    is_control, is_case = (_has_level(classes, level) for level in pair)
    used, known = is_control | is_case, ~np.isnan(values)
    if not na_rm and ((classes.codes < 0) | (used & ~known)).any():
        raise DataError("there are missing values, and 'na_rm' is False")
    used &= known
    for members, name, level in zip((is_control, is_case), ("control", "case"), pair):
        if not (members & used).any():
            raise DataError(f"No {name} observation: no complete row has the response {level!r}")
    values, is_case = values[used], is_case[used]
    if np.isinf(values).any():
        raise DataError("the predictor has infinite values, so it has no valid ROC curve")
    if direction == "auto":
        direction = "<" if median(values[~is_case]) <= median(values[is_case]) else ">"
        _message(f"Setting direction: controls {direction} cases", quiet)
    ranks, distinct = ranked(values, is_case, direction)
    curve = curve_of(cell_counts(ranks), 100.0 if percent else 1.0)
    thresholds = thresholds_between(distinct, direction)
    return Roc(
        percent, *curve, thresholds, direction, pair, values, response, predictor, used, is_case
    )


def curve_of_groups(controls: Any, cases: Any, **settings: Any) -> Roc:
    groups = [as_vector(controls, "controls"), as_vector(cases, "cases")]
    categories = [list(getattr(group.dtype, "categories", ())) for group in groups]
    if categories[0] != categories[1]:
        raise DataError("'controls' and 'cases' must be numeric, or ordered by the same levels")
    if flag(settings.get("na_rm", True), "na_rm"):
        groups = [group.dropna() for group in groups]
    predictor = pd.concat(groups, ignore_index=True)
    if categories[0] and predictor.cat.ordered:
        predictor = pd.Series(as_factor(predictor, "cases").numeric())
    response = pd.Series(np.repeat([0.0, 1.0], [len(group) for group in groups]))
    settings["levels"] = [0.0, 1.0]
    curve = curve_of_vectors(response, predictor, **settings)
    return replace(curve, _is_from_groups=True)


def curves_of_formula(
    formula: str, data: Any, subset: Any = None, na_action: Any = None, **settings: Any
) -> dict[str, Roc]:
    """A curve for each term."""
    action = "na.pass" if na_action is None else na_action_name(na_action)
    if action not in ("na.pass", "na.fail"):
        warn(
            f"Value {action} of na.action is not supported and will break pairing in roc.test and "
            "are.paired. Please use 'na.rm = TRUE' instead."
        )
    frame = build_frame(formula, data, subset=subset, na_action=action, drop_unused_levels=False)
    table = as_table(variables := frame.to_pandas())
    outcome, *predictors = table.names
    if not predictors or len(predictors) != len(frame.spec.terms.labels):
        raise FormulaError("the formula must be response ~ predictor, or a sum of predictors")
    response = as_vector(variables[outcome], "response")
    return {
        name: replace(
            curve_of_vectors(response, as_vector(variables[name], "predictor"), **settings),
            response_name=outcome,
            predictor_name=name,
        )
        for name in predictors
    }


def _message(text: str, quiet: bool) -> None:
    if not quiet:
        print(text, file=sys.stderr)


def _default_levels(classes: Factor, quiet: bool) -> list[Any]:
    labels = list(classes.levels.labels)
    if len(labels) < 2:
        raise DataError("'response' must have two levels")
    if len(labels) > 2:
        warn(
            "'response' has more than two levels. "
            "Consider setting 'levels' explicitly or using 'multiclass.roc' instead"
        )
    _message(f"Setting levels: control = {labels[0]}, case = {labels[1]}", quiet)
    return labels[:2]


def _given_levels(levels: Any) -> list[Any]:
    pair = [] if isinstance(levels, str) or not np.iterable(levels) else list(levels)
    if len(pair) != 2 or label(pair[0]) == label(pair[1]):
        raise ArgumentError("'levels' must hold two values: that of a control, and that of a case")
    return [level.item() if isinstance(level, np.generic) else level for level in pair]


def _has_level(classes: Factor, level: Any) -> Any:
    labels = classes.levels.labels
    return classes.codes == (labels.index(label(level)) if label(level) in labels else len(labels))


def _numbers(predictor: pd.Series) -> Floats:
    """An ordered factor counts as the numbers that its labels spell, or else as its codes."""
    column = as_column(predictor, "predictor")
    if not isinstance(column, Factor):
        return column
    if not column.levels.ordered:
        raise DataError("Predictor must be numeric or ordered.")
    present = column.drop_unused()
    spelt = [read_number(text.strip()) for text in present.levels.labels]
    if not np.isnan(spelt).any():
        return np.array([*spelt, np.nan], np.float64)[present.codes]
    warn(
        "Ordered predictor converted to numeric vector. "
        "Threshold values will not correspond to values in predictor."
    )
    return column.numeric()
