"""The counterpart of a function or a class of results: its family's own, or the default one."""

import functools
import importlib.util
from collections.abc import Mapping
from types import ModuleType
from typing import Any

import pandas as pd

from rcompat import declarations

from ._probes import PRINT, SUMMARY, Counterpart, Probe, value_probe, when
from ._tolerances import NUMERICAL

# The fields or slots that hold nothing but data.
_R_FIELDS = """is_data <- function(x) {
  is.null(x) || is.atomic(x) || (is.list(x) && all(vapply(unclass(x), is_data, NA)))
}
Filter(is_data, if (isS4(fit)) attributes(fit) else unclass(fit))"""


def _has_fields(fit: Any, _: Any = None) -> bool:
    """Whether it is of one of rcompat's classes, and not a vector, table or dict."""
    is_ours = type(fit).__module__.partition(".")[0] == "rcompat"
    return is_ours and not isinstance(fit, float | pd.DataFrame)


def _has_method(name: str) -> Any:
    return lambda fit, _: callable(getattr(fit, name, None))


DEFAULT = Counterpart(
    [
        *when(lambda fit, _: not _has_fields(fit), *value_probe(NUMERICAL)),
        *when(
            _has_fields,
            Probe("fields", _R_FIELDS, lambda fit, _: fit, NUMERICAL, by_field=True),
            *when(
                _has_method("predict"),
                Probe("predict", "predict(fit, newdata)", lambda f, new: f.predict(new), NUMERICAL),
            ),
            *when(lambda fit, _: type(fit).__str__ is not object.__str__, PRINT),
            *when(_has_method("summary"), SUMMARY),
            guard="is.list(fit) || isS4(fit)",
        ),
    ]
)


def counterpart_of(subject: Any) -> Counterpart:
    """For one of rcompat's functions, or a `declarations.ResultClass`.

    It is looked for in the module of `parity._counterparts` that is named as the declared family.
    """
    if isinstance(subject, declarations.ResultClass):
        return _of_class(subject)
    declared = declarations.function_of(subject) if callable(subject) else None
    if declared is not None:
        found = _written_for(declared.family).get(declared.name)
        if found is not None or declared.package is not None:
            return found or DEFAULT
    name = getattr(subject, "__name__", repr(subject))
    raise TypeError(f"{name} is not one of rcompat's learners; pass one such as rcompat.rpart")


def counterpart_for(function: Any, result: declarations.ResultClass | None) -> Counterpart:
    """That whose probes are put to a function's result of this class, such as a pruned tree."""
    return counterpart_of(result if result and goes_by_class(function) else function)


def goes_by_class(function: Any) -> bool:
    """Whether a model that this function returns gets the probes of its class."""
    own = counterpart_of(function)
    return own is DEFAULT or [probe.name for probe in own.probes] == ["value"]


def _of_class(result: declarations.ResultClass) -> Counterpart:
    """The entry of the class's own name, or that of the learner whose models it holds."""
    for family in declarations.families():
        if result in family.results:
            makers = (it.function_name or it.name for it in family.learners if it.result is result)
            written = _written_for(family)
            return next(
                (written[name] for name in (result.name, *makers) if name in written), DEFAULT
            )
    return DEFAULT


def needs_maths(family: str) -> bool:
    """Whether the last bits of R's maths library reach the results of the family of this name."""
    return getattr(_module_of(family), "NEEDS_MATHS", False)


def _written_for(family: declarations.Family) -> Mapping[str, Counterpart]:
    return getattr(_module_of(family.name), "COUNTERPARTS", {})


@functools.cache
def _module_of(family: str) -> ModuleType | None:
    name = f"parity._counterparts.{family}"
    return importlib.import_module(name) if importlib.util.find_spec(name) else None
