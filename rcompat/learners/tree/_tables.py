"""A tree's arrays as R's tables: ``frame``, ``splits``, ``csplit`` and the importances."""

import numpy as np
import pandas as pd

from ...base._labels import sorted_labels
from ...base._sums import grouped_sums
from ...base._types import Ints
from ._predictors import Predictors
from ._tree import Tree

LEAF = "<leaf>"
#: What R adds to a side in ``csplit``.
_SIDE_SHIFT = 2


def primary_names(tree: Tree, predictors: Predictors) -> list[str]:
    """R's ``frame$var``."""
    names = np.full(len(tree.nodes), LEAF, dtype=object)
    variables = tree.splits["variable"][tree.nodes["first_split"][tree.is_inner]]
    names[tree.is_inner] = np.array(predictors.names, dtype=object)[variables]
    return names.tolist()


def frame_table(tree: Tree, predictors: Predictors, has_classes: bool) -> pd.DataFrame:
    nodes = tree.nodes
    columns = {
        "var": primary_names(tree, predictors),
        "n": nodes["size"],
        "wt": nodes["weight"],
        "dev": nodes["risk"],
        "yval": nodes["value"],
        "complexity": nodes["complexity"],
        "ncompete": nodes["competitors"].astype(np.int64),
        "nsurrogate": nodes["surrogates"].astype(np.int64),
    }
    if tree.details.size:
        for number, values in enumerate([nodes["value"], *tree.details.T], start=1):
            is_last = has_classes and number > tree.details.shape[1]
            suffix = "nodeprob" if is_last else f"V{number}" if has_classes else number
            columns[f"yval2.{suffix}"] = values
    return pd.DataFrame(columns, index=nodes["number"].copy())


def split_table(tree: Tree, predictors: Predictors, pruned: bool) -> pd.DataFrame | None:
    splits = tree.splits
    if len(splits) == 0:
        return None
    ncat, index = splits["ncat"].astype(np.int64), splits["cut"].copy()
    on_factors = _factor_splits(tree, predictors, pruned)
    ncat[on_factors] = predictors.level_counts[splits["variable"][on_factors]]
    index[on_factors] = np.arange(1, len(on_factors) + 1)
    columns = {"count": splits["count"], "ncat": ncat, "improve": splits["improve"]}
    names = [predictors.names[variable] for variable in splits["variable"].tolist()]
    return pd.DataFrame(columns | {"index": index, "adj": splits["adj"]}, index=names)


def csplit_matrix(tree: Tree, predictors: Predictors, pruned_width: int | None) -> Ints | None:
    on_factors = _factor_splits(tree, predictors, pruned_width is not None)
    if len(on_factors) == 0:
        return None
    matrix = np.full((len(on_factors), pruned_width or csplit_width(tree, predictors)), _SIDE_SHIFT)
    for row, split in zip(matrix, on_factors):
        sides = level_sides(tree, predictors, split)
        row[: len(sides)] += sides
    return matrix


def csplit_width(tree: Tree, predictors: Predictors) -> int:
    """R counts the levels of ordered factors only if one of them is split."""
    any_ordered = predictors.ordered[tree.splits["variable"]].any()
    return int((predictors.level_counts if any_ordered else predictors.unordered_counts).max())


def level_sides(tree: Tree, predictors: Predictors, index: int) -> Ints:
    """The side of each level in a split on a factor, ordered or not."""
    split = tree.splits[index]
    count = predictors.level_counts[split["variable"]]
    if split["ncat"] > 1:
        return tree.directions[split["first_level"] : split["first_level"] + count]
    return np.where(np.arange(1, count + 1) < split["cut"], split["ncat"], -split["ncat"])


def importance(tree: Tree, predictors: Predictors, is_anova: bool) -> pd.Series | None:
    """A surrogate earns its primary's gain times its adjusted agreement."""
    inner, splits = tree.nodes[tree.is_inner], tree.splits
    if len(inner) == 0:
        return None
    primaries = inner["first_split"]
    gains = splits["improve"][primaries] * (inner["risk"] if is_anova else 1.0)
    owners = np.repeat(np.arange(len(inner)), tree.split_counts()[tree.is_inner])
    is_surrogate = np.arange(len(splits)) > (primaries + inner["competitors"])[owners]
    earned = np.append(gains, (gains[owners] * splits["adj"])[is_surrogate])
    variables = np.append(splits["variable"][primaries], splits["variable"][is_surrogate])
    totals = grouped_sums(earned, variables, len(predictors.names))
    by_name = {predictors.names[variable]: totals[variable] for variable in np.unique(variables)}
    names = sorted(sorted_labels(by_name), key=lambda name: -by_name[name])
    return pd.Series([by_name[name] for name in names], index=names)


def _factor_splits(tree: Tree, predictors: Predictors, pruned: bool) -> Ints:
    """The splits that have a row in ``csplit``. Until pruning, ordered factors come last."""
    variables = tree.splits["variable"]
    chosen = np.flatnonzero(predictors.level_counts[variables])
    if pruned:
        return chosen
    return chosen[np.argsort(predictors.ordered[variables[chosen]], kind="stable")]
