"""Saved calls as text, laid out as R's ``deparse`` does. Nothing here evaluates them."""

import math
from collections.abc import Sequence
from typing import Any

from ..base._call import Call
from ..base._labels import label
from ..formula import _syntax as syntax
from ..robject import NA_INTEGER, NULL, RObject, check_nesting, require

_ASSIGNMENT, _TILDE, _MEMBER = syntax.OR - 2, syntax.OR - 1, syntax.ATOM
_PRECEDENCE = (
    syntax.PRECEDENCE
    | {"<-": _ASSIGNMENT, "~": _TILDE, "||": syntax.OR, "&&": syntax.AND}
    | dict.fromkeys(("$", "@", "::", ":::"), _MEMBER)
)
_PREFIXES = {"-": syntax.SIGN, "+": syntax.SIGN, "!": syntax.NOT, "~": _TILDE}
_UNSPACED = frozenset(("/", "^", ":", "%%", "%/%", "$", "@", "::", ":::"))
_BRACKETS = {"[": "]", "[[": "]]"}
_NA_NAMES = {"integer": "NA_integer_", "double": "NA_real_", "character": "NA_character_"}
#: ``do.call`` puts the data itself into a call. Longer values are shown by their type alone.
_LONGEST_SHOWN = 100
_MOST_BYTES = 10_000_000
_USUAL_WIDTH = 60


def code_of(node: RObject) -> str:
    """One line, whose numbers keep every bit."""
    return _Writer(math.inf, exact=True).lines_of(node)[0]


def call_of(
    node: RObject,
    function: str,
    *,
    width: int = _USUAL_WIDTH,
    separator: str = "\n",
    plain: bool = False,
    names_first: bool = True,
) -> Call | None:
    """A model's call, as its print method shows it; the arguments are R code.

    Lines break after ``width``. ``plain`` is ``dput(control = NULL)``, which marks no integer.
    """
    if node.kind != "language":
        return None
    arguments = {
        (tag or str(position)).replace(".", "_"): code_of(value)
        for position, (tag, value) in enumerate(zip(node.tags[1:], node.value[1:]), start=1)
    }
    shown = RObject(node.kind, node.value)
    shown.tags = node.tags if names_first else [None, None, *node.tags[2:]]
    return Call(function, arguments, separator.join(_Writer(width, plain).lines_of(shown)))


def argument_of(call: RObject, name: str) -> RObject:
    return call.value[call.tags.index(name)] if name in call.tags else NULL


def function_of(node: RObject) -> str | None:
    is_named = node.kind == "language" and node.value[0].kind == "symbol"
    return node.value[0].value if is_named else None


def _binding(node: RObject) -> int | None:
    """How tightly an operator between two operands binds; None for anything else."""
    name = function_of(node)
    if name is None or node.length != 3:
        return None
    is_special = len(name) > 1 and name[0] == name[-1] == "%"
    return syntax.SPECIAL if is_special else _PRECEDENCE.get(name)


def _prefix_binding(node: RObject) -> int | None:
    if node.kind in ("integer", "double") and node.length == 1 and node.doubles()[0] < 0:
        return syntax.SIGN
    return _PREFIXES.get(function_of(node) or "") if node.length == 2 else None


class _Writer:
    def __init__(self, width: float, plain: bool = False, exact: bool = False) -> None:
        self._width, self._plain, self._exact = width, plain, exact
        self._lines: list[list[str]] = [[]]
        self._column = self._indent = self._depth = self._total = 0

    def lines_of(self, node: RObject) -> list[str]:
        self._node(node)
        return ["".join(pieces) for pieces in self._lines]

    def _put(self, text: str) -> None:
        if not self._lines[-1]:
            text = "    " * min(self._indent, 4) + "  " * (self._indent - 4) + text
        self._lines[-1].append(text)
        self._column += (size := len(text.encode()))
        self._total += size
        require(self._total <= _MOST_BYTES, "a call is absurdly long")

    def _break_if_full(self, indented: bool) -> bool:
        """Gives whether the current construct has now indented its lines; it does so once."""
        if self._column <= self._width:
            return indented
        self._indent += not indented
        self._lines.append([])
        self._column = 0
        return True

    def _node(self, node: RObject, enclosed: bool = False) -> None:
        self._depth += 1
        check_nesting(self._depth)
        if enclosed:
            self._put("(")
        if node.kind == "symbol":
            self._put(node.value and syntax.quote_name(node.value))
        elif node.kind == "language":
            self._call(node)
        else:
            self._constant(node)
        if enclosed:
            self._put(")")
        self._depth -= 1

    def _call(self, node: RObject) -> None:
        name, (head, *parts), tags = function_of(node), node.value, node.tags[1:]
        if _binding(node) is not None:
            self._operations(node)
        elif name is not None and (strength := _prefix_binding(node)) is not None:
            self._put(name)
            self._node(parts[0], _is_weaker(_binding(parts[0]), strength))
        elif name == "(" and len(parts) == 1:
            self._node(parts[0], enclosed=True)
        elif name in _BRACKETS and parts:
            self._node(parts[0], _is_weaker(_binding(parts[0]), _MEMBER))
            self._arguments(name, tags[1:], parts[1:], _BRACKETS[name])
        elif name == "function" and len(parts) > 1 and parts[0].kind in ("pairlist", "NULL"):
            self._arguments("function(", parts[0].tags, parts[0].value or (), ") ", formal=True)
            self._node(parts[1])
        else:
            self._node(head)
            self._arguments("(", tags, parts, ")")

    def _operations(self, node: RObject) -> None:
        """A loop takes the left operands, since a long sum is as deep as it is long."""
        chain = []
        while True:
            chain.append((node, strength := _binding(node) or 0))
            node = node.value[1]
            needed = strength + (strength == syntax.POWER)
            if _binding(node) is None or _is_weaker(_binding(node), needed):
                break
        self._node(node, _binding(node) is not None or _is_weaker(_prefix_binding(node), needed))
        for operation, strength in reversed(chain):
            name, right = operation.value[0].value, operation.value[2]
            self._put(name if name in _UNSPACED else f" {name} ")
            indented = name not in _UNSPACED and name != "<-" and self._break_if_full(False)
            self._node(right, _is_weaker(_binding(right), strength + (strength != syntax.POWER)))
            self._indent -= indented

    def _arguments(
        self,
        opening: str,
        tags: Sequence[str | None],
        values: Sequence[RObject],
        closing: str,
        formal: bool = False,
    ) -> None:
        self._put(opening)
        indented = False
        for position, (tag, value) in enumerate(zip(tags, values)):
            if position:
                self._put(", ")
                indented = self._break_if_full(indented)
            if tag:
                lacks_default = formal and value.kind == "symbol" and not value.value
                self._put(syntax.quote_name(tag) + " = " * (not lacks_default))
            self._node(value)
        self._indent -= indented
        self._put(closing)

    def _constant(self, node: RObject) -> None:
        is_short = node.length <= _LONGEST_SHOWN and node.attributes.keys() <= {"names"}
        names = (is_short and node.names) or (None,) * node.length
        if node is NULL:
            self._put("NULL")
        elif is_short and node.kind == "list":
            self._arguments("list(", names, node.value, ")")
        elif not is_short or node.kind not in ("logical", *_NA_NAMES):
            self._put(f"<{(*node.classes, node.kind)[0]}>")
        elif node.length == 1 and not names[0]:
            self._put(self._cell(node.kind, node.value[0]))
        elif node.length == 0:
            self._put(f"{node.kind.replace('double', 'numeric')}(0)")
        elif node.kind == "integer" and not any(names) and _is_range(node.value.tolist()):
            self._put(f"{node.value[0]}:{node.value[-1]}")
        else:
            cells = [RObject(node.kind, node.value[at : at + 1]) for at in range(node.length)]
            self._arguments("c(", names, cells, ")")

    def _cell(self, kind: str, value: Any) -> str:
        if value is None or value != value or (kind != "double" and value == NA_INTEGER):
            return "NA" if self._plain else _NA_NAMES.get(kind, "NA")
        if kind == "character":
            return syntax.deparse(syntax.Text(value))
        if kind == "double":
            short = label(value)
            return f"{value:.17g}" if self._exact and float(short) != value else short
        return label(bool(value)) if kind == "logical" else f"{value}{'' if self._plain else 'L'}"


def _is_weaker(binding: int | None, needed: int) -> bool:
    return binding is not None and binding < needed


def _is_range(values: list[int]) -> bool:
    return values == list(range(values[0], values[0] + len(values)))
