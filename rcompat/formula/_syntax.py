"""The tree of an R expression, and its text as R would print it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, TypeAlias

(OR, AND, NOT, COMPARISON, SUM, PRODUCT, SPECIAL, RANGE, SIGN, POWER, ATOM) = range(11)
PRECEDENCE = {
    "|": OR,
    "&": AND,
    **dict.fromkeys(("==", "!=", "<", "<=", ">", ">="), COMPARISON),
    **dict.fromkeys(("+", "-"), SUM),
    **dict.fromkeys(("*", "/"), PRODUCT),
    **dict.fromkeys(("%in%", "%%", "%/%"), SPECIAL),
    ":": RANGE,
    "^": POWER,
}
_UNSPACED = frozenset(("/", "%%", "%/%", ":", "^"))

CONSTANTS = frozenset(
    ("TRUE", "FALSE", "NULL", "Inf", "NaN", "NA", "NA_real_", "NA_integer_", "NA_character_")
)
RESERVED = frozenset(
    ("if", "else", "repeat", "while", "function", "for", "next", "break", "in", "NA_complex_")
)
ESCAPES = {"a": "\a", "b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "v": "\v", "\\": "\\"}
_ESCAPED = {code: f"\\{code:03o}" for code in (*range(32), 127)} | {
    ord(character): f"\\{letter}" for letter, character in ESCAPES.items()
}


@dataclass(frozen=True)
class Name:
    name: str


@dataclass(frozen=True)
class Number:
    """``spelling`` gives R this very ``value`` again."""

    value: float
    spelling: str
    label: str
    integer: bool = False


@dataclass(frozen=True)
class Text:
    value: str


@dataclass(frozen=True)
class Constant:
    word: str


@dataclass(frozen=True)
class Parentheses:
    inner: Node


@dataclass(frozen=True)
class Unary:
    operator: str
    operand: Node


@dataclass(frozen=True)
class Chain:
    """Operators of one precedence, applied from the left. A long sum is thus wide, not deep."""

    operands: tuple[Node, ...]
    operators: tuple[str, ...]


@dataclass(frozen=True)
class Apply:
    """A function call. ``keywords`` has None for each argument that is given by position."""

    function: str
    arguments: tuple[Node, ...]
    keywords: tuple[str | None, ...]


@dataclass(frozen=True)
class Select:
    """``bracket`` is ``$``, ``[`` or ``[[``. An index that is left empty is None."""

    whole: Node
    bracket: str
    indices: tuple[Node | None, ...]


Node: TypeAlias = Name | Number | Text | Constant | Parentheses | Unary | Chain | Apply | Select


@dataclass(frozen=True, eq=False)
class Formula:
    response: Node | None
    right: Node

    def __str__(self) -> str:
        right = deparse(self.right)
        return f"~{right}" if self.response is None else f"{deparse(self.response)} ~ {right}"


def children(node: Node) -> tuple[Node, ...]:
    match node:
        case Parentheses(inner) | Unary(_, inner):
            return (inner,)
        case Chain(parts, _) | Apply(_, parts, _):
            return parts
        case Select(whole, _, indices):
            return (whole, *(index for index in indices if index is not None))
    return ()


def names_in(node: Node) -> Iterator[str]:
    """R's ``all.vars``, with repeats."""
    if isinstance(node, Name):
        yield node.name
    for child in children(node):
        yield from names_in(child)


def precedence(node: Node) -> int:
    if isinstance(node, Unary):
        return NOT if node.operator == "!" else SIGN
    return PRECEDENCE[node.operators[0]] if isinstance(node, Chain) else ATOM


def sum_of(parts: list[Node]) -> Node:
    return parts[0] if len(parts) == 1 else Chain(tuple(parts), ("+",) * (len(parts) - 1))


def replace_dot(node: Node, replacement: Node, inside_calls: bool) -> Node:
    """Put ``replacement`` for each ``.``, in parentheses where an operator would split it."""

    def visit(part: Node, needed: int) -> Node:
        match part:
            case Name("."):
                return Parentheses(replacement) if precedence(replacement) < needed else replacement
            case Parentheses(inner):
                return Parentheses(visit(inner, OR))
            case Unary(operator, operand):
                return Unary(operator, visit(operand, precedence(part)))
            case Chain(operands, operators):
                level = precedence(part)
                return Chain(
                    tuple(
                        visit(operand, level + (operator != "+"))
                        for operand, operator in zip(operands, (operators[0], *operators))
                    ),
                    operators,
                )
            case Apply(function, arguments, keywords) if inside_calls:
                return Apply(function, tuple(visit(item, OR) for item in arguments), keywords)
            case Select(whole, bracket, indices) if inside_calls:
                return Select(visit(whole, ATOM), bracket, indices)
        return part

    return visit(node, OR)


def deparse(node: Node, style: Literal["code", "name", "label"] = "code") -> str:
    """The text of a tree.

    As "code" it keeps every bit of its numbers. As the "name" of a frame's variable they have R's
    15 digits, and in the "label" of a term they also lose their ``L``.
    """
    match node:
        case Name(name):
            return quote_name(name)
        case Number():
            return (
                node.spelling
                if style == "code" or (style == "name" and node.integer)
                else node.label
            )
        case Text(value):
            return _quoted(value, '"')
        case Constant(word):
            return "NA" if style == "label" and word.startswith("NA_") else word
        case Parentheses(inner):
            return f"({deparse(inner, style)})"
        case Unary(operator, operand):
            return operator + deparse(operand, style)
        case Chain(operands, operators):
            pieces = [deparse(operands[0], style)]
            for operator, operand in zip(operators, operands[1:]):
                pieces.append(operator if operator in _UNSPACED else f" {operator} ")
                pieces.append(deparse(operand, style))
            return "".join(pieces)
        case Select(whole, bracket, indices):
            inside = ", ".join("" if index is None else deparse(index, style) for index in indices)
            return deparse(whole, style) + bracket + inside + "]" * bracket.count("[")
    arguments = [
        ("" if keyword is None else f"{quote_name(keyword)} = ") + deparse(argument, style)
        for keyword, argument in zip(node.keywords, node.arguments)
    ]
    return f"{node.function}({', '.join(arguments)})"


def is_syntactic(name: str) -> bool:
    """Whether R reads this as a name without backticks."""
    starts_well = name[:1].isalpha() or (name[:1] == "." and not name[1:2].isdecimal())
    return (
        starts_well
        and all(letter.isalpha() or letter.isdecimal() or letter in "._" for letter in name)
        and name not in CONSTANTS
        and name not in RESERVED
    )


def quote_name(name: str) -> str:
    """A column's name as it must be written in a formula."""
    return name if is_syntactic(name) else _quoted(name, "`")


def _quoted(text: str, quote: str) -> str:
    return quote + text.translate(_ESCAPED).replace(quote, "\\" + quote) + quote
