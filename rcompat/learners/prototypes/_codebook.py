"""The model of learning vector quantisation: labelled code vectors."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import pandas as pd

from ...base._call import Model, r_function
from ...base._columns import Factor
from ...base._errors import ArgumentError, DataError
from ...base._storage import result
from ...base._table import Matrix
from ...base._types import Floats
from ._inputs import class_labels, points, query_points
from ._knn import nearest_class
from ._text import codebook_text


@result
class Codebook(Model):
    """The list that R's ``lvqinit`` and ``lvq1`` return: code vectors ``x`` and classes ``cl``.

    Both may be edited or replaced before further use, as in R.
    """

    _vectors: Floats
    _classes: Factor
    _names: tuple[str, ...] | None = None
    _index: pd.Index | None = None

    @cached_property
    def x(self) -> Floats | pd.DataFrame:
        return Matrix(self._vectors, self._names, self._index).labelled(self._vectors)

    @cached_property
    def cl(self) -> pd.Series:
        return self._classes.series(self._index)

    def predict(self, newdata: Any) -> pd.Series:
        """The class of the nearest code vector: `lvqtest`.

        Parameters
        ----------
        newdata
            The rows to classify, with the same columns in the same order. A vector is one
            row.

        Returns
        -------
        pandas.Series
        """
        return lvqtest(self, newdata)

    def __str__(self) -> str:
        return codebook_text(*codebook_parts(self))

    def _parts(self) -> dict[str, Any]:
        """``x`` and ``cl``, with the user's edits if they have been handed out."""
        stored = {"x": Matrix(self._vectors, self._names, self._index), "cl": self._classes}
        return stored | vars(self)

    def _for_storage(self) -> Codebook:
        current = make_codebook(*codebook_parts(self))
        current.call = self.call
        return current


def make_codebook(vectors: Matrix, classes: Factor) -> Codebook:
    return Codebook(vectors.values, classes, vectors.names, vectors.index)


def codebook_parts(codebk: Any) -> tuple[Matrix, Factor]:
    """The checked vectors and classes of a `Codebook`, or of a dict with ``x`` and ``cl``."""
    parts = codebk._parts() if isinstance(codebk, Codebook) else codebk
    if not isinstance(parts, Mapping) or not {"x", "cl"} <= parts.keys():
        raise ArgumentError("'codebk' must be a Codebook, or a dict with the keys 'x' and 'cl'")
    vectors = points(parts["x"], "codebk.x")
    return vectors, class_labels(parts["cl"], "codebk.cl", vectors, "codebk.x")


@r_function("class::lvqtest")
def lvqtest(codebk: Codebook | Mapping[str, Any], test: Any) -> pd.Series:
    """R's ``class::lvqtest``: each row of ``test`` gets the class of the nearest code vector.

    Parameters
    ----------
    codebk
        A codebook, or a dict with ``x`` and ``cl``.
    test
        The rows to classify, with the same columns in the same order. A vector is one row.

    Returns
    -------
    pandas.Series
    """
    vectors, classes = codebook_parts(codebk)
    if len(classes) == 0:
        raise DataError("'codebk' has no code vectors")
    return nearest_class(vectors, query_points(test, vectors, "codebk.x"), classes)
