"""Saved codebooks, maps and models of neighbours. R keeps a codebook as a plain list."""

from typing import Any

import numpy as np
import pandas as pd

from ...base._columns import Factor
from ...base._table import Matrix, numeric_matrix
from ...conversion._r_terms import (
    contrasts_object,
    has_default_contrasts,
    matrix_row_labels,
    na_action_object,
    row_labels,
    terms_object,
    xlevels_object,
)
from ...conversion._to_r import index_labels, is_default, labelled, named_list, r_factor
from ...conversion._unsaved_levels import design_by_columns
from ...conversion._values import fitted_rows
from ...robject import Fields, RObject, doubles, with_names
from ._codebook import Codebook, codebook_parts
from ._inputs import LARGEST_COORDINATE
from ._knn3 import Knn3, Knnreg
from ._map import SOMGrid, SOMModel


def read_codebook(saved: RObject) -> Codebook:
    model = Fields.of(saved, "the codebook")
    vectors, rows = model.numbers("x", None, None), model["x"].dimnames(0)
    index = None if rows is None else pd.Index(rows)
    return Codebook(vectors, model.factor("cl", len(vectors)), model["x"].dimnames(1), index)


def write_codebook(fit: Codebook) -> RObject:
    vectors, classes = codebook_parts(fit)
    return named_list({"x": _matrix_object(vectors), "cl": r_factor(classes)})


def read_map(saved: RObject) -> SOMModel:
    model = Fields.of(saved, "the SOM")
    grid, codes = read_grid(model["grid"]), _matrix(model, "codes")
    model.check(len(codes.values) == len(grid.pts), "codes")
    return SOMModel(grid, codes.labelled(codes.values))


def write_map(fit: SOMModel) -> RObject:
    codes = _matrix_object(numeric_matrix(fit.codes, "codes"))
    return named_list({"grid": write_grid(fit.grid), "codes": codes}, "SOM")


def read_grid(saved: RObject) -> SOMGrid:
    grid = Fields.of(saved, "the somgrid")
    xdim, ydim = grid.integer("xdim", low=1), grid.integer("ydim", low=1)
    places = pd.DataFrame(grid.numbers("pts", xdim * ydim, 2), columns=["x", "y"])
    return SOMGrid(places, xdim, ydim, grid.choice("topo", ("rectangular", "hexagonal")))


def write_grid(grid: SOMGrid) -> RObject:
    sizes = {"xdim": float(grid.xdim), "ydim": float(grid.ydim)}
    places = labelled(grid.pts, None, ["x", "y"])
    return named_list({"pts": places, **sizes, "topo": grid.topo}, "somgrid")


def read_knn3(saved: RObject) -> Knn3:
    model = Fields.of(saved, "the knn3")
    fields, learn, dots = _neighbours(model), model.part("learn"), model.part("theDots")
    classes = learn.factor("y", len(fields["_points"]))
    learn.check((classes.codes >= 0).all(), "y")
    readers: dict[str, Any] = {"l": dots.integer, "use.all": dots.flag, "prob": dots.flag}
    given = {name.replace(".", "_"): read(name) for name, read in readers.items() if name in dots}
    return Knn3(theDots=given, _response=classes, **fields)


def read_knnreg(saved: RObject) -> Knnreg:
    model = Fields.of(saved, "the knnreg")
    fields = _neighbours(model)
    response = model.part("learn").numbers("y", len(fields["_points"]))
    return Knnreg(theDots={}, _response=response, **fields)


def _neighbours(model: Fields) -> dict[str, Any]:
    learn = model.part("learn")
    x = _matrix(learn, "X")
    count, width = x.values.shape
    learn.check(x.values.size and (abs(x.values) < LARGEST_COORDINATE).all(), "X")
    design = None
    if "terms" in model:
        design = design_by_columns(model, x.names or (), width, names_are_exact=True)
    return {
        "k": model.integer("k", low=1),
        "_points": x.values,
        "_names": x.names if design is None else design.names,
        "_rows": fitted_rows(model, None if x.index is None else list(x.index), count),
        "_design": design,
    }


def write_neighbours(fit: Knn3 | Knnreg) -> RObject:
    design, y = fit._design, fit._response
    rows = matrix_row_labels(fit._rows) if design is None else row_labels(fit._rows)
    response = r_factor(y) if isinstance(y, Factor) else doubles(y)
    learn = {
        "y": response if design is None else with_names(response, rows),
        "X": labelled(fit._points, rows, fit._names),
    }
    fields: dict[str, Any] = {"learn": learn, "k": float(fit.k)}
    if design is not None:
        # R loses the contrasts when it drops the intercept's column, but heeds them if it has them.
        keeps = not design.terms.intercept or not has_default_contrasts(design)
        fields["terms"] = terms_object(design.frame)
        fields["contrasts"] = contrasts_object(design) if keeps else None
        fields["xlevels"] = xlevels_object(design.frame)
    fields["theDots"] = {name.replace("_", "."): x for name, x in fit.theDots.items()} or []
    fields["na.action"] = na_action_object(fit._rows)
    return named_list(fields, "knn3" if isinstance(fit, Knn3) else "knnreg")


def _matrix(model: Fields, name: str) -> Matrix:
    """A matrix, or a data frame of numbers."""
    saved = model[name]
    if saved.kind != "list":
        rows = saved.dimnames(0)
        index = None if rows is None else pd.Index(rows)
        return Matrix(model.numbers(name, None, None), saved.dimnames(1), index)
    model.check(saved.length and not any("factor" in x.classes for x in saved.value), name)
    count = saved.value[0].length
    columns = [Fields({name: x}, model.owner).numbers(name, count) for x in saved.value]
    return Matrix(np.column_stack(columns), saved.names)


def _matrix_object(matrix: Matrix) -> RObject:
    index = matrix.index
    rows = None if index is None or is_default(index) else index_labels(index)
    return labelled(matrix.values, rows, matrix.names)
