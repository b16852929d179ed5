"""What the source must not lean on."""

import ast
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
#: Their width depends on the platform.
PLATFORM_TYPES = {"longdouble", "clongdouble", "longfloat", "float96", "float128", "c_longdouble"}
PANDAS_INTERNALS = {"_mgr", "_from_mgr", "_simple_new", "_ndarray", "_iter_column_arrays"}


def names_in(source):
    for node in ast.walk(ast.parse(source)):
        for part in ("attr", "id", "name", "value"):
            if isinstance(name := getattr(node, part, None), str):
                yield name


@pytest.mark.parametrize("source", ["np.longdouble", "from a import float128", "f('longdouble')"])
def test_each_spelling_is_seen(source):
    assert PLATFORM_TYPES.intersection(names_in(source))


def test_no_type_of_the_platform_and_no_internals_of_pandas():
    paths = [path for package in ("rcompat", "parity") for path in (ROOT / package).rglob("*.py")]
    found = [
        f"{path.relative_to(ROOT)}: {name}"
        for path in paths
        for name in (PLATFORM_TYPES | PANDAS_INTERNALS).intersection(names_in(path.read_bytes()))
    ]
    assert len(paths) > 100 and found == []
