"""The forms in which one and the same R value can reach rcompat.

A drawn call is put to R once, in its plainest form. rcompat must give that answer again when the
values arrive in another form, so the harness's own conversions cannot hide a misreading.
"""

import io

import numpy as np
import pandas as pd
import polars as pl


class ByClass(list):
    """A number for each class, in the order of the levels. It also arrives with labels."""

    def __init__(self, values, response):
        super().__init__(np.asarray(values).tolist())
        self.levels = list(response.cat.categories)


def _through_parquet(frame):
    return pd.read_parquet(io.BytesIO(frame.to_parquet()))


def _nullable(frame):
    nullable = {"float64": "Float64", "int64": "Int64", "bool": "boolean", "str": "string"}
    return frame.astype(
        {name: nullable.get(str(kind), kind) for name, kind in frame.dtypes.items()}
    )


def _polars(frame):
    """Polars has no unordered type that declares its levels, so factors keep to pandas."""
    plain = not any(dtype == "category" for dtype in frame.dtypes)
    return pl.from_pandas(frame) if plain else dict(frame.items())


TABLE_FORMS = {
    "a dict of Series": lambda frame: dict(frame.items()),
    "a dict of arrays": lambda frame: {name: column.array for name, column in frame.items()},
    "nullable columns": _nullable,
    "a Parquet file": _through_parquet,
    "a Polars table": _polars,
}
LABELLED_FORMS = {
    "a dict": dict,
    "a Series": lambda pairs: pd.Series(dict(pairs)),
    "a Series by category": lambda pairs: pd.Series(
        [value for _, value in pairs], pd.CategoricalIndex([level for level, _ in pairs])
    ),
}


def rearranged(args, kwargs):
    """The same call in another form, and that form's name. The call's tables choose it."""
    tables = [value for value in (*args, *kwargs.values()) if isinstance(value, pd.DataFrame)]
    digests = [int(pd.util.hash_pandas_object(table).sum()) % 2**32 for table in tables]
    rng = np.random.default_rng([kwargs.get("seed", 1), *digests])
    table_form, labelled_form = (rng.choice(list(forms)) for forms in (TABLE_FORMS, LABELLED_FORMS))

    def deliver(value):
        if isinstance(value, ByClass):
            pairs = list(zip(value.levels, value))
            return LABELLED_FORMS[labelled_form]([pairs[at] for at in rng.permutation(len(pairs))])
        if type(value) is dict:
            return {name: deliver(item) for name, item in value.items()}
        # Row names and matrix columns are part of R's value, and only a DataFrame holds them.
        if isinstance(value, pd.DataFrame) and value.index.dtype.kind == "i" and value.size:
            flat = value.columns.inferred_type == "string" and not value.attrs
            return TABLE_FORMS[table_form](value) if flat else value
        return value

    form = f"tables as {table_form}, values by class as {labelled_form}"
    return [deliver(value) for value in args], deliver(kwargs), form
