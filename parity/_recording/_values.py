"""The values of a recording as rcompat takes them; see values.R and `keep` in store.R."""

import contextlib
import functools
import inspect
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

import rcompat
from rcompat import RCompatError, declarations
from rcompat.conversion import from_r
from rcompat.robject import NULL, Fields, RObject, check_nesting, strings

from .._compare._values import python_name
from ._model import Earlier, Opaque
from ._tables import Pool, pooled_in_format_1, with_changed_columns

#: The share of a list's names that a function such as ``tune.control`` must have as arguments.
_MADE_BY = 0.7


@dataclass(frozen=True)
class Unevaluated:
    """An argument that R's function never evaluated in the ordinary way."""

    code: str


class Values:
    """The stored values by number. Each is converted once."""

    def __init__(self) -> None:
        self._stored: dict[int, RObject] = {}
        self._converted: dict[int, Any] = {}
        self._pools: dict[int, Pool] = {}
        self._named_pools: dict[str, list[RObject]] = {}

    def add(self, kind: str, record: Fields) -> None:
        first = record.integer("number")
        match kind:
            case "pooled":
                if (number := record.integer("pool")) not in self._pools:
                    self._pools[number] = Pool(self.stored(record, "pool"))
                self._stored |= enumerate(self._pools[number].tables(record), first)
            case "columns":
                self._stored[first] = with_changed_columns(record, self.stored(record, "like"))
            case "rows":
                form = Fields.of(self.stored(record, "form"), "a table's form")
                self._stored[first] = pooled_in_format_1(record, form, self._named_pools)
            case _:
                self._stored[first] = record.get("value")

    def undecoded(self, encoded: RObject) -> RObject:
        """A vector as R had it."""
        parts = Fields.of(encoded, "an argument")
        return self.stored(parts, "kept") if "kept" in parts else parts.get("value")

    def stored(self, holder: Fields, name: str) -> RObject:
        holder.check(holder.integer(name) in self._stored, name)
        return self._stored[holder.integer(name)]

    def decoded(self, encoded: RObject, depth: int = 0) -> Any:
        check_nesting(depth)
        parts = Fields.of(encoded, "an argument")
        match (*(encoded.names or ()), "")[0]:
            case "value":
                return _short(parts.get("value"))
            case "kept":
                if (number := parts.integer("kept")) not in self._converted:
                    self._converted[number] = _converted(self.stored(parts, "kept"))
                return self._converted[number]
            case "code":
                code = RObject(
                    parts["code"].kind, parts["code"].value, {"class": strings("formula")}
                )
                code.tags = parts["code"].tags
                return code.value if code.kind == "symbol" else _converted(code)
            case "step":
                return Earlier(
                    parts.integer("step"), text_in(parts, "part"), parts.labels("class")[0]
                )
            case "unevaluated":
                return Unevaluated(text_in(parts, "unevaluated") or "")
            case "items":
                items = [
                    (k, unnamed(self.decoded(x, depth + 1))) for k, x in parts.get("items").items()
                ]
                is_named = bool(items) and all(name for name, _ in items)
                value = _settings(dict(items)) if is_named else [item for _, item in items]
                if type(value) is dict and (kind := text_in(parts, "class")):
                    return Opaque(f"an object of class '{kind}' that no step made")
                return value
            case "named":
                return _named(text_in(parts, "named") or "")
            case "family":
                given: dict[str, Any] = {"link": text_in(parts, "link")}
                if (name := text_in(parts, "family")) == "quasi":
                    given["variance"] = text_in(parts, "variance")
                description = f"the family {name} with the link {given['link']}"
                if "theta" in parts and (name or "").startswith("Negative Binomial"):
                    name, given["theta"] = "negative.binomial", parts.number("theta")
                return _made(name, given, description)
            case "kernel":
                name = (text_in(parts, "kernel") or "").replace("kernel", "dot")
                given = {key: unnamed(_short(x)) for key, x in parts.get("kpar").items()}
                return _made(name, given, f"the kernel {name}")
        return Opaque(text_in(parts, "opaque") or "a value", text_in(parts, "text") or "")


def text_in(holder: Fields, name: str) -> str | None:
    return holder.labels(name)[0] if holder.get(name).length else None


def within(value: Any) -> Iterator[Any]:
    """An argument and, if it is a list, all that it holds."""
    yield value
    if type(value) in (dict, list, tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from within(item)


def _converted(saved: RObject) -> Any:
    try:
        return from_r(saved)
    except (RCompatError, NotImplementedError):
        return Opaque(f"an object of class '{(*saved.classes, saved.kind)[0]}' that no step made")


def _short(saved: RObject) -> Any:
    """As a Python user would write it: 500 and not 500.0, and a list for a few values."""
    if saved is NULL:
        return None
    value = _converted(saved)
    if isinstance(value, np.ndarray) and value.ndim == 1 and len(value):
        return value.tolist()
    return _as_written(value)


def unnamed(value: Any) -> Any:
    """One value without the name that R's indexing leaves on it, as in ``cost = best["cost"]``."""
    is_single = isinstance(value, pd.Series) and len(value) == 1 and value.dtype.kind in "bif"
    return _as_written(value.item()) if is_single else value


def _as_written(value: Any) -> Any:
    is_whole = isinstance(value, float) and value.is_integer() and 0 < abs(value + 0.5) < 2**31
    return int(value) if is_whole else value


def _named(name: str) -> Any:
    """A function that is an argument. A recording cannot have one read or write files."""
    declared = declarations.function_of(name)
    if declared is None or declared.family.home.startswith("rcompat.io"):
        return Opaque(f"the function {name}")
    return declared.function


def _made(name: str | None, given: Mapping[str, Any], description: str) -> Any:
    """By a declared helper; a recording names no other function that is called as it is read."""
    declared = declarations.function_of(name or "")
    if declared is not None and not declared.is_step and declared.family.learners:
        with contextlib.suppress(RCompatError, TypeError, NotImplementedError):
            return declared.function(**given)
    return Opaque(description)


def _settings(items: dict[str, Any]) -> Any:
    """The object that a list stands for if a function such as ``rpart.control`` made it."""
    given = {python_name(name): value for name, value in items.items()}
    shared = {maker: given.keys() & names for maker, names in _makers_of_settings().items()}
    maker = max(shared, key=lambda maker: len(shared[maker]))
    is_plain = not any(isinstance(x, Opaque | Earlier) for x in within(items))
    if is_plain and len(shared[maker]) >= max(3, _MADE_BY * len(given)):
        try:
            return maker(**{name: given[name] for name in shared[maker] if given[name] is not None})
        except (RCompatError, TypeError, NotImplementedError) as refusal:
            return Opaque(f"a setting that {maker.__name__} refuses ({refusal})")
    return items


@functools.cache
def _makers_of_settings() -> dict[Callable[..., Any], set[str]]:
    names = (x for x in dir(rcompat) if "control" in x.lower() or x.endswith("grid"))
    makers = filter(None, map(declarations.function_of, names))
    return {it.function: set(inspect.signature(it.function).parameters) for it in makers}
