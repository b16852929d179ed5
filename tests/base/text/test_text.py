"""Printing against R's answers to the random problems that record.R poses."""

import gzip
import json
import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from rcompat.base import text

RECORDING = os.environ.get("TEXT_RECORDING", Path(__file__).with_name("recorded.json.gz"))
VECTOR_ARGUMENTS = {"values", "texts", "names", "rows", "columns", "titles", "heading"}


def double(item):
    if item == "NaN":
        return text.as_nan(np.nan)
    return np.nan if item == "NA" else float.fromhex(item)


def r_object(fields):
    if "factor" in fields:
        return pd.Categorical(fields["factor"], fields["levels"], ordered=fields["ordered"][0])
    if "vectors" in fields:
        return pd.DataFrame(dict(zip(fields["columns"], fields["vectors"])), index=fields["rows"])
    if "type" not in fields:
        return fields
    read = {"double": double, "integer": int, "logical": "TRUE".__eq__, "character": str}
    items = [None if item is None else read[fields["type"]](item) for item in fields["items"]]
    return np.reshape(items, fields["shape"], order="F") if fields["shape"] else items


PROBLEMS = json.loads(gzip.decompress(Path(RECORDING).read_bytes()), object_hook=r_object)
del PROBLEMS["version"]


def solve(name, arguments):
    if name == "cat":
        return text.cat(arguments["items"])
    keywords = {
        key: value[0] if isinstance(value, list) and key not in VECTOR_ARGUMENTS else value
        for key, value in arguments.items()
    }
    return getattr(text, name)(**keywords)


@pytest.mark.parametrize("name", PROBLEMS)
def test_gives_the_answer_of_r(name):
    for problem in PROBLEMS[name]:
        ours = solve(name, problem["arguments"])
        if isinstance(ours, np.ndarray):
            np.testing.assert_array_equal(ours, problem["answer"])
        else:
            assert ([ours] if isinstance(ours, str) else ours) == problem["answer"]
