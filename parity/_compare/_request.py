"""R's side of a call: its restatement for compare.R, and the questions for probes.R."""

import contextlib
import functools
import hashlib
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

import rcompat
from rcompat import conversion, declarations
from rcompat.base import as_table, collation, is_table, match_option, r_name
from rcompat.formula import canonical_text
from rcompat.robject import RObject, serialize, unserialize

from .._r._conversion import code, r_call, r_frame, r_list, r_matrix, r_vector, to_r
from .._r._session import r_session
from ._answers import Answer, answers_in
from ._arguments import FURTHER, call_of, call_with, values_in, with_those_of_its_fit
from ._ask_python import PythonRun, observe
from ._finding import counterpart_of
from ._probes import Counterpart, Probe

#: Takes the packages and the request, and gives R's answer at each step.
AskR = Callable[[list[str], dict[str, Any]], Sequence[Answer | None]]

LIST_ARGUMENTS = {"control", "parms", "contrasts", "ranges", "kpar"}
_EXPRESSION_ARGUMENTS = {"subset", "weights", "offset", "etastart", "mustart"}
_NA_ACTIONS = ("na.omit", "na.fail", "na.pass", "na.exclude", "na.rpart", "na.roughfix")
_ALWAYS_ATTACHED = {"base", "stats", ""}
#: The index of a Series given for one of these labels rows. In R, ``d$y`` has no names.
PER_ROW_ARGUMENTS = _EXPRESSION_ARGUMENTS | {
    *("x", "y", "X", "cl", "grouping", "strata", "w", "label", "observed", "newdata"),
    *("trainx", "trainy", "train_x", "train_y", "validation_x", "validation_y", "xtest", "ytest"),
}


def live_r(timeout: float | None) -> AskR:
    def ask(packages: list[str], request: dict[str, Any]) -> list[Answer | None]:
        r_session().require(*packages)
        saved = r_session().call("run_comparison", timeout, packages=packages, **request)
        return answers_in(unserialize(saved))

    return ask


def questions_for(subject: Any) -> dict[str, dict[str, Any]]:
    """All that R may be asked of a function's result or of a class, by `key_of`.

    `answer_each` in probes.R takes this list. No fit is needed to make it.
    """
    questions: dict[str, dict[str, Any]] = {}
    for probe, question in zip(probes := counterpart_of(subject).probes, r_probes(probes)):
        known = questions.setdefault(key_of(probe), question | {"guard": probe.guard})
        if known["guard"] != probe.guard:
            known["guard"] = f"({known['guard']}) || ({probe.guard})"
    return questions


def key_of(probe: Probe) -> str:
    """Ties a stored answer to the R code that gave it."""
    return _digest(f"{probe.hides_call} {probe.r}")


@functools.lru_cache(maxsize=4096)
def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def r_probes(probes: Iterable[Probe]) -> list[dict[str, Any]]:
    return [{"text": probe.r, "hides_call": probe.hides_call} for probe in probes]


def r_packages(function: Any, arguments: Mapping[str, Any]) -> list[str]:
    """The packages that R needs for a call."""
    passed = map(declarations.function_of, filter(callable, [function, *arguments.values()]))
    own = {declared.package for declared in passed if declared and declared.package}
    for call in filter(None, map(call_of, values_in(arguments))):
        own.update(r_packages(getattr(rcompat, call.function), call.arguments))
    packages = sorted({*own, *counterpart_of(function).packages} - _ALWAYS_ATTACHED)
    # e1071 needs SparseM for a sparse matrix, but does not install it.
    return packages + ["SparseM"] * any(hasattr(value, "tocsr") for value in arguments.values())


def r_request(
    function: Any, arguments: Mapping[str, Any], newdata: Any, run: PythonRun
) -> dict[str, Any]:
    """The arguments of `run_comparison` in compare.R, but for the packages and the stream."""
    counterpart, declared = counterpart_of(function), declarations.function_of(function)
    assert declared is not None
    if newdata is None and run.fit is not None:
        newdata = counterpart.training_rows(with_those_of_its_fit(arguments, run.fit))
    return {
        "original": declared.original if declared.package else f"harness${declared.original}",
        "arguments": _r_arguments(arguments, counterpart),
        "newdata": _r_argument("newdata", newdata, arguments),
        "inputs": r_probes(run.inputs),
        "probes": r_probes(_with_counts(probe, run.fit) for probe in run.probes),
        "collation": collation(),
    }


def formula_code(text: str) -> RObject:
    """A formula or expression as our parser reprints it, so that it holds only known functions."""
    return code(canonical_text(text))


def per_row(values: Any) -> RObject:
    """`to_r` for an argument with a value for each row."""
    return r_vector(values) if isinstance(values, pd.Series) else to_r(values)


def _with_counts(probe: Probe, fit: Any) -> Probe:
    for piece, count in probe.counts.items():
        probe = replace(probe, r=probe.r.replace(piece, str(count(fit))))
    return probe


def _r_arguments(arguments: Mapping[str, Any], counterpart: Counterpart) -> list[dict[str, Any]]:
    """Each argument's name in R, the variable that holds it, and its value."""
    data = arguments.get("data")
    columns = data if isinstance(data, Mapping) else as_table(data).names if is_table(data) else ()
    restated = []
    # R's generics dispatch on the first argument, whatever they call it.
    for name, value in sorted(
        counterpart.rearranged(arguments).items(), key=lambda item: item[0] != "formula"
    ):
        if name == FURTHER:
            restated += [
                {"name": "", "symbol": f"other{place}", **_r_value("", item, arguments)}
                for place, item in enumerate(value, start=1)
            ]
            continue
        is_formula = name == "formula" and name not in counterpart.converters
        is_unnamed = is_formula or (name == "object" and call_of(value) is not None)
        name_in_r = "" if is_unnamed else counterpart.renamed.get(name, r_name(name))
        if name_in_r is None or (value is None and name not in counterpart.converters):
            continue
        convert = counterpart.converters.get(name)
        restated.append(
            {
                "name": name_in_r,
                # R looks for `weights` and the like among the data's columns first.
                "symbol": f".{name}" if name in columns and name in _EXPRESSION_ARGUMENTS else name,
                **_r_value(name, value, arguments, convert),
            }
        )
    return restated


def _r_value(
    name: str, value: Any, arguments: Mapping[str, Any], convert: Callable[[Any], Any] | None = None
) -> dict[str, Any]:
    """The ``value`` of an argument or, for a model, the call by which R is to ``refit`` it."""
    if (call := call_of(value)) is None or name == "codebk":
        return {"value": to_r(convert(value)) if convert else _r_argument(name, value, arguments)}
    declared = declarations.function_of(call.function)
    if declared is not None and declared.package and _refits_alike(declared.function, value):
        restated = _r_arguments(call.arguments, counterpart_of(declared.function))
        return {"refit": {"original": declared.original, "arguments": restated}}
    saved = serialize(conversion.to_r(value))
    return {
        "value": r_call("function(bytes) unserialize(as.raw(bytes))", np.frombuffer(saved, "B"))
    }


def _refits_alike(function: Callable[..., Any], model: Any) -> bool:
    with rcompat.seeded(1):
        start = observe(lambda: None).stream
        with contextlib.suppress(TypeError):
            again = observe(lambda: str(call_with(function, model.call.arguments)), (TypeError,))
            return again.stream == start and again.value == str(model)
    return False


def _r_argument(name: str, value: Any, arguments: Mapping[str, Any]) -> RObject:
    """The conversions that an argument's name implies in every family."""
    if isinstance(value, str) and (name == "formula" or name in _EXPRESSION_ARGUMENTS):
        return formula_code(value)
    if name == "na_action":
        action = value if isinstance(value, str) else value.__name__
        return code(match_option(r_name(action), _NA_ACTIONS, name))
    if name in ("data", "newdata", "x") and isinstance(value, Mapping) and is_table(value):
        texts = " ".join(text for text in arguments.values() if isinstance(text, str))
        return r_frame(value, re.findall(r"([\w.]+)\s*\$", texts))
    if name == "contrasts" and isinstance(value, Mapping):
        return r_list({key: r_matrix(x) if is_table(x) else x for key, x in value.items()})
    if name in LIST_ARGUMENTS and isinstance(value, Mapping):
        return r_list(value)
    return per_row(value) if name in PER_ROW_ARGUMENTS else to_r(value)
