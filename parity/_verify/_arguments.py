"""How the arguments of a port's call differ from those of R's."""

import dataclasses
import functools
import inspect
import math
import numbers
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

import rcompat
from rcompat import declarations
from rcompat.base import StepCall, is_table, label, r_name, r_text
from rcompat.formula import canonical_text

from .._compare._arguments import all_arguments, method_for
from .._compare._request import PER_ROW_ARGUMENTS
from .._compare._tolerances import NUMERICAL
from .._recording._model import Earlier, Opaque, Step
from ._mismatch import Mismatch, doubtful, shortened
from ._model_data import MODEL_ARGUMENTS, model_mismatches, terms_in, variables_of
from ._tables import cell_mismatches, cells_in, columns_mismatch, quoted, table_mismatches

#: These choose what is shown, or how many workers run, and never a result.
_IMMATERIAL = {"trace", "do.trace", "verbose", "verboseIter", "quiet", "print.it", "plot"}
_IMMATERIAL |= {"plot.it", "ax", "progress", "allowParallel", "n.jobs", "n.cores"}
_DATA = PER_ROW_ARGUMENTS | {"data", "train", "test", "pred_data"}
_DATA |= {"predictor", "response", "controls", "cases", "reference", "obs", "pred", "roc1", "roc2"}
_FORMULA_ARGUMENTS = {"form": "y", "x": "y", "train_x": "train_y", "response": "predictor"}
_LONGEST_OPTION = 10


def arguments_of(call: StepCall) -> tuple[dict[str, Any], dict[str, Any]]:
    """By name, as `Step.arguments` has R's; and the defaults."""
    function = declarations.public(call.name)
    method = method_for(function, type(call.args[0])) if call.args else None
    return all_arguments(function, call.args, call.kwargs), _defaults(method or function)


@functools.lru_cache(maxsize=256)
def _defaults(function: Callable[..., Any]) -> dict[str, Any]:
    parameters = inspect.signature(function).parameters.values()
    return {it.name: None if it.default is it.empty else it.default for it in parameters}


def argument_mismatches(
    step: Step, port: Mapping[str, Any], defaults: Mapping[str, Any], steps: Sequence[Step]
) -> list[Mismatch]:
    """Of all but the results of earlier steps."""
    r, port, found = _with_formula(step.arguments), _with_formula(port), []
    names = list(dict.fromkeys([*r, *port]))
    theirs, ours = terms_in(r), terms_in(port)
    if theirs is not None and ours is not None:
        found += model_mismatches(step, r, port, theirs, ours)
        names = [name for name in names if name not in MODEL_ARGUMENTS]
    for name in names:
        given, ported = (side.get(name, defaults.get(name)) for side in (r, port))
        if name == "newdata":
            found += _newdata_mismatches(given, ported, _predictors(step, steps))
        else:
            found += value_mismatches(name, given, ported)
    return found


def _with_formula(arguments: Mapping[str, Any]) -> Mapping[str, Any]:
    """A formula and its data under these names, where a function calls them otherwise."""
    for name, second in _FORMULA_ARGUMENTS.items():
        if isinstance(formula := arguments.get(name), str) and "~" in formula:
            renamed = {name: "formula"} | ({} if "data" in arguments else {second: "data"})
            return {renamed.get(key, key): value for key, value in arguments.items()}
    return arguments


def earlier_results(arguments: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    """Each argument that may be a model, with the further ones under ``*1`` and so on."""
    for name, value in arguments.items():
        if name == "*" or (isinstance(value, list | tuple) and len(value) <= _LONGEST_OPTION):
            yield from ((f"{name}{i}", item) for i, item in enumerate(value, start=1))
        elif type(value) is dict and name not in _DATA:
            yield from ((f"{name}${key}", item) for key, item in value.items())
        else:
            yield name, value


def _predictors(step: Step, steps: Sequence[Step]) -> list[str] | None:
    """The variables that the model of this step reads, if it goes back to a formula."""
    while isinstance(model := next(iter(step.arguments.values()), None), Earlier):
        step = steps[model.step - 1]
        if any(isinstance(step.arguments.get(key), str) for key in ("formula_", "scope")):
            return None
    terms = terms_in(_with_formula(step.arguments))
    return None if terms is None else variables_of(terms, with_response=False)


def _newdata_mismatches(r: Any, port: Any, predictors: list[str] | None) -> list[Mismatch]:
    if not (is_table(r) and is_table(port)):
        return value_mismatches("newdata", r, port)
    theirs, ours = cells_in(r, "newdata", predictors), cells_in(port, "newdata", predictors)
    if theirs is None or ours is None:
        return [_another("newdata", r, port, certain=False)]
    found = [
        dataclasses.replace(mismatch, detail=f"in `newdata`, {mismatch.detail}")
        for mismatch in cell_mismatches(theirs, ours, is_new=True)
    ]
    if list(theirs.columns) != list(ours.columns):
        found += doubtful([columns_mismatch("`newdata`", [*theirs.columns], [*ours.columns])])
    return found


def value_mismatches(name: str, r: Any, port: Any) -> list[Mismatch]:
    if isinstance(r, Earlier) or r is port or r_name(name.rpartition("$")[2]) in _IMMATERIAL:
        return []
    if isinstance(r, Opaque):
        detail = f"{quoted(name)} is {r.description}, of which only the effect can be compared"
        return [Mismatch("argument", detail, "check that it does what R's does", certain=False)]
    r, port = _plain(name, r), _plain(name, port)
    if r is None or port is None:  # a default that is computed may come to the other's value
        return [] if r is port else [_another(name, r, port, certain=False)]
    if _is_single(r) and _is_single(port):
        is_sure = not _may_abbreviate(r, port)
        return [] if _are_alike(r, port) else [_another(name, r, port, is_sure)]
    if name not in _DATA and isinstance(r, Mapping) and isinstance(port, Mapping):
        parts = ((f"{name}${key}", r.get(key), port.get(key)) for key in {**r, **port})
        return [mismatch for part in parts for mismatch in value_mismatches(*part)]
    if isinstance(r, list | tuple) and isinstance(port, list | tuple):
        if len(r) != len(port):
            return [_another(name, r, port, certain=True)]
        if not all(map(_is_single, r)):
            parts = ((f"{name}[{i}]", *pair) for i, pair in enumerate(zip(r, port), start=1))
            return [mismatch for part in parts for mismatch in value_mismatches(*part)]
    return _vector_mismatches(name, r, port)


def _vector_mismatches(name: str, r: Any, port: Any) -> list[Mismatch]:
    is_data = name in _DATA or (is_table(r) and not isinstance(r, Mapping))
    is_labelled = not is_data and isinstance(r, Mapping) != isinstance(port, Mapping)
    sides = [list(x.values()) if is_labelled and isinstance(x, Mapping) else x for x in (r, port)]
    theirs, ours = (cells_in([side] if _is_single(side) else side, name) for side in sides)
    if theirs is None or ours is None:
        if type(r) is not type(port):
            return [_another(name, r, port, certain=False)]
        detail = f"{quoted(name)} is a {type(r).__name__} that no recorded call made"
        return [Mismatch("argument", detail, "check that it is the one that R had", certain=False)]
    found = table_mismatches(name, theirs, ours)
    if found and not is_data and min(theirs.rows, ours.rows) <= _LONGEST_OPTION:
        # One value may stand for several, and labels may put the same values in another order.
        is_sure = found[0].certain and not (is_labelled or _is_single(r) or _is_single(port))
        return [_another(name, r, port, is_sure)]
    return found if not is_labelled else doubtful(found)


def _plain(name: str, value: Any) -> Any:
    """One spelling for a family, a function, a control object and a labelled vector."""
    if name == "family":
        made = declarations.function_of(value) if isinstance(value, str) else None
        value = made.function if made else value
        value = value() if declarations.function_of(value) and _needs_nothing(value) else value
        return r_text(value) if isinstance(value, rcompat.GlmFamily) else value
    if inspect.isfunction(value) and (declared := declarations.function_of(value)):
        return declared.r_name
    if dataclasses.is_dataclass(value) and not hasattr(value, "call"):
        fields = (field.name for field in dataclasses.fields(value))
        return {r_name(key): getattr(value, key) for key in fields if not key.startswith("_")}
    if name not in _DATA:
        if isinstance(value, pd.Series) and value.index.inferred_type in ("string", "categorical"):
            value = value.to_dict() if value.index.is_unique else value
        if isinstance(value, Mapping):
            return {r_name(label(key)): item for key, item in value.items()}
    is_array = isinstance(value, np.ndarray | list | tuple)
    if is_array and np.size(value if isinstance(value, np.ndarray) else range(len(value))) == 1:
        only = value.item() if isinstance(value, np.ndarray) else value[0]
        return only if _is_single(only) and name not in _DATA else value
    return value


def _needs_nothing(function: Callable[..., Any]) -> bool:
    return all(it.default is not it.empty for it in inspect.signature(function).parameters.values())


def _is_single(value: Any) -> bool:
    return isinstance(value, str | numbers.Real | np.bool_)


def _may_abbreviate(r: Any, port: Any) -> bool:
    """Whether one may be short for the other, or code or a name for its value."""
    if isinstance(r, str) and isinstance(port, str):
        return r.startswith(port) or port.startswith(r)
    return isinstance(r, str) or isinstance(port, str)


def _are_alike(r: Any, port: Any) -> bool:
    if not (isinstance(r, str) and isinstance(port, str)):
        return bool(r == port or (r != r and port != port))
    if "~" in r and "~" in port:
        try:
            return canonical_text(r) == canonical_text(port)
        except rcompat.FormulaError:
            pass
    return r_name(r) == r_name(port)


def _another(name: str, r: Any, port: Any, certain: bool) -> Mismatch:
    detail = f"{quoted(name)} is {_shown(r)} in R, {_shown(port)} in the port"
    is_near = isinstance(r, float) and isinstance(port, float)
    is_near = is_near and math.isclose(r, port, rel_tol=NUMERICAL.limit)
    return Mismatch("argument", detail, "pass what R passes", certain, port if is_near else None)


def _shown(value: Any) -> str:
    if value is None:
        return "not given"
    if isinstance(value, float):  # in full, since it may differ in its last digit
        return repr(float(value)).removesuffix(".0")
    if isinstance(value, np.ndarray | pd.Series | range) and np.size(value) <= _LONGEST_OPTION:
        value = np.ravel(value).tolist()
    if (text := r_text(value)) is not None:
        return shortened(text)
    size = f" of {len(value):,}" if hasattr(value, "__len__") else ""
    return f"a {type(value).__name__}{size}"
