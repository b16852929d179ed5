"""Functions that mirror R's: no silent arguments, and a record of each call."""

from __future__ import annotations

import contextlib
import difflib
import functools
import inspect
import json
import numbers
import sys
from collections.abc import Callable, Mapping
from dataclasses import field
from typing import Any, TypeVar, cast

import numpy as np

from . import _observing
from ._errors import FormulaError, ReadError
from ._labels import label
from ._migrations import renamed
from ._storage import result

_Function = TypeVar("_Function", bound=Callable[..., Any])
_LONGEST_SHOWN_VECTOR = 10
#: Beside a formula, text given for these is R code.
_CODE_ARGUMENTS = ("formula", "subset", "weights", "offset")
#: How alike, from 0 to 1, a keyword and a suggestion must be.
_CLOSE = 0.75
_deparse: Callable[[str], str] = str


def deparse_calls_with(deparse: Callable[[str], str]) -> None:
    """The formula layer, which lies above this one, says how R code is written out."""
    global _deparse
    _deparse = deparse


def r_name(python_name: str) -> str:
    """R's usual spelling of an argument or field: ``na_action`` is ``na.action``."""
    return python_name.rstrip("_").replace("_", ".")


@result
class Call:
    """The call that made a model. ``str`` gives it in R's syntax.

    ``function`` is the name in rcompat. ``arguments`` holds those that were given; a stored model
    keeps the short ones and names the others, such as the data, in ``_left_out``.
    """

    function: str
    arguments: dict[str, Any]
    _as_printed: str | None = None
    _left_out: tuple[str, ...] = ()

    _migrations = (renamed("_text", "_as_printed", since=2),)

    def __repr__(self) -> str:
        if self._as_printed is not None:
            return self._as_printed
        shown = (f"{r_name(name)} = {self._shown(name)}" for name in self.arguments)
        return f"{r_name(self.function)}({', '.join(shown)})"

    def _shown(self, name: str) -> str:
        value = self.arguments[name]
        if name in _CODE_ARGUMENTS and isinstance(value, str) and "formula" in self.arguments:
            with contextlib.suppress(FormulaError):
                return _deparse(value)
        return str(value) if name == "formula" else r_text(value) or r_name(name)

    def _for_storage(self) -> Call:
        kept = {
            name: value
            for name, value in self.arguments.items()
            if r_text(value) is not None or hasattr(type(value), "_storage_tag")
            if not isinstance(value, Model)
        }
        left_out = tuple(name for name in self.arguments if name not in kept)
        return Call(self.function, kept, repr(self), self._left_out + left_out)


def call_text(call: Call | None) -> str:
    """A call as R prints it; a model without one shows ``NULL``."""
    return "NULL" if call is None else str(call)


def r_text(value: Any) -> str | None:
    """A short value as R code; None for data and other bulky values."""
    if value is None:
        return "NULL"
    if isinstance(value, str):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, numbers.Real | np.bool_):
        return label(value)
    if hasattr(value, "_r_text"):  # a family or a control object writes itself
        return value._r_text()
    if inspect.isfunction(value) and str(value.__module__).startswith("rcompat"):
        return r_name(value.__name__)
    if isinstance(value, Mapping | list | tuple) and len(value) <= _LONGEST_SHOWN_VECTOR:
        named = isinstance(value, Mapping)
        items = [r_text(item) for item in (cast(Any, value).values() if named else value)]
        if None not in items:
            if named:
                return f"list({', '.join(f'{key} = {item}' for key, item in zip(value, items))})"
            return f"c({', '.join(map(str, items))})"
    return None


class Printed:
    """A result whose ``str``, and so its display in a terminal or notebook, is R's text."""

    def __init_subclass__(cls) -> None:
        for name, member in list(vars(cls).items()):
            if inspect.isfunction(member) and not name.startswith("_"):
                setattr(cls, name, strict_keywords(member))

    def __repr__(self) -> str:
        try:
            return str(self) if type(self).__str__ is not object.__str__ else object.__repr__(self)
        except ReadError as error:  # a model that was slimmed in R
            return f"<{type(self).__name__} that cannot be printed: {error}>"


@result
class Model(Printed):
    """Base of fitted models. `r_function` fills in ``call``."""

    call: Call | None = field(default=None, kw_only=True)


def strict_keywords(function: _Function) -> _Function:
    """Make an unknown keyword a TypeError that suggests a close name."""
    return _wrap(function, record_call=False)


def r_function(original: str) -> Callable[[_Function], _Function]:
    """Mark a public function as the mirror of R's ``package::name``.

    Keywords are strict, and a `Model` that it returns gets its ``call``. A function that takes
    ``**keywords`` to pass on leaves their checking to the function that receives them.
    """

    def decorate(function: _Function) -> _Function:
        wrapper = _wrap(function, record_call=True)
        wrapper._r_original = original  # type: ignore[attr-defined]
        wrapper.__module__ = "rcompat"  # pickles of a function must name its public home
        return wrapper

    return decorate


def named_arguments(
    function: Callable[..., Any], args: tuple[Any, ...], kwargs: Mapping[str, Any]
) -> dict[str, Any]:
    """A call's arguments by name. A leading formula and its data are ``formula`` and ``data``."""
    code = inspect.unwrap(function).__code__
    names = list(code.co_varnames[: code.co_argcount])
    keyword_only = code.co_varnames[code.co_argcount : code.co_argcount + code.co_kwonlyargcount]
    if "formula" in keyword_only and args:
        if isinstance(args[0], str):
            names[:2] = ["formula", "data"]
        elif "formula" in kwargs:
            names[0] = "data"
    return dict(zip(names, args)) | dict(kwargs)


def check_keywords(function_name: str, given: Mapping[str, Any], known: frozenset[str]) -> None:
    for name in given:
        if name not in known:
            nearest = _nearest_keyword(name, known)
            hint = f"; did you mean '{nearest}'?" if nearest else ""
            raise TypeError(f"{function_name}() has no argument '{name}'{hint}")


def _nearest_keyword(name: str, known: frozenset[str]) -> str | None:
    """What ``name`` misspells, or abbreviates as R would allow; None if nothing is that close."""

    def plain(text: str) -> str:
        return text.lower().replace("_", "").replace(".", "")

    by_spelling = {plain(keyword): keyword for keyword in sorted(known)}
    spelling = plain(name)
    longer = [text for text in by_spelling if len(spelling) > 2 and text.startswith(spelling)]
    swapped = [text for text in by_spelling if sorted(text) == sorted(spelling)]
    close = difflib.get_close_matches(spelling, by_spelling, n=1, cutoff=_CLOSE)
    return next((by_spelling[text] for text in (*close, *longer, *swapped)), None)


def _wrap(function: _Function, record_call: bool) -> _Function:
    code = inspect.unwrap(function).__code__
    known = frozenset(code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]) - {"self"}
    passes_keywords_on = bool(code.co_flags & inspect.CO_VARKEYWORDS)

    @functools.wraps(function)
    def checked(*args: Any, **kwargs: Any) -> Any:
        if not passes_keywords_on:
            check_keywords(function.__name__, kwargs, known)
        value = function(*args, **kwargs)
        if record_call and isinstance(value, Model) and value.call is None:
            value.call = Call(function.__name__, named_arguments(function, args, kwargs))
        return value

    @functools.wraps(function)
    def wrapper(*args: Any, **kwargs: Any) -> Any:
        if (watch := _observing.watch) is None:
            return checked(*args, **kwargs)
        return watch.run(function.__name__, checked, args, kwargs, sys._getframe(1))

    return cast(_Function, wrapper)
