"""Saved LVQ codebooks, which R keeps as plain lists of ``x`` and ``cl``."""

import pandas as pd

from ...conversion._to_r import index_labels, is_default, labelled, named_list, r_factor
from ...robject import Fields, RObject
from ._codebook import Codebook, codebook_parts


def read_codebook(saved: RObject) -> Codebook:
    model = Fields.of(saved, "the codebook")
    vectors, rows = model.numbers("x", None, None), model["x"].dimnames(0)
    index = None if rows is None else pd.Index(rows)
    return Codebook(vectors, model.factor("cl", len(vectors)), model["x"].dimnames(1), index)


def write_codebook(fit: Codebook) -> RObject:
    vectors, classes = codebook_parts(fit)
    index = vectors.index
    rows = None if index is None or is_default(index) else index_labels(index)
    return named_list({"x": labelled(vectors.values, rows, vectors.names), "cl": r_factor(classes)})
