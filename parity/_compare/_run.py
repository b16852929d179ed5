"""`compare` and `assert_parity`: run one call in Python and in R, and line up the steps."""

import contextlib
import io
import math
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import rcompat
from rcompat.base._call import Call, named_arguments
from rcompat.base._labels import collation

from .._r._session import r_session
from ._comparison import Check, Comparison
from ._probes import Probe, counterpart_of
from ._request import r_argument, r_arguments, r_probes
from ._tolerances import IDENTICAL, NUMERICAL
from ._values import Difference, difference, text_difference

#: Takes the packages and the request, and gives what R observed at each step.
AskR = Callable[[list[str], dict[str, Any]], list[Any]]
_ALWAYS_ATTACHED = {"base", "stats"}


def compare(
    function: Callable[..., Any],
    /,
    *args: Any,
    seed: int = 1,
    newdata: Any = None,
    sample_kind: str = "Rejection",
    timeout: float | None = None,
    **kwargs: Any,
) -> Comparison:
    """Run an rcompat learner and its R original with the same arguments, and compare them.

    Both start from ``set.seed(seed)``; your own stream is left alone. The model matrix, each field,
    the predictions for ``newdata`` (by default the training data), the printed text and the
    stream's position after every step are compared. ``timeout`` limits R's seconds.
    """
    return run_comparison(
        function, args, kwargs, seed, newdata, sample_kind=sample_kind, ask_r=live_r(timeout)
    )


def assert_parity(function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Comparison:
    """`compare`, for a test: raises AssertionError, with the table, unless all agrees."""
    __tracebackhide__ = True
    comparison = compare(function, *args, **kwargs)
    if not comparison.ok:
        raise AssertionError(repr(comparison))
    return comparison


def live_r(timeout: float | None) -> AskR:
    def ask(packages: list[str], request: dict[str, Any]) -> list[Any]:
        r_session().require(*packages)
        return r_session().call("run_comparison", timeout, packages=packages, **request)

    return ask


@dataclass(frozen=True)
class _Step:
    """What one side did at one step."""

    value: Any
    error: str | None
    warnings: list[str]
    output: str
    stream: list[int]


def run_comparison(
    function: Any,
    args: Sequence[Any],
    kwargs: Mapping[str, Any],
    seed: int,
    newdata: Any,
    *,
    ask_r: AskR,
    sample_kind: str = "Rejection",
    extra_probes: Sequence[Probe] = (),
) -> Comparison:
    counterpart = counterpart_of(function)
    arguments = named_arguments(function, tuple(args), kwargs)
    if newdata is None:
        newdata = arguments.get("data", arguments.get("x"))
    inputs = _input_probes(arguments)

    with rcompat.seeded(seed, sample_kind):
        ours = [_observe(probe.python, None, None) for probe in inputs]
        fitted = _observe(function, *args, **kwargs)
        fit, failed = fitted.value, fitted.error is not None
        probes = [] if failed else [*counterpart.probes(fit, arguments), *extra_probes]
        ours.append(replace(fitted, value=None))
        ours += [_observe_probe(probe, fit, newdata) for probe in probes]

    package, _, name = function._r_original.rpartition("::")
    passed = (getattr(value, "_r_original", "").rpartition("::")[0] for value in arguments.values())
    packages = sorted({package, *counterpart.packages, *passed} - _ALWAYS_ATTACHED - {""})
    restated = r_arguments(arguments, counterpart)
    restated.sort(key=lambda argument: argument["symbol"] != "formula")
    if restated and restated[0]["symbol"] == "formula":
        restated[0]["name"] = ""  # R's generics dispatch on the first, whatever they call it
    if any(argument["value"]["kind"] == "sparse" for argument in restated):
        packages.append("SparseM")  # e1071 needs it for a sparse matrix, but does not install it
    request = {
        "original": function._r_original if package else f"harness${name}",
        "arguments": restated,
        "newdata": r_argument("newdata", newdata),
        "inputs": r_probes(inputs),
        "probes": r_probes(probes),
        "seed": int(seed),
        "sample_kind": sample_kind,
        "collation": collation(),
    }
    theirs = [_r_step(observed) for observed in ask_r(packages, request)]

    steps = [*inputs, Probe("fit", "", lambda *_: None), *probes]
    both_failed = failed and theirs[len(inputs)].error is not None
    return Comparison(
        f"{Call(function.__name__, arguments)} with seed {seed}",
        _checks(steps, ours, theirs, len(inputs)),
        fit,
        fitted.error if both_failed else None,
        [
            f"{probe.name}: {r.warnings[0]}"
            for probe, python, r in list(zip(steps, ours, theirs))[len(inputs) :]
            if r.warnings and not python.warnings and python.error is None
        ],
    )


def _input_probes(arguments: Mapping[str, Any]) -> list[Probe]:
    if not isinstance(arguments.get("formula"), str) or arguments.get("data") is None:
        return []

    def matrix(*_: Any) -> Any:
        values = rcompat.model_matrix(arguments["formula"], arguments["data"])
        return values.reset_index(drop=True)

    return [Probe("model matrix", "model.matrix(formula, data)", matrix, NUMERICAL)]


def _observe(action: Callable[..., Any], /, *args: Any, **kwargs: Any) -> _Step:
    value = error = None
    with (
        contextlib.redirect_stdout(io.StringIO()) as output,
        contextlib.redirect_stderr(io.StringIO()),  # R's messages are muffled too
        warnings.catch_warnings(record=True) as caught,
    ):
        warnings.simplefilter("always")
        try:
            value = action(*args, **kwargs)
        except rcompat.RCompatError as refusal:
            error = str(refusal)
    own = [
        str(item.message) for item in caught if issubclass(item.category, rcompat.RCompatWarning)
    ]
    return _Step(value, error, own, output.getvalue(), rcompat.get_random_seed()[1:4].tolist())


def _observe_probe(probe: Probe, fit: Any, newdata: Any) -> _Step:
    step = _observe(probe.python, fit, newdata)
    call = getattr(fit, "call", None)
    if probe.hides_call and call is not None:
        return replace(step, output=step.output.replace(str(call), "CALL"))
    return step


def _r_step(observed: dict[str, Any]) -> _Step:
    return _Step(
        observed["value"],
        observed["error"][0] if observed["error"] else None,
        observed["warnings"],
        observed["output"][0],
        [int(word) if word == word else -(2**31) for word in observed["stream"]],
    )


def _checks(steps: list[Probe], ours: list[_Step], theirs: list[_Step], inputs: int) -> list[Check]:
    checks: list[Check] = []
    same_inputs, streams_agree = True, True
    for number, (probe, python, r) in enumerate(zip(steps, ours, theirs)):
        check = _check(probe, python, r, same_inputs)
        if number < inputs and check.difference.size:
            same_inputs = False
            check = replace(check, note="rounding differs, which some fits magnify: see set_blas")
        if number <= inputs or not (_is_blank(python) and _is_blank(r)):
            checks.append(check)
        if number == inputs and (python.error is not None or r.error is not None):
            return checks
        if streams_agree and python.stream != r.stream:
            streams_agree = False
            where = f"Python is at word {python.stream[0]}, R at word {r.stream[0]}"
            where += "" if python.stream[1:] == r.stream[1:] else " of another block"
            checks.append(Check(f"stream after {probe.name}", Difference(math.inf, where)))
    return checks + [Check("stream position", Difference(), IDENTICAL.limit)] * streams_agree


def _is_blank(step: _Step) -> bool:
    """A field that this kind of model lacks on both sides is no evidence, and gets no row."""
    return step.value is None and step.error is None and not step.output


def _check(probe: Probe, python: _Step, r: _Step, same_inputs: bool) -> Check:
    limit = probe.tolerance.given(same_inputs)
    if python.error is not None and r.error is not None:
        return Check(probe.name, Difference(), limit, f"both fail: {python.error}")
    if python.error is not None or r.error is not None:
        side = "R" if python.error is None else "Python"
        found = Difference(math.inf, f"only {side} fails: {python.error or r.error}")
    else:
        found = difference(python.value, r.value, limit, probe.floor)
        text = text_difference(python.output, r.output)
        if found.size <= limit and text.size:
            found = text
    return Check(probe.name, found, limit)
