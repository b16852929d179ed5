"""Asking for an R function that rcompat lacks says what to use."""

import pkgutil
import re

import pytest

import rcompat as rc
from rcompat._absent import INSTEAD


def test_an_import_says_what_to_use():
    with pytest.raises(ImportError, match=r"pandas\.crosstab"):
        from rcompat import table  # noqa: F401
    with pytest.raises(ImportError, match="spelt 'readRDS'"):
        from rcompat import read_rds  # noqa: F401
    with pytest.raises(ImportError, match="cannot import name 'nonsense'"):
        from rcompat import nonsense  # noqa: F401


def test_an_attribute_is_still_absent():
    with pytest.raises(AttributeError, match=r"pandas\.crosstab"):
        _ = rc.table
    assert not hasattr(rc, "table") and getattr(rc, "nrow", None) is None
    names = {}
    exec("from rcompat import *", names)
    assert set(names) - {"__builtins__"} == set(rc.__all__)


def test_the_advice_names_what_exists_and_hides_no_module():
    assert set(re.findall(r"rcompat\.(\w+)", " ".join(INSTEAD.values()))) <= set(rc.__all__)
    assert not {module.name for module in pkgutil.iter_modules(rc.__path__)} & set(INSTEAD)
