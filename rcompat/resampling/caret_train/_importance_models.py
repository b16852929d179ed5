"""Each learner's own measure of importance, as caret reads it from the model."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from ...base._collation import sorted_labels
from ...base._sums import column_sums, r_mean, r_sum, row_sums
from ...declarations import public
from ...formula import expand_terms


def _overall(values: Any, names: Any) -> pd.DataFrame:
    return pd.DataFrame({"Overall": np.asarray(values, dtype=np.float64)}, list(names))


def _row_means(values: Any) -> list[float]:
    return [r_mean(row) for row in np.ascontiguousarray(values)]


def _forest(model: Any, **arguments: Any) -> pd.DataFrame:
    table, classes = public("importance")(model, **arguments), model.classes
    if not classes or not set(classes) <= set(table):
        return _overall(table.iloc[:, 0], table.index)
    if len(classes) == 2:
        return pd.DataFrame(dict.fromkeys(classes, _row_means(table[classes])), table.index)
    return table[classes]


def _tree(model: Any, surrogates: bool = False, competes: bool = True) -> pd.DataFrame:
    """The summed improvements of the splits on each variable; unused ones follow with 0."""
    gains: dict[str, list[float]] = {}
    if model.splits is not None:
        nodes = model.frame[model.frame["var"] != "<leaf>"]
        counted = [
            is_counted
            for rivals, stand_ins in zip(nodes["ncompete"], nodes["nsurrogate"])
            for is_counted in [True, *[competes] * int(rivals), *[surrogates] * int(stand_ins)]
        ]
        for name, gain in model.splits["improve"][np.array(counted, dtype=bool)].items():
            gains.setdefault(name, []).append(gain)
    names = sorted_labels(list(gains))
    unused = [term for term in expand_terms(model.terms, ()).labels if term not in gains]
    return _overall([r_sum(gains[name]) for name in names] + [0] * len(unused), names + unused)


def _bagged_trees(model: Any) -> pd.DataFrame:
    each = pd.concat([_tree(member.btree)["Overall"] for member in model.mtrees])
    names = sorted_labels(list(each.index.unique()))
    return _overall([r_mean(each[each.index == name].to_numpy()) for name in names], names)


def _boosted_trees(model: Any, numTrees: int | None = None) -> pd.DataFrame:
    influence = public("relative_influence")(model, model.n_trees if numTrees is None else numTrees)
    return _overall(influence, influence.index)


def _network(model: Any) -> pd.DataFrame:
    """Each input's share of the absolute weights that lead to an output (Garson 1991)."""
    inputs, hidden, outputs = map(int, model.n)
    sizes, first_layer = np.abs(model.wts), hidden * (inputs + 1)
    into_hidden = sizes[:first_layer].reshape(hidden, inputs + 1)[:, 1:]
    into_outputs = sizes[first_layer:].reshape(outputs, -1)[:, 1 : hidden + 1]
    shares = np.empty((inputs, outputs))
    with np.errstate(invalid="ignore"):
        for output, onward in enumerate(into_outputs):
            paths = into_hidden * onward[:, None]
            totals = column_sums(paths / row_sums(paths)[:, None])
            shares[:, output] = totals / r_sum(totals) * 100
    names = model.coefnames or [f"X{number}" for number in range(1, inputs + 1)]
    table = _overall(_row_means(shares), names)
    if outputs > 1:
        labels = getattr(model.residuals, "columns", [f"Y{k + 1}" for k in range(outputs)])
        table = pd.concat([table, pd.DataFrame(shares, names, labels)], axis=1)
    return table


def _multinomial(model: Any) -> pd.DataFrame:
    sizes = model.coef().abs()
    if sizes.ndim == 2:
        sizes = pd.Series(column_sums(sizes.to_numpy()), sizes.columns)
    sizes = sizes.drop("(Intercept)", errors="ignore")
    return _overall(sizes, sizes.index)


def _statistics(model: Any) -> pd.Series:
    return model.summary().coefficients.iloc[:, 2].abs()


def _generalised(model: Any) -> pd.DataFrame:
    """As in caret, the first coefficient is taken for the intercept."""
    statistics = _statistics(model).iloc[1:]
    return _overall(statistics, statistics.index)


def _linear(model: Any) -> pd.DataFrame:
    statistics = _statistics(model).drop("(Intercept)", errors="ignore")
    return _overall(statistics, statistics.index)


BY_LEARNER: dict[str, Callable[..., pd.DataFrame]] = {
    "randomForest": _forest,
    "rpart": _tree,
    "bagging": _bagged_trees,
    "gbm": _boosted_trees,
    "nnet": _network,
    "multinom": _multinomial,
    "glm": _generalised,
    "glm_nb": _generalised,
    "lm": _linear,
}
