"""Reads the files that scripts/export_datasets.R wrote."""

import difflib
import gzip
import json
from importlib.resources import files
from typing import Any

import numpy as np
import pandas as pd

from ..base._errors import ArgumentError
from ..base._vectors import factor
from ._credits import CREDITS

_FOLDER = files(__package__) / "data"


def names() -> list[str]:
    """The names that `load` accepts.

    Returns
    -------
    list of str
        R's names of the bundled data sets.
    """
    return list(CREDITS)


def credit(name: str) -> str:
    """Who collected a data set, and where this copy comes from.

    Parameters
    ----------
    name
        One of `names`.

    Returns
    -------
    str
        The credit, as text.
    """
    return CREDITS[_checked(name)]


def load(name: str) -> pd.DataFrame:
    """R's ``data(name)``, as a new DataFrame.

    Parameters
    ----------
    name
        One of `names`.

    Returns
    -------
    DataFrame
        Factors are Categoricals. An integer column with NA holds doubles. The index is pandas'
        default unless R's frame has row names of its own.
    """
    if _checked(name) == "Heart":
        return _load_heart()
    stored = json.loads(gzip.decompress((_FOLDER / f"{name}.json.gz").read_bytes()))
    columns = {key: _values(column) for key, column in stored["columns"].items()}
    return pd.DataFrame(columns, index=stored["row_names"])


def _checked(name: Any) -> str:
    if isinstance(name, str) and name in CREDITS:
        return name
    if str(name).startswith("Pima"):
        raise ArgumentError(
            f"{name} is not bundled: the Pima data was withdrawn from mlbench in 2026 at the "
            "request of the NIDDK. If you hold a copy, read it with pandas or rcompat.readRDS"
        )
    nearest = difflib.get_close_matches(str(name), CREDITS, n=1, cutoff=0.0)[0]
    raise ArgumentError(
        f"there is no data set {name!r}; did you mean '{nearest}'? datasets.names() lists them all"
    )


def _values(column: dict[str, Any]) -> Any:
    values, r_class = column["values"], column["class"]
    if r_class in ("factor", "ordered"):
        codes = [-1 if code is None else code - 1 for code in values]
        return pd.Categorical.from_codes(codes, column["levels"], ordered=r_class == "ordered")
    if r_class == "character":
        return values
    return np.array(values, dtype=np.float64 if r_class == "numeric" or None in values else None)


def _load_heart() -> pd.DataFrame:
    with (_FOLDER / "Heart.csv").open("rb") as file:
        heart = pd.read_csv(file)
    text = heart.select_dtypes(exclude="number")
    return heart.assign(**{name: factor(column) for name, column in text.items()})
