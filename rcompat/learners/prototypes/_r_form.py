"""Saved LVQ codebooks, which R keeps as plain lists of ``x`` and ``cl``."""

import pandas as pd

from ...robject import Fields, RObject
from ._codebook import Codebook


def read_codebook(saved: RObject) -> Codebook:
    model = Fields.of(saved, "the codebook")
    vectors, rows = model.numbers("x", None, None), model["x"].dimnames(0)
    index = None if rows is None else pd.Index(rows)
    return Codebook(vectors, model.factor("cl", len(vectors)), model["x"].dimnames(1), index)
