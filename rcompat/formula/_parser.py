"""Parses formulas and expressions, by precedence climbing.

A tree from here holds no call outside `FUNCTIONS`, so neither does the text printed from it.
"""

import functools
from typing import Any

from ..base._errors import FormulaError
from ._functions import function_named
from ._limits import MAX_NESTING, check_limit
from ._syntax import (
    COMPARISON,
    NOT,
    OR,
    POWER,
    PRECEDENCE,
    SIGN,
    Apply,
    Chain,
    Formula,
    Name,
    Node,
    Parentheses,
    Select,
    Text,
    Unary,
    children,
    deparse,
)
from ._tokens import Token, tokenise, unexpected


def parse_formula(code: Any) -> Formula:
    if not isinstance(code, str):
        raise FormulaError(f"a formula must be text such as 'y ~ x', not {type(code).__name__}")
    return _parse_formula(code)


@functools.lru_cache(maxsize=256)
def _parse_formula(code: str) -> Formula:
    parser = _Parser(code)
    response = None if parser.upcoming.text == "~" else parser.whole_expression()
    if not parser.upcoming.text:
        raise FormulaError(f"a formula needs a '~', but {code[:60]!r} has none")
    parser.expect("~")
    right = parser.whole_expression()
    parser.expect("")
    return Formula(response, right)


@functools.lru_cache(maxsize=256)
def parse_expression(code: str) -> Node:
    parser = _Parser(code)
    node = parser.whole_expression()
    parser.expect("")
    return node


def canonical_text(code: str) -> str:
    """A formula or expression as R prints it. R can be given this: it calls only our functions."""
    is_formula = any(token.text == "~" for token in tokenise(code))
    return str(parse_formula(code)) if is_formula else deparse(parse_expression(code))


class _Parser:
    def __init__(self, code: str) -> None:
        self._code = code
        self._tokens = tokenise(code)
        self._position = 0
        self._depth = 0

    @property
    def upcoming(self) -> Token:
        return self._tokens[self._position]

    def expect(self, text: str) -> None:
        if not self._accept(text):
            raise unexpected(self.upcoming, self._code)

    def whole_expression(self) -> Node:
        node = self._expression(OR)
        # Every later stage recurses over the tree, which can be deeper than the parser went.
        layer, height = [node], 0
        while layer := [child for part in layer for child in children(part)]:
            height += 1
        check_limit(height, MAX_NESTING, "levels of nesting")
        return node

    def _accept(self, text: str) -> bool:
        found = self.upcoming.text == text
        self._position += found
        return found

    def _expression(self, weakest: int) -> Node:
        """An operand and all operators after it that bind at least as tightly as ``weakest``."""
        check_limit(self._depth, MAX_NESTING, "levels of nesting")
        self._depth += 1
        node = self._operand()
        while (level := PRECEDENCE.get(self.upcoming.text, -1)) >= weakest:
            operands: list[Node] = [node]
            operators: list[str] = []
            while PRECEDENCE.get(self.upcoming.text) == level:
                if operators and level == COMPARISON:
                    raise unexpected(self.upcoming, self._code)
                operators.append(self.upcoming.text)
                self._position += 1
                operands.append(self._expression(level if level == POWER else level + 1))
            node = Chain(tuple(operands), tuple(operators))
        self._depth -= 1
        return node

    def _operand(self) -> Node:
        token = self.upcoming
        if not token.text:
            raise unexpected(token, self._code)
        self._position += 1
        if token.text in ("+", "-", "!"):
            return Unary(token.text, self._expression(NOT if token.text == "!" else SIGN))
        node = self._primary(token)
        while self.upcoming.text in ("$", "["):
            node = self._selection(node)
        return node

    def _selection(self, whole: Node) -> Node:
        if self._accept("$"):
            match self.upcoming.operand:
                case Name(member) | Text(member) if member:
                    self._position += 1
                    return Select(whole, "$", (Name(member),))
            raise unexpected(self.upcoming, self._code)
        self.expect("[")
        bracket = "[[" if self._accept("[") else "["
        indices: list[Node | None] = []
        while not indices or self._accept(","):
            indices.append(None if self.upcoming.text in (",", "]") else self._expression(OR))
        for _ in bracket:
            self.expect("]")
        return Select(whole, bracket, tuple(indices))

    def _primary(self, token: Token) -> Node:
        if token.text == "(":
            inner = self._expression(OR)
            self.expect(")")
            return Parentheses(inner)
        if (isinstance(token.operand, Name) or "::" in token.text) and self._accept("("):
            return self._call(token.text)
        if token.operand is None:
            raise unexpected(token, self._code)
        return token.operand

    def _call(self, function: str) -> Node:
        function_named(function)
        arguments: list[Node] = []
        keywords: list[str | None] = []
        while not self._accept(")"):
            if arguments:
                self.expect(",")
            keywords.append(self._keyword())
            arguments.append(self._expression(OR))
        return Apply(function, tuple(arguments), tuple(keywords))

    def _keyword(self) -> str | None:
        match self.upcoming.operand:
            case Name(word) | Text(word) if word and self._tokens[self._position + 1].text == "=":
                self._position += 2
                return word
        return None
