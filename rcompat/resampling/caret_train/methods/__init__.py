"""caret's methods: for each, its grids and how a grid point becomes a learner's arguments."""

from typing import Any

from ....base._errors import ArgumentError
from . import _classical, _machines, _networks, _trees
from ._method import Grid, Method, Point, Request

METHODS: dict[str, Method] = {
    method.name: method
    for module in (_trees, _networks, _machines, _classical)
    for method in module.METHODS
}

__all__ = ["METHODS", "Grid", "Method", "Point", "Request", "method_named"]


def method_named(name: Any) -> Method:
    if not isinstance(name, str) or name not in METHODS:
        given = repr(name) if isinstance(name, str) else "a method of your own"
        raise ArgumentError(f"train has the methods {', '.join(METHODS)}; but not {given}")
    return METHODS[name]
