"""Each function's arguments, their order and their defaults, against R's `formals`."""

import inspect
import re
from pathlib import Path

import pytest

import rcompat
from parity._compare._finding import counterpart_of
from rcompat.base._call import r_name
from tests.parity.support import older_formals, r_eval
from tests.r_packages import REFERENCE_R, r_is_at_least, require_r_packages

pytestmark = pytest.mark.live

# A default as text if it is a constant, or the first of a choice; NA if R computes or lacks it.
FORMALS = """
original <- %s
# A primitive shows its arguments only to `args`, and `seq` leaves them all to its default method.
if (identical(original, seq)) original <- seq.default
vapply(formals(args(original)), function(default) {
  if (identical(default, quote(expr = ))) return(NA_character_)
  if (is.call(default) && identical(default[[1]], quote(c)) && is.character(default[[2]])) {
    default <- default[[2]]
  }
  value <- if (!length(all.vars(default))) try(eval(default, baseenv()), silent = TRUE)
  if (inherits(value, "try-error")) value <- NULL
  if (is.null(default)) "NULL" else if (!is.atomic(value) || length(value) != 1) NA_character_
  else if (is.numeric(value)) sprintf("%%.17g", as.double(value)) else as.character(value)
}, "")
"""
# R asks whether these were given, and so acts otherwise than with their default written out.
NONE_IF_NOT_GIVEN = {
    "step": {"direction"},
    "stepAIC": {"direction"},
    "rgamma": {"rate"},
    "rchisq": {"ncp"},
    "rbeta": {"ncp"},
    "log": {"base"},
    "seq": {"from_", "to"},
}
DIFFERENCES = Path(__file__).parents[2] / "docs" / "differences.md"


def mirrored():
    """The public functions that have an R original and a counterpart."""
    for name in rcompat.__all__:
        function = getattr(rcompat, name)
        if "::" in getattr(function, "_r_original", ""):
            try:
                yield pytest.param(function, counterpart_of(function), id=name)
            except TypeError:
                yield pytest.param(function, None, id=name)


def as_r_text(default):
    if isinstance(default, bool):
        return str(default).upper()
    return f"{default:.17g}" if isinstance(default, int | float) else default


def mismatches(function, counterpart):
    """Python's name for each argument in which the two signatures differ."""
    parameters = inspect.signature(function).parameters
    renamed = counterpart.renamed if counterpart else {}
    python_name = {renamed.get(name, r_name(name)): name for name in parameters}
    methods = []
    for source in (counterpart and counterpart.formals) or (function._r_original,):
        require_r_packages(*re.findall(r"([\w.]+)::", source))
        found = r_eval(FORMALS % source)
        names = [python_name.get(name, name.replace(".", "_")) for name in found["names"] or ()]
        methods.append({n: d for n, d in zip(names, found["values"]) if n != "___"})
    defaults = {name: d for method in reversed(methods) for name, d in method.items()}

    named = {n: p for n, p in parameters.items() if p.kind not in (p.VAR_KEYWORD, p.VAR_POSITIONAL)}
    differing = (set(defaults) ^ set(named)) - {"ax"}  # every plot takes Matplotlib's axes
    for name in set(defaults) & set(named):
        ours = named[name].default
        if ours is None and name in NONE_IF_NOT_GIVEN.get(function.__name__, ()):
            continue
        if defaults[name] not in (None, "NULL") and as_r_text(ours) != defaults[name]:
            differing.add(name)
        if defaults[name] == "NULL" and ours is not None:
            differing.add(name)
    positional = [n for n, p in named.items() if p.kind is p.POSITIONAL_OR_KEYWORD]
    shared = [name for name in methods[0] if name in positional]
    return differing | {a for a, b in zip(shared, (n for n in positional if n in shared)) if a != b}


@pytest.mark.parametrize("function, counterpart", list(mirrored()))
def test_signature_is_rs(function, counterpart):
    exceptions = set(counterpart.exceptions) if counterpart else set()
    rows = [line for line in DIFFERENCES.read_text().splitlines() if line.startswith("|")]
    for name in exceptions:
        assert any(f"`{function.__name__}`" in row and f"`{name}`" in row for row in rows)
    if not r_is_at_least(REFERENCE_R):
        exceptions |= set(older_formals().get(function.__name__, ()))
    assert mismatches(function, counterpart) == exceptions - {"ax"}
