"""How a family says what to compare: probes of a result, and the mapping of its arguments."""

import importlib
import inspect
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any

from ._tolerances import IDENTICAL, Tolerance


@dataclass(frozen=True)
class Probe:
    """One question, put to both sides.

    ``r`` is R code that sees ``fit``, ``newdata``, the call's bulky arguments by their Python names
    (``data``, ``x``) and the packages' exports. ``python`` takes ``fit`` and ``newdata``. The
    value, whatever is printed, a failure and the stream's position are compared.

    Values compare in R's terms: a dict or an object with a list, a DataFrame with a matrix or data
    frame, None with NULL. Levels and column names count; so do the names in a Series' or
    DataFrame's index, if they are text. ``floor`` is the least magnitude that a difference is
    measured against, for fields that may be nothing but rounding error around zero.
    """

    name: str
    r: str
    python: Callable[[Any, Any], Any]
    tolerance: Tolerance = IDENTICAL
    floor: float = 0.0
    hides_call: bool = False


def fields(names: str, tolerance: Tolerance = IDENTICAL, floor: float = 0.0) -> list[Probe]:
    """Probes of fields, named as in R and separated by spaces: ``"err.rate forest$ntree"``."""

    def probe(name: str) -> Probe:
        read = attrgetter(name.replace(".", "_").replace("$", "."))
        path = "".join(f'[["{part}"]]' for part in name.split("$"))
        return Probe(name, f"fit{path}", lambda fit, _: read(fit), tolerance, floor)

    return [probe(name) for name in names.split()]


def printed(name: str, r: str, python: Callable[[Any, Any], Any]) -> Probe:
    """A probe of text, with the call blanked out on both sides.

    R runs ``r``, which must print. ``python`` prints too, or returns what is to be printed.
    """

    def show(fit: Any, newdata: Any) -> None:
        shown = python(fit, newdata)
        if shown is not None:
            print(shown)

    return Probe(name, f"{r}\nNULL", show, hides_call=True)


PRINT = printed("print", "print(fit)", lambda fit, _: fit)
SUMMARY = printed("summary", "print(summary(fit))", lambda fit, _: fit.summary())


def value_probe(tolerance: Tolerance = IDENTICAL) -> Callable[[Any, Any], list[Probe]]:
    """The probes of a function whose whole result is one vector, matrix or list."""
    return lambda *_: [Probe("value", "fit", lambda fit, _: fit, tolerance)]


@dataclass(frozen=True)
class Counterpart:
    """How one rcompat function meets its R original.

    ``probes`` takes Python's result and the call's arguments by name, and must not draw.
    ``converters`` replace `to_r` for single arguments. ``renamed`` gives R's name for an argument
    where it is not ours with dots, or None for one that R lacks. ``packages`` are needed beside the
    original's own. ``formals`` lists the R functions whose arguments make up the signature, the one
    that sets their order first; ``exceptions`` gives the reason for each argument, by its Python
    name, that is missing, added, moved or has another default.
    """

    probes: Callable[[Any, Mapping[str, Any]], Iterable[Probe]]
    converters: Mapping[str, Callable[[Any], Any]] = field(default_factory=dict)
    renamed: Mapping[str, str | None] = field(default_factory=dict)
    packages: tuple[str, ...] = ()
    formals: tuple[str, ...] = ()
    exceptions: Mapping[str, str] = field(default_factory=dict)


def counterpart_of(function: Any) -> Counterpart:
    if hasattr(function, "_r_original"):
        family = inspect.unwrap(function).__module__.split(".")[-2]
        module = importlib.import_module(f"parity._counterparts.{family}")
        if function.__name__ in module.COUNTERPARTS:
            return module.COUNTERPARTS[function.__name__]
    name = getattr(function, "__name__", repr(function))
    raise TypeError(f"{name} is not one of rcompat's learners; pass one such as rcompat.rpart")
