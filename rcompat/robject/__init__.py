"""R's objects as inert data, and their serialisation. It knows no learner, and runs no code.

An `RObject` comes from `read_file`, `unserialize` or a constructor, and goes to `serialize`::

    table = data_frame({"x": doubles([1.5, 2]), "f": factor([0, 1], ["a", "b"])})
    unserialize(serialize(table)).get("f").labels("levels")

`Fields` gives out the parts of an object that is not trusted, each in a stated type and shape.
"""

from ._build import (
    call,
    data_frame,
    doubles,
    environment,
    factor,
    integers,
    list_of,
    logicals,
    pairlist,
    strings,
    symbol,
    with_attributes,
    with_names,
)
from ._fields import NO_FIELDS, Fields, factor_of, levels_of
from ._files import MAX_BYTES, PACKERS, SavedFile, read_file, serialize, unserialize, write_file
from ._objects import (
    ATOMIC_KINDS,
    MAX_NESTING,
    NA_INTEGER,
    NA_REAL,
    NULL,
    NUMERIC_KINDS,
    Closure,
    Environment,
    LimitError,
    RObject,
    captured,
    check_nesting,
    is_na_real,
    labels_of,
    require,
)

__all__ = [
    "ATOMIC_KINDS",
    "MAX_BYTES",
    "MAX_NESTING",
    "NA_INTEGER",
    "NA_REAL",
    "NO_FIELDS",
    "NULL",
    "NUMERIC_KINDS",
    "PACKERS",
    "Closure",
    "Environment",
    "Fields",
    "LimitError",
    "RObject",
    "SavedFile",
    "call",
    "captured",
    "check_nesting",
    "data_frame",
    "doubles",
    "environment",
    "factor",
    "factor_of",
    "integers",
    "is_na_real",
    "labels_of",
    "levels_of",
    "list_of",
    "logicals",
    "pairlist",
    "read_file",
    "require",
    "serialize",
    "strings",
    "symbol",
    "unserialize",
    "with_attributes",
    "with_names",
    "write_file",
]
