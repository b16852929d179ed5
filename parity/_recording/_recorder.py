"""The recorder as one file of base R: its code, and what the declarations say to record."""

import inspect
import json
import re
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import rcompat
from rcompat import declarations

from .._compare._arguments import positional_names
from .._compare._finding import counterpart_of, goes_by_class
from .._compare._request import questions_for
from ._folder import FORMAT
from ._lacking import LACKING
from ._record import MEMORY

_HERE = Path(__file__).parent
_SOURCES = (_HERE.parent / "_r" / "probes.R", _HERE.parent / "_r" / "arithmetic.R")
#: A probe that holds none of these only reads the result.
_COMPUTES = re.compile(
    r"newdata|<<-|model\.(frame|matrix)"
    r"|\b(predict|summary|print|vcov|prune|coef|residuals|fitted|logLik|importance|anova)\("
    r"|\b(gbm\.perf|gbm\.more|varImp)\("
)
_HEADER = """\
# The recorder of rcompat {version}. It needs R 4.2 or later, and no package.
#
#   source("recorder.R")
#   parity_record("analysis.R", "recording")    # also .Rmd and .qmd; args = c(...) for the script
#
# This runs the unchanged script with Rscript, in the current folder, and notes each call of a
# function that rcompat mirrors. `parity verify recording` then checks those calls in Python.
# The recording holds the script's data. Licence: GPL-2.0-or-later.
"""


def recorder_text() -> str:
    """Sourced in R, it defines ``parity_record`` and nothing else."""
    version = rcompat.__version__
    constants = {"FORMAT": FORMAT, "VERSION": version, "MEMORY": MEMORY, "DECLARED": _declared()}
    parts = [
        _HEADER.format(version=version),
        "parity_record <- local(envir = new.env(parent = baseenv(), size = 1500L), {\n",
        *(path.read_text("utf-8") for path in (*sorted((_HERE / "r").glob("*.R")), *_SOURCES)),
        *(f"{name} <- {_in_r(value)}\n" for name, value in constants.items()),
        "parity_record\n})\n",
    ]
    return "\n".join(parts)


def _declared() -> dict[str, Any]:
    mirrors = [declared for declared in declarations.functions() if declared.package]
    steps: dict[str, dict[str, Any]] = defaultdict(dict)
    names: dict[str, tuple[str, ...]] = defaultdict(tuple)
    subjects: dict[str, tuple[Any, set[Any]]] = {}
    for declared in mirrors:
        names[str(declared.package)] += (declared.r_name,)
        if declared.is_step:
            steps[str(declared.package)][declared.r_name] = _step(declared)
            subjects[declared.name] = declared.function, {declared.package}
    for result in declarations.classes():
        packages = {str(it.package) for it in mirrors if result in it.family.results}
        subjects[result.name] = result, packages
    lists: list[dict[str, Any]] = []
    listed = {}
    for name, (subject, packages) in subjects.items():
        if (questions := _questions(subject)) not in lists:
            lists.append(questions)
        packages = packages - {"base", "stats"} | set(counterpart_of(subject).packages)
        listed[name] = {"questions": lists.index(questions) + 1, "packages": (*sorted(packages),)}
    return {
        "steps": steps,
        "names": names,
        "packages": tuple(sorted({*names, "graphics", "utils", "methods"})),
        "classes": {r: result.name for result in declarations.classes() for r in result.r_classes},
        "lacking": {
            package: tuple(name for name in listing.split() if name not in names.get(package, ()))
            for package, listing in LACKING.items()
        },
        "subjects": listed,
        "questions": lists,
    }


def _step(declared: declarations.Function) -> dict[str, Any]:
    positional = positional_names(declared.function)
    is_verb = declared.family.name == "base" or declared.name == "update"
    return {
        "name": declared.name,
        "r_name": declared.r_name,
        "original": declared.original,
        "parameters": tuple(positional),
        "is_verb": is_verb,
        "takes_formula": declared.name == "update"
        or "data" in inspect.signature(declared.function).parameters,
        "goes_by_class": goes_by_class(declared.function),
    }


def _questions(subject: Any) -> dict[str, Any]:
    """The quick ones come first, as they are asked however little time is left."""
    questions = {
        key: question
        | {
            "is_quick": subject is rcompat.summary
            or not (question["hides_call"] or _COMPUTES.search(question["text"])),
            "predicts": "newdata" in question["text"],
        }
        for key, question in questions_for(subject).items()
    }
    return dict(sorted(questions.items(), key=lambda item: not item[1]["is_quick"]))


def _in_r(value: Any, indent: str = "") -> str:
    """A dict or list is R's list, and a tuple a vector of text."""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int):
        return f"{value}L"
    if isinstance(value, str):
        return json.dumps(value)
    if isinstance(value, tuple):
        return f"c({', '.join(map(_in_r, value))})" if value else "character()"
    inner = indent + "  "
    if isinstance(value, Mapping):
        items = [f"{_in_r(name)} = {_in_r(item, inner)}" for name, item in value.items()]
    else:
        items = [_in_r(item, inner) for item in value]
    if not any("list(" in item[:40] for item in items):
        return f"list({', '.join(items)})"
    return f"list(\n{inner}" + f",\n{inner}".join(items) + f"\n{indent})"
