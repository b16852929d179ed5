"""``model_frame`` and ``model_matrix``, for users."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from ..base._arguments import flag
from ..base._call import Model, r_function
from ..base._columns import Factor, Levels
from ..base._errors import ArgumentError, warn
from ..base._generics import _method
from ..base._labels import label
from ._design import design_matrix
from ._frame import Frame, build_frame
from ._missing import NaAction


@r_function("stats::model.frame")
def model_frame(
    formula: str | Model,
    data: Any = None,
    subset: Any = None,
    na_action: NaAction | None = None,
    drop_unused_levels: bool = False,
    xlev: Mapping[str, Sequence[Any]] | None = None,
    *,
    weights: Any = None,
    offset: Any = None,
) -> pd.DataFrame:
    """R's ``model.frame``: the formula's variables, for the rows that a fit would use.

    Parameters
    ----------
    formula : str or model
        A formula, or a fit that keeps its frame, such as a glm.
    data : DataFrame or dict
        The formula's variables.
    subset : vector or str, optional
        The rows to use: booleans, positions from 1, or an R expression.
    na_action : str or function, optional
        What to do with incomplete rows; by default they are dropped.
    drop_unused_levels : bool
        Whether factors lose the levels that no row has.
    xlev : dict, optional
        Other levels for factors.
    weights, offset : vector or str, optional
        Further columns, named ``(weights)`` and ``(offset)``.

    Returns
    -------
    DataFrame
        A column for each variable. A matrix is spread over several.
    """
    if isinstance(formula, Model):
        kept = getattr(formula, "model", None)
        others = (data, subset, na_action, xlev, weights, offset)
        if not isinstance(kept, pd.DataFrame) or any(value is not None for value in others):
            raise ArgumentError("model_frame() of a model takes only one that kept its frame")
        return kept.copy()
    frame = build_frame(
        formula,
        data,
        subset=subset,
        weights=weights,
        offset=offset,
        na_action=na_action,
        drop_unused_levels=flag(drop_unused_levels, "drop_unused_levels") and not xlev,
        needs_response=False,
    )
    return _with_levels(frame, xlev).to_pandas()


@r_function("stats::model.matrix")
def model_matrix(
    object: str | Model,
    data: Any = None,
    contrasts_arg: Mapping[str, Any] | None = None,
    xlev: Mapping[str, Sequence[Any]] | None = None,
) -> pd.DataFrame:
    """R's ``model.matrix``: the numeric columns that a formula's terms stand for.

    Parameters
    ----------
    object : str or model
        A formula, or a fit from `glm` or `multinom`.
    data : DataFrame or dict
        The formula's variables. Only complete rows are used.
    contrasts_arg : dict, optional
        For a factor, a contrast's name, function or matrix.
    xlev : dict, optional
        Other levels for factors.

    Returns
    -------
    DataFrame
        ``attrs["assign"]`` holds each column's term, from 1, with 0 for the intercept.
    """
    if isinstance(object, Model):
        if any(value is not None for value in (data, contrasts_arg, xlev)):
            raise ArgumentError("model_matrix() of a model takes no other argument")
        design = _method(object, "model_matrix")()
    else:
        frame = build_frame(object, data, needs_response=False, matrix_offset=True)
        design = design_matrix(_with_levels(frame, xlev), contrasts=contrasts_arg)
    table = design.to_pandas()
    table.attrs["assign"] = tuple(design.assign.tolist())
    return table


def _with_levels(frame: Frame, xlev: Mapping[str, Sequence[Any]] | None) -> Frame:
    if xlev is None:
        return frame
    if not isinstance(xlev, Mapping):
        raise ArgumentError("'xlev' must be a dict from variables to their levels")
    columns, levels = dict(frame.columns), dict(frame.spec.levels)
    own = dict(frame.own_contrasts)
    for name, wanted in xlev.items():
        value, labels = columns.get(name), tuple(map(label, wanted))
        if len(set(labels)) < len(labels):
            raise ArgumentError(f"'xlev' holds a level of '{name}' twice")
        if isinstance(value, Factor) and value.levels.kind != "logical":
            levels[name] = Levels(labels, value.levels.ordered)
            columns[name] = value.recode(levels[name], name)
            if own.pop(name, None) is not None:
                warn(f"contrasts dropped from factor {name}")
        else:
            warn(f"variable '{name}' is not a factor")
    return replace(
        frame, spec=replace(frame.spec, levels=levels), columns=columns, memo={}, own_contrasts=own
    )
