"""The grid of R's ``plot.gbm``: a model's partial dependence on some variables."""

from typing import Any

import numpy as np
import pandas as pd

from ...base._arguments import check_size, match_option, whole_number
from ...base._columns import Levels
from ...base._errors import ArgumentError, DataError, warn
from ...base._types import Floats
from ._model import GBMModel, on_response_scale, softmax
from .kernels._dependence import add_dependence


def dependence(
    model: GBMModel, i_var: Any, n_trees: int | None, resolution: int, type: str
) -> tuple[pd.DataFrame, int]:
    """The grid, with the first variable changing fastest, and its number of variables."""
    type = match_option(type, ("link", "response"), "type")
    names, chosen = model._coding.names, _positions(i_var, model._coding.names)
    rounds = model._tree_counts(model.n_trees if n_trees is None else n_trees, minimum=0)[0]
    resolution = whole_number(resolution, "continuous_resolution", minimum=1, maximum=10**7)
    kinds = [model._coding.values[variable] for variable in chosen]
    axes = [_points(kind, resolution, names[variable]) for kind, variable in zip(kinds, chosen)]
    check_size("the grid", len(axes) + model.num_classes, *map(len, axes))
    grid = np.array([mesh.ravel("F") for mesh in np.meshgrid(*axes, indexing="ij")])

    place_of = np.full(len(names), -1, np.int64)
    place_of[chosen] = range(len(chosen))
    trees, effects = model._trees, np.full((model.num_classes, grid.shape[1]), model.initF)
    starts = trees.starts[: rounds * model.num_classes + 1]
    add_dependence(
        effects, grid, place_of, model.var_type, starts, trees.links, trees.values, trees.directions
    )
    if type == "response":
        effects = _as_response(effects, model._loss)
    columns = [
        pd.Categorical.from_codes(row.astype(np.int64), pd.Index(kind.labels))
        if isinstance(kind, Levels)
        else row
        for kind, row in zip(kinds, grid)
    ]
    headings = ["y"] if model.classes is None else [f"y.{label}" for label in model.classes]
    table = pd.DataFrame(dict(enumerate([*columns, *effects])))
    table.columns = pd.Index([*(names[variable] for variable in chosen), *headings])
    return table, len(chosen)


def _positions(i_var: Any, names: tuple[str, ...]) -> list[int]:
    chosen = []
    for item in i_var if np.iterable(i_var) and not isinstance(i_var, str) else [i_var]:
        if not isinstance(item, str):
            chosen.append(whole_number(item, "i_var", minimum=1, maximum=len(names)) - 1)
        elif item in names:
            chosen.append(names.index(item))
        else:
            raise ArgumentError(f"'i_var' names '{item}', which is not one of {', '.join(names)}")
    if not chosen or len(set(chosen)) < len(chosen):
        raise ArgumentError("'i_var' must name one or more variables, each once")
    return chosen


def _points(kind: Levels | Floats, count: int, name: str) -> Floats:
    """Every level's code, or even steps over the range, as R's ``seq`` rounds them."""
    if isinstance(kind, Levels):
        return np.arange(len(kind), dtype=np.float64)
    if not np.isfinite(kind).all():
        raise DataError(f"variable {name} has infinite values, so no grid can span it")
    low, high = kind.min(), kind.max()
    if count == 1:
        return np.array([low])
    return np.append(low + np.arange(count - 1) * ((high - low) / (count - 1)), high)


def _as_response(effects: Floats, loss: str) -> Floats:
    if loss == "multinomial":
        return softmax(effects)
    if loss in ("bernoulli", "pairwise", "poisson"):
        return on_response_scale(effects, loss)
    warn(f"type 'response' does not apply to the {loss} loss; these are the scores")
    return effects
