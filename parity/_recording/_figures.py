"""A result's key numbers from both sides, for the report."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from rcompat.robject import NUMERIC_KINDS, RObject

from .._compare._answers import Answer
from .._compare._probes import Probe
from ._outcome import Figure

#: The probes that give what a paper would quote.
_KEY_PROBES = frozenset(
    "coefficients coef deviance aic AIC value err.rate test$err.rate mse err error cross svd prior "
    "best.performance tot.nSV tot.accuracy tot.MSE auc theta sdev t0 estimate statistic "
    "p.value conf.int ci overall byClass results bestTune delta".split()
)
#: These have a row for each tree; the last is the forest's.
_RUNNING = ("err.rate", "test$err.rate", "mse")
_MOST_FIGURES = 40


def figures_of(
    probes: Sequence[Probe], ours: Sequence[Answer], theirs: Sequence[Answer]
) -> tuple[Figure, ...]:
    found: list[Figure] = []
    for probe, python, r in zip(probes, ours, theirs):
        if python.error is not None or r.error is not None:
            continue
        if probe.name in _KEY_PROBES:
            found += _pairs(probe.name, python.value, r.value)
        elif probe.name == "tree" and isinstance(python.value, dict):
            found += _pairs("cptable", python.value["cptable"], r.value.get("cptable"))
        elif probe.by_field:
            for name, value in r.value.items():
                if name in _KEY_PROBES:
                    found += _pairs(name, getattr(python.value, name, None), value)
    return tuple(found)


def _pairs(name: str, python: Any, r: RObject) -> Iterator[Figure]:
    if r.kind == "list" and isinstance(python, pd.DataFrame) and python.size <= _MOST_FIGURES:
        for column, values in r.items():
            yield from _pairs(f"{name}${column}", python.get(column), values)
    if (
        r.kind not in NUMERIC_KINDS
        or r.attributes.keys() & {"shape", "extent", "levels"}
        or not r.length
    ):
        return
    try:
        ours = np.asarray(python, dtype=float).reshape(r.shape)
    except (TypeError, ValueError):
        return
    theirs = r.doubles().reshape(r.shape, order="F")
    labels = [r.names] if ours.ndim == 1 else [r.dimnames(axis) for axis in range(ours.ndim)]
    if name in _RUNNING:
        ours, theirs, labels = ours[-1], theirs[-1], labels[1:]
    if np.size(ours) > _MOST_FIGURES:
        return
    for cell in np.ndindex(np.shape(ours)):
        place = [names[at] if names else str(at + 1) for names, at in zip(labels, cell)]
        is_alone = np.size(ours) == 1 and not any(labels)
        title = name if is_alone else f"{name}: {', '.join(place)}"
        yield Figure(title, float(theirs[cell]), float(ours[cell]))
