"""Recorded values and text as Python source. Whatever the user wrote stays inert in it."""

import dataclasses
import inspect
import keyword
import math
import re
import warnings
from collections.abc import Collection
from typing import Any

import numpy as np

import rcompat
from rcompat import declarations

_MOST_ITEMS = 12


def literal(value: Any, imports: set[str]) -> str | None:
    """None for data and other bulky values. ``imports`` gains the names of rcompat that it uses."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, str):
        text = repr(str(value))
        return text if '"' in value or "'" in value else f'"{text[1:-1]}"'
    if value is None or isinstance(value, int):
        return repr(value)
    if isinstance(value, float):
        return repr(value).removesuffix(".0") if math.isfinite(value) else f'float("{value}")'
    if inspect.isfunction(value) and (declared := declarations.function_of(value)):
        imports.add(declared.name)
        return declared.name
    if isinstance(value, rcompat.GlmFamily):
        return _family(value, imports)
    if isinstance(value, np.ndarray) and value.ndim == 1 and len(value) <= _MOST_ITEMS:
        value = value.tolist()
    if isinstance(value, dict) and len(value) <= 2 * _MOST_ITEMS:
        pairs = [(literal(key, imports), literal(item, imports)) for key, item in value.items()]
        if all(key and item for key, item in pairs):
            return f"{{{', '.join(f'{key}: {item}' for key, item in pairs)}}}"
    if isinstance(value, list | tuple) and len(value) <= _MOST_ITEMS:
        items = [literal(item, imports) for item in value]
        return f"[{', '.join(map(str, items))}]" if all(items) else None
    return _control(value, imports) if dataclasses.is_dataclass(value) else None


def _family(family: rcompat.GlmFamily, imports: set[str]) -> str | None:
    declared = declarations.function_of(family.family)
    if declared is None or family.varfun is not None or not family.link.isalpha():
        return None
    imports.add(declared.name)
    is_usual = declared.function().link == family.link
    return f"{declared.name}({'' if is_usual else f'link={literal(family.link, imports)}'})"


def _control(value: Any, imports: set[str]) -> str | None:
    """As a call of the helper that makes its class, if one gives it back from its own fields."""
    for maker in _helpers_returning(type(value).__name__):
        parameters = inspect.signature(maker).parameters
        given = {
            name: getattr(value, name)
            for name, parameter in parameters.items()
            if hasattr(value, name) and repr(getattr(value, name)) != repr(parameter.default)
        }
        texts = {name: literal(item, imports) for name, item in given.items()}
        if all(texts.values()) and _gives(maker, given, value):
            for name in list(given):
                fewer = {key: item for key, item in given.items() if key != name}
                given = fewer if _gives(maker, fewer, value) else given
            imports.add(maker.__name__)
            return f"{maker.__name__}({', '.join(f'{name}={texts[name]}' for name in given)})"
    return None


def _helpers_returning(class_name: str) -> list[Any]:
    names = (name for name in dir(rcompat) if "control" in name.lower())
    found = (declared.function for name in names if (declared := declarations.function_of(name)))
    returned = ((it, it.__annotations__.get("return")) for it in found)
    return [it for it, kind in returned if getattr(kind, "__name__", kind) == class_name]


def _gives(maker: Any, arguments: dict[str, Any], value: Any) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            made = maker(**arguments)
    except (rcompat.RCompatError, TypeError):
        return False
    # R has 10 where Python may have 10.0.
    return len({re.sub(r"\.0\b", "", repr(vars(it))) for it in (made, value)}) == 1


def comment(text: str) -> str:
    """One line, with nothing in it that an editor or Python takes for the line's end."""
    return "# " + "".join(letter if letter.isprintable() else " " for letter in text).rstrip()


def is_name(text: str) -> bool:
    return text.isascii() and text.isidentifier() and not keyword.iskeyword(text)


def fresh_name(wanted: str, taken: Collection[str]) -> str:
    base = re.sub(r"[^A-Za-z0-9]+", "_", wanted).strip("_")
    base = base if is_name(base) else f"value_{base}".rstrip("_")
    name, count = base, 1
    while name in taken:
        count += 1
        name = f"{base}_{count}"
    return name
