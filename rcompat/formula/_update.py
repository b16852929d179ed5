"""R's ``update``, of a formula and of a fitted model."""

import importlib
from typing import Any

from ..base._call import Call, r_function
from ..base._errors import ArgumentError
from ..base._table import as_table
from ._parser import parse_formula
from ._syntax import RANGE, Formula, Node, Parentheses, deparse, precedence, replace_dot
from ._terms import expand_terms, terms_of


@r_function("stats::update")
def update(object: Any, formula_: str | None = None, **changes: Any) -> Any:
    """R's ``update``: a changed formula, or a model fitted again with changed arguments.

    In the new formula, ``.`` stands for what the old one had on that side. An argument set to None
    goes back to its default.
    """
    formula = changes.pop("formula", None) if formula_ is None else formula_
    if isinstance(object, str):
        if changes or formula is None:
            raise TypeError("update() of a formula takes one other formula and nothing else")
        return update_formula(object, formula)
    call = getattr(object, "call", None)
    if not isinstance(call, Call):
        raise TypeError(f"update() does not apply to {type(object).__name__}")
    if absent := [name for name in call._left_out if name not in changes]:
        raise ArgumentError(f"a stored model does not keep {absent}; pass them to update()")
    arguments = call.arguments | changes
    if formula is not None:
        if "formula" not in call.arguments:
            raise ArgumentError("this model was not fitted by a formula")
        data = as_table(call.arguments.get("data", arguments.get("data")))
        old = expand_terms(call.arguments["formula"], data.names).formula
        arguments["formula"] = update_formula(old, formula)
    function = getattr(importlib.import_module("rcompat"), call.function)
    reset = {name for name, value in changes.items() if value is None and name in call.arguments}
    return function(**{name: value for name, value in arguments.items() if name not in reset})


def update_formula(old: str, new: str) -> str:
    """R's ``update.formula``: the result is a plain sum of terms."""
    before, after = parse_formula(old), parse_formula(new)
    response = after.response or before.response
    if after.response is not None and before.response is not None:
        response = replace_dot(after.response, before.response, inside_calls=True)
    right = replace_dot(after.right, before.right, inside_calls=True)
    terms = terms_of(Formula(response, right), None)
    variables = list(map(_as_term, terms.expressions))
    parts = [":".join(variables[i] for i in term) for term in terms.members]
    parts += (variables[i] for i in terms.offsets)
    text = " + ".join(parts or ["1"]) + ("" if terms.intercept else " - 1")
    return f"~{text}" if response is None else f"{deparse(response)} ~ {text}"


def _as_term(variable: Node) -> str:
    # R leaves these parentheses out, so that `x + (z > 1)` turns into the one variable `x + z > 1`.
    return deparse(Parentheses(variable) if precedence(variable) < RANGE else variable)
