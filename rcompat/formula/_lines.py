"""A long formula in the lines that R's ``deparse`` gives."""

from collections.abc import Iterable

from ._parser import parse_formula
from ._syntax import Apply, Chain, Node, Parentheses, Unary, deparse, quote_name

#: A line ends at the first chance after it has passed this many bytes.
_CUTOFF = 60
_NEVER_BROKEN = ("/", "%%", "%/%", ":", "^")


def formula_lines(formula: str) -> list[str]:
    parsed, lines = parse_formula(formula), [""]
    if parsed.response is not None:
        _write(lines, parsed.response, 0)
    lines[-1] += " ~ "
    _write(lines, parsed.right, _break_if_long(lines, 0, 1))
    return lines


def _break_if_long(lines: list[str], depth: int, deeper: int) -> int:
    """The depth of what follows: ``deeper`` on a new line, else ``depth``."""
    if len(lines[-1].encode()) <= _CUTOFF:
        return depth
    lines.append("    " * min(deeper, 4) + "  " * max(deeper - 4, 0))
    return deeper


def _write(lines: list[str], node: Node, depth: int) -> None:
    match node:
        case Parentheses(inner):
            lines[-1] += "("
            _write(lines, inner, depth)
            lines[-1] += ")"
        case Unary(operator, operand):
            lines[-1] += operator
            _write(lines, operand, depth)
        case Chain(operands, operators):
            _write(lines, operands[0], depth)
            for operator, operand in zip(operators, operands[1:]):
                tight = operator in _NEVER_BROKEN
                lines[-1] += operator if tight else f" {operator} "
                _write(lines, operand, depth if tight else _break_if_long(lines, depth, depth + 1))
        case Apply(function, arguments, keywords):
            lines[-1] += f"{function}("
            _write_arguments(lines, zip(keywords, arguments), depth)
            lines[-1] += ")"
        case _:
            lines[-1] += deparse(node)


def _write_arguments(
    lines: list[str], arguments: Iterable[tuple[str | None, Node]], depth: int
) -> None:
    reached = depth
    for position, (keyword, argument) in enumerate(arguments):
        if position:
            lines[-1] += ", "
            reached = _break_if_long(lines, reached, depth + 1)
        lines[-1] += "" if keyword is None else f"{quote_name(keyword)} = "
        _write(lines, argument, reached)
