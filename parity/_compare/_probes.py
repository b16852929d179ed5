"""How a family says what to compare: probes of a result, and the mapping of its arguments."""

import functools
import weakref
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from operator import attrgetter
from typing import Any, TypeVar

from ._tolerances import IDENTICAL, Tolerance

#: Takes Python's result and the call's arguments by name. It must not draw.
Condition = Callable[[Any, Mapping[str, Any]], Any]
#: Each is a constant, or follows from Python's result.
ToleranceRule = Tolerance | Callable[[Any], Tolerance]
FloorRule = float | Callable[[Any], float]
_T = TypeVar("_T")


def once_per_fit(rule: Callable[[Any], _T]) -> Callable[[Any], _T]:
    """For a rule that many probes share, and that takes longer than a small fit."""
    known: dict[int, _T] = {}

    @functools.wraps(rule)
    def remembering(fit: Any) -> _T:
        if id(fit) not in known:
            known[id(fit)] = rule(fit)
            weakref.finalize(fit, known.pop, id(fit), None)
        return known[id(fit)]

    return remembering


@dataclass(frozen=True)
class Probe:
    """One question, put to both sides.

    ``r`` is R code that sees ``fit``, ``newdata``, the call's bulky arguments by their Python names
    (``formula``, ``data``, ``x``), all of them in the list ``.arguments``, and the packages'
    exports. It never depends on Python's result. ``python`` takes ``fit`` and ``newdata``. The
    value, whatever is printed, a failure and the stream's position are compared.

    Values compare in R's terms: a dict or an object with a list, a DataFrame with a matrix or data
    frame, None with NULL. Levels and column names count; so do the names in a Series' or
    DataFrame's index, if they are text. ``floor`` is the least magnitude that a difference is
    measured against, for fields that may be nothing but rounding error around zero.

    `when` sets ``conditions`` and ``guard``. ``counts`` maps pieces of ``r`` to the whole numbers
    that they come to for Python's result; a live R is sent those numbers in their place.
    With ``by_field``, R gives a named list, and each field that Python's object has gets a row;
    ``field_limits`` has the tolerance and floor of those that have their own.
    """

    name: str
    r: str
    python: Callable[[Any, Any], Any]
    tolerance: ToleranceRule = IDENTICAL
    floor: FloorRule = 0.0
    hides_call: bool = False
    conditions: tuple[Condition, ...] = ()
    guard: str = "TRUE"
    counts: Mapping[str, Callable[[Any], int]] = field(default_factory=dict)
    by_field: bool = False
    field_limits: Mapping[str, tuple[ToleranceRule, FloorRule]] = field(default_factory=dict)

    @property
    def predicts(self) -> bool:
        """Whether the probe asks about new rows."""
        return "newdata" in self.r


def when(condition: Condition, *probes: Probe, guard: str | None = None) -> list[Probe]:
    """Probes that count only if ``condition`` holds.

    Without Python at hand, R answers them regardless. Where that could crash it, take long or
    change ``fit``, give a ``guard``: R code that is TRUE wherever the condition holds.
    """
    return [
        replace(
            probe,
            conditions=(condition, *probe.conditions),
            guard=probe.guard if guard is None else f"({guard}) && {probe.guard}",
        )
        for probe in probes
    ]


def fields(names: str, tolerance: ToleranceRule = IDENTICAL, floor: FloorRule = 0.0) -> list[Probe]:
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


def value_probe(tolerance: ToleranceRule = IDENTICAL) -> list[Probe]:
    """The probes of a function whose whole result is one vector, matrix or list."""
    return [Probe("value", "fit", lambda fit, _: fit, tolerance)]


Later = Callable[[Probe, Any, str, Mapping[str, Any]], Probe]


def _training_rows(arguments: Mapping[str, Any]) -> Any:
    return arguments.get("data", arguments.get("x"))


@dataclass(frozen=True)
class Counterpart:
    """How one rcompat function meets its R original.

    ``probes`` is all that may be asked of a result, in order. ``converters`` replace `to_r` for
    single arguments. ``renamed`` gives R's name for an argument where it is not ours with dots, or
    None for one that R lacks. ``packages`` are needed beside the original's own. ``formals`` lists
    the R functions whose arguments make up the signature, the one that sets their order first;
    ``exceptions`` gives the reason for each argument, by its Python name, that is missing, added,
    moved or has another default. ``training_rows`` finds the default ``newdata`` in the arguments.
    ``rearranged`` gives the arguments as R takes them, where a call has several forms.
    ``later`` suits a probe to a recorded call of a function, such as ``residuals``, on this one's
    model; it also takes the model, that function's name and its arguments.
    """

    probes: Sequence[Probe]
    converters: Mapping[str, Callable[[Any], Any]] = field(default_factory=dict)
    renamed: Mapping[str, str | None] = field(default_factory=dict)
    packages: tuple[str, ...] = ()
    formals: tuple[str, ...] = ()
    exceptions: Mapping[str, str] = field(default_factory=dict)
    training_rows: Callable[[Mapping[str, Any]], Any] = _training_rows
    rearranged: Callable[[Mapping[str, Any]], Mapping[str, Any]] = dict
    later: Later | None = None

    def probes_for(self, fit: Any, arguments: Mapping[str, Any]) -> list[Probe]:
        """The probes that count for this result."""
        return [p for p in self.probes if all(holds(fit, arguments) for holds in p.conditions)]
