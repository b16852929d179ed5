"""Formulas, calls and small functions as R's language objects.

R may evaluate these one day. So text becomes code only through the parser of formulas, which knows
a fixed list of harmless functions; what it refuses becomes a bare name.
"""

import re
from collections.abc import Iterator, Mapping

import numpy as np

from .. import declarations
from ..base._call import Call, r_name
from ..base._errors import FormulaError
from ..formula import _syntax as syntax
from ..formula._parser import parse_expression, parse_formula
from ..robject import (
    NULL,
    Closure,
    Environment,
    RObject,
    call,
    doubles,
    environment,
    integers,
    logicals,
    pairlist,
    strings,
    symbol,
    with_attributes,
)

_CONSTANTS = {
    "TRUE": logicals([True]),
    "FALSE": logicals([False]),
    "NULL": NULL,
    "Inf": doubles([np.inf]),
    "NaN": RObject("double", np.array([np.nan])),
    "NA": logicals([np.nan]),
    "NA_real_": doubles([np.nan]),
    "NA_integer_": integers([np.nan]),
    "NA_character_": strings([None]),
}
#: Arguments that rcompat takes as the text of an expression in the data's columns.
_EXPRESSIONS = ("subset", "weights", "offset")
_CALL = re.compile(r"(?:\w+::)?([\w.]+)\((.*)\)", re.S)
_KEYWORD = re.compile(r"\s*(?:([\w.]+) = )?(.*)", re.S)
_QUOTED_OR_MARK = re.compile(r"""(["'`])(?:\\.|(?!\1)[^\\])*\1|[][(){},]""", re.S)
_DEEPEST_ARGUMENT = 4


def expression(node: syntax.Node) -> RObject:
    match node:
        case syntax.Name(name):
            return symbol(name)
        case syntax.Number():
            return (integers if node.integer else doubles)([node.value])
        case syntax.Text(text):
            return strings(text)
        case syntax.Constant(word):
            return _CONSTANTS[word]
        case syntax.Parentheses(inner):
            return call("(", expression(inner))
        case syntax.Unary(operator, operand):
            return call(operator, expression(operand))
        case syntax.Chain(operands, operators):
            whole = expression(operands[0])
            for operator, operand in zip(operators, operands[1:]):
                whole = call(operator, whole, expression(operand))
            return whole
        case syntax.Select(source, bracket, indices):
            parts = (symbol("") if index is None else expression(index) for index in indices)
            return call(bracket, expression(source), *parts)
    return tagged_call(node.function, list(zip(node.keywords, map(expression, node.arguments))))


def tagged_call(function: str, arguments: list[tuple[str | None, RObject]]) -> RObject:
    """``function`` may name its package, with two or three colons."""
    parts = re.split("(:::?)", function)
    head = call(parts[1], symbol(parts[0]), symbol(parts[2])) if parts[1:] else symbol(function)
    found = call(head, *(value for _, value in arguments))
    found.tags = [None, *(tag for tag, _ in arguments)]
    return found


def formula_object(text: str, variables: Mapping[str, RObject] | None = None) -> RObject:
    """R looks among ``variables``, and then in its workspace, for names that the data lacks."""
    home = _enclosure(variables, environment())
    return with_attributes(_tilde(text), {"class": strings("formula"), ".Environment": home})


def call_object(made: Call | None, function: str) -> RObject:
    """A model's call as it prints. Data and other bulky arguments are their own names."""
    shown = _CALL.fullmatch(repr(made))
    return tagged_call(function, _arguments(shown[2], 1) if shown else [])


def forwarder(owner: RObject, name: str, variables: Mapping[str, RObject] | None = None) -> RObject:
    """``function(...) owner$name(...)``, which stands for one of R's own functions."""
    home = _enclosure(variables, environment("base"))
    body = call(call("$", owner, symbol(name)), symbol("..."))
    return RObject("closure", Closure(pairlist({"...": symbol("")}), body, home))


def _enclosure(variables: Mapping[str, RObject] | None, parent: RObject) -> RObject:
    if not variables:
        return parent
    return RObject("environment", Environment(variables=dict(variables), parent=parent))


def _tilde(text: str) -> RObject:
    parsed = parse_formula(text)
    sides = (side for side in (parsed.response, parsed.right) if side is not None)
    return call("~", *map(expression, sides))


def _arguments(text: str, depth: int) -> list[tuple[str | None, RObject]]:
    pairs = (match.groups() for piece in _pieces(text) if (match := _KEYWORD.match(piece)))
    return [(tag, _argument(tag, code.strip(), depth)) for tag, code in pairs if code.strip()]


def _pieces(text: str) -> Iterator[str]:
    """The text between the commas that no bracket or quote encloses."""
    start = level = 0
    for mark in _QUOTED_OR_MARK.finditer(text):
        level += (mark[0] in "([{") - (mark[0] in ")]}")
        if mark[0] == "," and level == 0:
            yield text[start : mark.start()]
            start = mark.end()
    yield text[start:]


def _argument(tag: str | None, code: str, depth: int) -> RObject:
    try:
        node = parse_expression(code)
        if tag in _EXPRESSIONS and isinstance(node, syntax.Text):
            node = parse_expression(node.value)
        return expression(node)
    except FormulaError:
        pass
    try:
        return _tilde(code)
    except FormulaError:
        pass
    inner = _CALL.fullmatch(code) if depth < _DEEPEST_ARGUMENT else None
    if inner and (inner[1] == "list" or _is_setting(inner[1])):
        return tagged_call(inner[1], _arguments(inner[2], depth + 1))
    return symbol(r_name(tag or "x"))


def _is_setting(name: str) -> bool:
    """A learner's helper, such as ``binomial`` or ``rpart.control``."""
    declared = declarations.function_of(name)
    return bool(declared and declared.family.learners and not declared.is_step)
