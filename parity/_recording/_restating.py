"""A recorded call's arguments under rcompat's names, matched as R matches them."""

import functools
import inspect
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from rcompat import declarations
from rcompat.formula import is_syntactic
from rcompat.robject import Fields, RObject

from .._compare._arguments import FURTHER, method_for, positional_names
from .._compare._finding import counterpart_of
from .._compare._request import LIST_ARGUMENTS
from .._compare._values import python_name
from ._model import Earlier, Opaque, Step
from ._values import Unevaluated, Values, unnamed, within

#: R's functions take these by their text.
_TAKEN_AS_TEXT = ("x_var", "link", "predictor", "controls")
#: To R, one number is a vector too. The ``test = FALSE`` of ``anova`` is no row.
_ROWS = ("test", "newdata")
#: Here the name of a single value has a meaning.
_BY_NAME = (*_ROWS, "class_weights")
#: By the model's class: arguments that R ignores, and that rcompat refuses as likely mistakes.
_WITHOUT_EFFECT = {("regbagg", "type")}
_ONE_NUMBER = r"'?(int|float)\b"
_NEW_FORMULA = ("", "formula.", "formula")
#: R's ``update`` looks these up afresh, and they may have changed since the first fit.
_OF_THE_WORKSPACE = ("data", "subset", "weights", "contrasts")


@dataclass
class Restated:
    """The fields of a `Step` that have these names."""

    arguments: dict[str, Any] = field(default_factory=dict)
    ignored: dict[str, str] = field(default_factory=dict)
    variables: tuple[str, ...] = ()
    rows: int | None = None
    obstacle: str | None = None

    @property
    def model_class(self) -> str | None:
        """R's class of the earlier result that the call is made on."""
        return getattr(self.arguments.get("object"), "r_class", None)


@dataclass(frozen=True)
class _Signature:
    positional: tuple[str, ...]
    names: frozenset[str]
    takes_others: bool
    #: Those that take one number.
    numbers: frozenset[str]


def restated(
    function: Callable[..., Any], record: Fields, values: Values, earlier: list[Step]
) -> Restated:
    given = _given(record.get("arguments"), values)
    frame = record.part("frame")
    if function.__name__ == "update":
        call = _update(given, record, values, earlier)
    else:
        call = _matched(function, given, _signature(function, given), _has_formula(record))
        if "formula" in frame:
            _use_frame(call, function, frame, values)
    for name, value in list(call.arguments.items()):
        if isinstance(value, Unevaluated) and name in _TAKEN_AS_TEXT:
            call.arguments[name] = value.code
            if not is_syntactic(value.code):
                call.obstacle = f"R evaluates its argument '{name}' where that cannot be seen"
        elif isinstance(value, Unevaluated):
            call.ignored[name] = call.arguments.pop(name).code
        elif (call.model_class, name) in _WITHOUT_EFFECT:
            call.ignored[name] = _shown(call.arguments.pop(name))
        elif value is None and function.__name__ != "update":
            del call.arguments[name]
        elif name in _ROWS and type(value) in (int, float):
            call.arguments[name] = [value]
        elif isinstance(value, pd.Series) and name not in _BY_NAME:
            call.arguments[name] = unnamed(value)
        elif type(value) is dict and name in LIST_ARGUMENTS - {"contrasts"}:
            call.arguments[name] = {python_name(key): item for key, item in value.items()}
    tables = [frame["data"]] if "data" in frame else []
    if _has_formula(record):
        tables += [x for name, x in record.get("arguments").items() if name == "data"]
    if any("table" in values.undecoded(table).classes for table in tables):
        call.obstacle = "its data is a contingency table; rcompat takes that as a data frame"
    for name, value in call.arguments.items():
        for opaque in (item for item in within(value) if isinstance(item, Opaque)):
            verb = "is" if opaque is value else "holds"
            call.obstacle = call.obstacle or f"its argument '{name}' {verb} {opaque.description}"
    return call


def add_former_defaults(call: Restated, function: str, r_version: str) -> None:
    """Spells out what an older R did unasked, and rcompat does on request."""
    if (function, call.model_class) == ("anova", "glm") and r_version.startswith(("4.2.", "4.3.")):
        call.arguments.setdefault("test", False)


def _given(arguments: RObject, values: Values) -> list[tuple[str, Any]]:
    return [(name, values.decoded(encoded)) for name, encoded in arguments.items()]


def _has_formula(record: Fields) -> bool:
    """Whether the first argument is a formula."""
    first = [encoded for _, encoded in record.get("arguments").items()[:1]]
    return bool(first) and (first[0].names == ("code",) or "frame" in record)


def _signature(function: Callable[..., Any], given: list[tuple[str, Any]]) -> _Signature:
    """That of the function or, for a generic, of the model's method."""
    kind = _class_of(given[0][1]) if given else None
    return _signature_of(function, kind if positional_names(function) == ["object"] else None)


def _class_of(value: Any) -> type | None:
    if not isinstance(value, Earlier):
        return type(value)
    declared = declarations.class_named_in_r(value.r_class)
    return declared.type if declared else None


@functools.cache
def _signature_of(function: Callable[..., Any], kind: type | None) -> _Signature:
    method = method_for(function, kind) if kind else None
    parameters = list(inspect.signature(method or function).parameters.values())
    if method:
        parameters[0] = parameters[0].replace(name="object")
    named = [it for it in parameters if it.kind not in (it.VAR_POSITIONAL, it.VAR_KEYWORD)]
    return _Signature(
        tuple(it.name for it in named if it.kind is not it.KEYWORD_ONLY),
        frozenset(it.name for it in named),
        any(it.kind is it.VAR_KEYWORD for it in parameters),
        frozenset(
            it.name
            for it in named
            if re.match(_ONE_NUMBER, inspect.formatannotation(it.annotation))
        ),
    )


def _matched(
    function: Callable[..., Any],
    given: list[tuple[str, Any]],
    signature: _Signature,
    has_formula: bool,
) -> Restated:
    """By name, then by the start of a name, then by position."""
    call, by_position, positional = Restated(), [], list(signature.positional)
    by_r_name = {r: name for name, r in counterpart_of(function).renamed.items() if r}
    formula = next((x for x in ("formula", "form") if x in signature.names), None)
    if has_formula and formula and formula not in positional:
        positional[:2] = [formula, "data"]
    for place, (r_name, value) in enumerate(given):
        name = by_r_name.get(r_name) or python_name(r_name)
        longer = [known for known in signature.names if known.startswith(name)]
        if place == 0 and positional and (name not in signature.names or name == "x"):
            # R's generics have their own name for the first argument.
            is_first = name in ("x", "tree", "fit", "") or not longer
            name = positional[0] if is_first else name
        if not name:
            by_position.append(value)
        elif name in signature.names or len(longer) == 1:
            call.arguments[name if name in signature.names else longer[0]] = value
        elif signature.takes_others:
            call.arguments[name] = value
        else:
            call.ignored[r_name] = value.code if isinstance(value, Unevaluated) else _shown(value)
    free = [name for name in positional if name not in call.arguments]
    call.arguments |= zip(free, by_position)
    further = [value for value in by_position[len(free) :] if not isinstance(value, Unevaluated)]
    if further:
        call.arguments[FURTHER] = tuple(further)
    for name in signature.numbers & call.arguments.keys():
        # As in ``k = tuned$best.parameters``.
        if isinstance(cell := call.arguments[name], pd.DataFrame) and cell.shape == (1, 1):
            call.arguments[name] = unnamed(cell.iloc[0])
    return call


def _shown(value: Any) -> str:
    return repr(value) if np.isscalar(value) or value is None else f"<{type(value).__name__}>"


def _use_frame(call: Restated, function: Callable[..., Any], frame: Fields, values: Values) -> None:
    """Puts in the data, subset and weights that R's model frame was built from."""
    arguments, names = call.arguments, _signature_of(function, None).names
    formula = next((x for x in ("formula", "form", "train_x", "x") if x in arguments), "formula")
    if not isinstance(arguments.get(formula), str):
        arguments[formula] = values.decoded(frame["formula"])
    data = values.decoded(frame["data"])
    if isinstance(data, np.ndarray) or data is None:
        data = {}
    if workspace := dict(_given(frame.get("workspace"), values)):
        if any(isinstance(value, Earlier) for value in workspace.values()):
            call.obstacle = "its formula reads a part of an earlier result"
        # A dot stands for the data's columns only.
        data = {**{name: data[name] for name in data}, **workspace}
        if any(token == "." for token in _tokens(arguments[formula])):
            arguments[formula] = values.decoded(frame["expanded"])
    arguments["data"] = data
    call.variables = frame.labels("names") if frame.get("names").length else ()
    call.rows = frame.integer("rows") if "rows" in frame else None
    extras = {python_name(name): value for name, value in _given(frame.get("extras"), values)}
    if "na_option" in frame and "na_action" in names and "na_action" not in arguments:
        if _name_of(values.decoded(frame["na_option"])) == _name_of(extras.get("na_action")):
            arguments["na_action"] = None
    for name in extras.keys() & arguments.keys():
        arguments[name] = _per_row(extras[name], data) if name != "na_action" else extras[name]
    if frame.get("contrasts").length:
        _use_contrasts(
            call, dict(zip(frame["contrasts"].names or (), frame.labels("contrasts"))), names
        )


def _tokens(formula: Any) -> list[str]:
    return "".join(x if x.isalnum() or x in "._" else " " for x in str(formula)).split()


def _name_of(action: Any) -> str:
    return python_name(getattr(action, "__name__", str(action)))


def _per_row(value: Any, data: Any) -> Any:
    """R goes by position, but for a subset of rows' names."""
    cells = np.atleast_1d(value.to_numpy() if isinstance(value, pd.Series) else value)
    if isinstance(data, pd.DataFrame) and cells.size and isinstance(cells.flat[0], str):
        labels = data.index + 1 if isinstance(data.index, pd.RangeIndex) else data.index
        return labels.astype(str).get_indexer(cells) + 1
    return value if value is None or isinstance(value, Opaque | np.ndarray) else cells


def _use_contrasts(call: Restated, chosen: dict[str, str], names: frozenset[str]) -> None:
    """rcompat has no ``options(contrasts = )``, so each factor is named."""
    data, given = call.arguments["data"], call.arguments.get("contrasts")
    if "contrasts" in names:
        call.arguments["contrasts"] = chosen | (given if isinstance(given, dict) else {})
    elif isinstance(data, pd.DataFrame) and chosen.keys() <= set(data):
        call.arguments["data"] = data = data.copy()
        data.attrs["contrasts"] = chosen | data.attrs.get("contrasts", {})
    else:
        call.obstacle = "options(contrasts = ) codes a factor that is no column of the data"


def _update(
    given: list[tuple[str, Any]], record: Fields, values: Values, earlier: list[Step]
) -> Restated:
    """R's ``update`` evaluates no change itself; the values are those that the new fit got."""
    call = Restated({"object": given[0][1]} if given else {})
    descent = list(_descent(call.arguments.get("object"), earlier))
    refitted = declarations.function_of(descent[-1].function) if descent else None
    if "refit" not in record or not refitted or descent[-1].function == "update":
        call.obstacle = "it updates a model that no recorded call fitted"
        return call
    function, frame = refitted.function, record.part("frame")
    signature = _signature_of(function, None)
    refit = _matched(function, _given(record["refit"], values), signature, "formula" in frame)
    if "formula" in frame:
        _use_frame(refit, function, frame, values)
    call.variables, call.rows, call.obstacle = refit.variables, refit.rows, refit.obstacle
    changes = [(name, value) for name, value in given[1:] if name not in _NEW_FORMULA]
    if formulas := [value for name, value in given[1:] if name in _NEW_FORMULA]:
        call.arguments["formula_"] = formulas[0]
    changed = _matched(function, [("", None), *changes], signature, False).arguments
    changed.pop(signature.positional[0], None)
    for name in [*changed, *_OF_THE_WORKSPACE]:
        before = [step.arguments[name] for step in descent if name in step.arguments]
        if name in changed or not _is_same(refit.arguments.get(name), (*before, None)[0]):
            call.arguments[name] = refit.arguments.get(name)
    return call


def _is_same(value: Any, before: Any) -> bool:
    if type(value) is dict and type(before) is dict:
        return value.keys() == before.keys() and all(_is_same(value[k], before[k]) for k in value)
    is_short = all(isinstance(x, np.ndarray | list | str | int | float) for x in (value, before))
    return value is before or (is_short and np.array_equal(value, before))


def _descent(model: Any, earlier: list[Step]) -> Iterator[Step]:
    """The steps that made this model, back to the first fit."""
    while isinstance(model, Earlier) and model.part is None and 0 < model.step <= len(earlier):
        yield (step := earlier[model.step - 1])
        earlier = earlier[: model.step - 1]
        model = next(iter(step.arguments.values()), None)
