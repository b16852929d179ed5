"""Python's side of a call: the fit, then each probe, noting what every step did."""

import contextlib
import io
import traceback
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import rcompat
from rcompat import declarations

from ._answers import Answer
from ._arguments import all_arguments, with_those_of_its_fit
from ._finding import counterpart_for, counterpart_of
from ._probes import Probe
from ._tolerances import NUMERICAL

FIT = Probe("fit", "", lambda *_: None)
#: R's side of the one probe that comes before the fit.
MODEL_MATRIX = "model.matrix(formula, data)"


@dataclass(frozen=True)
class PythonRun:
    """``answers`` has one for each of ``steps``: the ``inputs``, the fit, and the ``probes``."""

    fit: Any
    inputs: list[Probe]
    probes: list[Probe]
    answers: list[Answer]

    @property
    def steps(self) -> list[Probe]:
        return [*self.inputs, FIT, *self.probes]


def ask_python(
    function: Callable[..., Any],
    args: Sequence[Any],
    kwargs: Mapping[str, Any],
    newdata: Any = None,
    *,
    extra_probes: Sequence[Probe] = (),
    independent: bool = False,
    inputs: bool = True,
) -> PythonRun:
    """Make the call on the current stream, and put to its result the probes that count for it.

    A call that is itself wrong, as with an unknown keyword or an option not built, raises.
    ``independent`` is that of `answer_probes`. ``inputs`` asks for the model matrix first.
    """
    counterpart_of(function)  # refuses a function that is not ours
    arguments = all_arguments(function, args, kwargs)
    before = _input_probes(arguments) if inputs else []
    answers = [_answer(probe, None, None) for probe in before]
    fitted = observe(lambda: function(*args, **kwargs), passing=(TypeError, NotImplementedError))
    answers.append(replace(fitted, value=None))
    if fitted.error is not None:
        return PythonRun(None, before, [], answers)
    counterpart = counterpart_for(function, declarations.class_of(fitted.value))
    arguments = with_those_of_its_fit(arguments, fitted.value)
    probes = [*counterpart.probes_for(fitted.value, arguments), *extra_probes]
    rows = counterpart.training_rows(arguments) if newdata is None else newdata
    answers += answer_probes(probes, fitted.value, rows, independent=independent)
    return PythonRun(fitted.value, before, probes, answers)


def answer_probes(
    probes: Sequence[Probe], fit: Any, newdata: Any, *, independent: bool = False
) -> list[Answer]:
    """With ``independent``, as `answer_each` in probes.R: none moves the stream for the next."""
    if not independent:
        return [_answer(probe, fit, newdata) for probe in probes]
    answers: list[Answer] = []
    state = rcompat.get_random_seed()
    start = tuple(state[1:4].tolist())
    with rcompat.seeded(1):
        for probe in probes:
            if not answers or answers[-1].stream != start:
                rcompat.set_random_seed(state)
            answers.append(_answer(probe, fit, newdata))
    return answers


def observe(action: Callable[[], Any], passing: tuple[type[Exception], ...] = ()) -> Answer:
    """What ``action`` returns, prints, warns of or raises. Only ``passing`` errors get out."""
    value, error, crashed = None, None, False
    with (
        contextlib.redirect_stdout(io.StringIO()) as output,
        contextlib.redirect_stderr(io.StringIO()),  # R's messages are muffled too
        warnings.catch_warnings(record=True) as caught,
    ):
        warnings.simplefilter("always")
        try:
            value = action()
        except rcompat.RCompatError as refusal:
            error = str(refusal)
        except passing:
            raise
        except Exception as crash:
            place = traceback.extract_tb(crash.__traceback__)[-1]
            error = f"{type(crash).__name__}: {crash} ({Path(place.filename).name}:{place.lineno})"
            crashed = True
    own = (str(x.message) for x in caught if issubclass(x.category, rcompat.RCompatWarning))
    stream = tuple(rcompat.get_random_seed()[1:4].tolist())
    return Answer(value, error, tuple(own), output.getvalue(), stream, crashed)


def _answer(probe: Probe, fit: Any, newdata: Any) -> Answer:
    answer = observe(lambda: probe.python(fit, newdata))
    call = getattr(fit, "call", None)
    if probe.hides_call and call is not None:
        return replace(answer, output=answer.output.replace(str(call), "CALL"))
    return answer


def _input_probes(arguments: Mapping[str, Any]) -> list[Probe]:
    if not isinstance(arguments.get("formula"), str) or arguments.get("data") is None:
        return []

    def matrix(*_: Any) -> Any:
        values = rcompat.model_matrix(arguments["formula"], arguments["data"])
        return values.reset_index(drop=True)

    return [Probe("model matrix", MODEL_MATRIX, matrix, NUMERICAL)]
