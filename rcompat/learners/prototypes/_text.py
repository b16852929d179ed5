"""R's text for codebooks, grids and maps, which it prints as plain lists."""

from __future__ import annotations

from typing import TYPE_CHECKING

import pandas as pd

from ...base._columns import Factor
from ...base._table import Matrix, numeric_matrix
from ...base.text import print_factor, print_matrix, print_vector

if TYPE_CHECKING:
    from ._map import SOMGrid, SOMModel


def codebook_text(vectors: Matrix, classes: Factor) -> str:
    levels = classes.levels
    labels = pd.Categorical.from_codes(classes.codes, levels.labels, levels.ordered)
    return _list_text({"x": _matrix_text(vectors), "cl": print_factor(labels)})


def grid_text(grid: SOMGrid) -> str:
    fields = {name: print_vector([getattr(grid, name)]) for name in ("xdim", "ydim", "topo")}
    return _list_text({"pts": _matrix_text(numeric_matrix(grid.pts))} | fields, "somgrid")


def map_text(model: SOMModel) -> str:
    codes = _matrix_text(numeric_matrix(model.codes))
    return _list_text({"grid": grid_text(model.grid), "codes": codes}, "SOM")


def _matrix_text(matrix: Matrix) -> str:
    # Row numbers are R's automatic row names, which `as.matrix` drops.
    numbered = matrix.index is None or pd.api.types.is_integer_dtype(matrix.index)
    return print_matrix(matrix.values, None if numbered else matrix.index, matrix.names)


def _list_text(fields: dict[str, str], r_class: str | None = None) -> str:
    body = "".join(f"${name}\n{text}\n" for name, text in fields.items())
    return body + (f'attr(,"class")\n{print_vector([r_class])}' if r_class else "")
