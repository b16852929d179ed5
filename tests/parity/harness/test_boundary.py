"""The harness uses only what the library offers on purpose."""

import ast
import re
from pathlib import Path

import pytest

import parity
import rcompat

SOURCES = {
    path: ast.parse(path.read_bytes()) for path in Path(parity.__file__).parent.rglob("*.py")
}
LIBRARY = "".join(path.read_text("utf-8") for path in Path(rcompat.__file__).parent.rglob("*.py"))
PRIVATE_NAMES = set(re.findall(r"\b_[A-Za-z]\w*", LIBRARY)) - {"_asdict", "_replace", "_fields"}


def is_private(name):
    return name in PRIVATE_NAMES


def private_uses(tree):
    """Private imports from rcompat, and its private attributes on anything but `self`."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            module = getattr(node, "module", None)
            for alias in node.names:
                parts = f"{module}.{alias.name}" if module else alias.name
                if parts.startswith("rcompat.") and any(map(is_private, parts.split("."))):
                    yield parts
        elif isinstance(node, ast.Attribute) and is_private(node.attr):
            if ast.unparse(node.value) not in ("self", "cls"):
                yield ast.unparse(node)
        elif isinstance(node, ast.Call):
            if ast.unparse(node.func) in ("getattr", "hasattr", "setattr", "attrgetter"):
                texts = (it.value for it in node.args if isinstance(it, ast.Constant))
                yield from (text for text in texts if isinstance(text, str) and is_private(text))


@pytest.mark.parametrize(
    "source",
    [
        "from rcompat.base._table import as_table",
        "from rcompat.base import _table",
        "import rcompat.base._table",
        "fit._rows.pads",
        "self.fit._rows",
        "getattr(function, '_r_original', None)",
    ],
)
def test_a_private_use_is_noticed(source):
    assert list(private_uses(ast.parse(source)))


def test_parity_touches_no_private_name_of_rcompat():
    assert len(SOURCES) > 20
    assert [
        f"{path.name}: {use}" for path, tree in SOURCES.items() for use in private_uses(tree)
    ] == []
