"""A formula rewritten by another, in which ``.`` stands for the old one's sides."""

from ._parser import parse_formula
from ._syntax import RANGE, Formula, Node, Parentheses, deparse, precedence, replace_dot
from ._terms import terms_of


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
