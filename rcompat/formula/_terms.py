"""Expands a formula into terms, as R's ``terms`` does (Wilkinson and Rogers, 1973)."""

from __future__ import annotations

import functools
from collections.abc import Iterable
from functools import cached_property
from typing import TypeAlias

from ..base._errors import FormulaError
from ..base._storage import record
from ._limits import MAX_COLUMNS, MAX_EXPANSION_WORK, check_limit
from ._parser import parse_expression, parse_formula
from ._syntax import (
    Apply,
    Chain,
    Constant,
    Formula,
    Name,
    Node,
    Number,
    Parentheses,
    Text,
    Unary,
    deparse,
    names_in,
    replace_dot,
    sum_of,
)

#: Terms in order and without repeats. A term is a set of positions among the variables.
_TermList: TypeAlias = dict[frozenset[int], None]
_TERM_OPERATORS = frozenset(("+", "-", "*", "/", ":", "%in%", "^"))


@record("terms")
class Terms:
    """R's ``terms`` object.

    ``formula`` is the text with ``.`` written out. ``variables`` is the R code of each variable:
    the response first, if there is one, then all others, offsets and removed ones included.
    ``members`` lists each term's variables by their positions there.
    """

    formula: str
    variables: tuple[str, ...]
    has_response: bool
    intercept: bool
    members: tuple[tuple[int, ...], ...]

    def __str__(self) -> str:
        return self.formula

    @cached_property
    def expressions(self) -> tuple[Node, ...]:
        return tuple(map(parse_expression, self.variables))

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The variables' names in a model frame, where a plain name has no backticks."""
        return tuple(
            node.name if isinstance(node, Name) else deparse(node, "name")
            for node in self.expressions
        )

    @cached_property
    def bare_names(self) -> tuple[str, ...]:
        """The variables other than the response that are mere names, unless two names clash."""
        if len(set(self.names)) < len(self.names):
            return ()
        nodes = self.expressions[self.has_response :]
        return tuple(node.name for node in nodes if type(node) is Name)

    @cached_property
    def are_bare_names(self) -> bool:
        """Whether the terms are just the `bare_names`, one each, and there is no other variable."""
        places = range(self.has_response, len(self.variables))
        return len(self.bare_names) == len(places) and self.members == tuple(zip(places))

    @cached_property
    def variable_labels(self) -> tuple[str, ...]:
        """The variables as they appear in the names of terms and of matrix columns."""
        return tuple(deparse(node, "label") for node in self.expressions)

    @cached_property
    def labels(self) -> tuple[str, ...]:
        """R's ``term.labels``."""
        return tuple(":".join(self.variable_labels[i] for i in term) for term in self.members)

    @property
    def response_name(self) -> str | None:
        return self.names[0] if self.has_response else None

    @cached_property
    def offsets(self) -> tuple[int, ...]:
        """The positions of the ``offset()`` variables."""
        return _offsets(self.expressions, self.has_response)

    @cached_property
    def used_names(self) -> tuple[str, ...]:
        """The variables that some term holds, in the order in which the terms first name them."""
        return tuple({self.names[i]: None for term in self.members for i in term})

    @cached_property
    def has_margin(self) -> tuple[tuple[bool, ...], ...]:
        """For each variable of each term: is the rest of the term empty or within an earlier one?

        A factor is coded by contrasts where it is, and by one indicator a level where it is not.
        """
        holders = [0] * len(self.variables)  # for each variable, a bit for each earlier term
        answers = []
        for position, term in enumerate(self.members):
            before, after = [-1], [-1]
            for first, last in zip(term, reversed(term)):
                before.append(before[-1] & holders[first])
                after.append(after[-1] & holders[last])
            answers.append(tuple(bool(a & b) for a, b in zip(before, reversed(after[:-1]))))
            for variable in term:
                holders[variable] |= 1 << position
        return tuple(answers)

    def droppable(self) -> tuple[int, ...]:
        """R's ``drop.scope``: the positions of the terms that no other term contains."""
        terms = [frozenset(term) for term in self.members]
        interactions = [term for term in terms if len(term) > 1]
        return tuple(
            position
            for position, term in enumerate(terms)
            if not any(term < other for other in interactions)
        )


def expand_terms(formula: str, columns: tuple[str, ...] | None = None) -> Terms:
    """The terms of a formula. ``columns`` are the names in the data, for which ``.`` stands."""
    return _expand_terms(parse_formula(formula), columns)


@functools.lru_cache(maxsize=128)
def _expand_terms(formula: Formula, columns: tuple[str, ...] | None) -> Terms:
    return terms_of(formula, columns)


def terms_of(formula: Formula, columns: tuple[str, ...] | None) -> Terms:
    has_response = formula.response is not None
    expander = _Expander()
    if formula.response is not None:
        expander.variable(formula.response)
    if columns is not None:
        in_response = set(names_in(formula.response)) if formula.response else set()
        expander.dot = [Name(name) for name in columns if name not in in_response]
    terms = expander.expand(formula.right)
    offsets = _offsets(expander.expressions, has_response)
    kept = sorted((term for term in terms if term.isdisjoint(offsets)), key=len)
    if expander.dot:
        right = replace_dot(formula.right, sum_of(expander.dot), inside_calls=False)
        formula = Formula(formula.response, right)
    members = tuple(tuple(sorted(term)) for term in kept)
    return Terms(str(formula), tuple(expander.positions), has_response, expander.intercept, members)


def _offsets(expressions: Iterable[Node], has_response: bool) -> tuple[int, ...]:
    return tuple(
        position
        for position, node in enumerate(expressions)
        if isinstance(node, Apply) and node.function == "offset" and position >= has_response
    )


class _Expander:
    """Walks a right-hand side from the left, numbering the variables as it meets them."""

    def __init__(self) -> None:
        self.dot: list[Node] | None = None
        self.positions: dict[str, int] = {}
        self.expressions: list[Node] = []
        self.intercept = True
        self._work = 0

    def variable(self, node: Node) -> frozenset[int]:
        position = self.positions.setdefault(deparse(node), len(self.positions))
        if position == len(self.expressions):
            self.expressions.append(node)
        return frozenset((position,))

    def expand(self, node: Node, adding: bool = True) -> _TermList:
        """``adding`` is False under an odd number of minus signs, which swaps 0 and 1."""
        match node:
            case Name("."):
                if self.dot is None:
                    raise FormulaError("'.' in a formula needs data")
                check_limit(len(self.dot), MAX_COLUMNS, "terms")
                self._spend(len(self.dot))
                return dict.fromkeys(map(self.variable, self.dot))
            case Number(0 | 1) | Constant("FALSE" | "TRUE"):
                is_one = node.value == 1 if isinstance(node, Number) else node == Constant("TRUE")
                self.intercept = is_one == adding
                return {}
            case Constant("NULL"):
                return {}
            case Number() | Constant() | Text():
                raise FormulaError(
                    f"{deparse(node)} is not a term: put arithmetic in I(), and names in backticks"
                )
            case Parentheses(inner) | Unary("+", inner):
                return self.expand(inner, adding)
            case Unary("-", inner):
                self.expand(inner, not adding)
                return {}
            case Chain((base, exponent), ("^",)):
                return self._power(self.expand(base, adding), exponent)
            case Chain(_, operators) if operators[-1] in _TERM_OPERATORS:
                return self._chain(node, adding)
        return {self.variable(node): None}

    def _chain(self, chain: Chain, adding: bool) -> _TermList:
        operands, operators = chain.operands, chain.operators
        # In `a %% b %in% c`, all up to the last arithmetic operator is one variable.
        start = max(
            (i + 1 for i, op in enumerate(operators) if op not in _TERM_OPERATORS), default=0
        )
        first = Chain(operands[: start + 1], operators[:start]) if start else operands[0]
        terms = self.expand(first, adding)
        for operator, operand in zip(operators[start:], operands[start + 1 :]):
            right = self.expand(operand, adding != (operator == "-"))
            terms = self._combine(terms, operator, right)
            check_limit(len(terms), MAX_COLUMNS, "terms")
        return terms

    def _combine(self, left: _TermList, operator: str, right: _TermList) -> _TermList:
        """May change ``left``, so that a long sum takes linear time."""
        if operator == "+":
            left |= right
        elif operator == "-":
            for term in right:
                left.pop(term, None)
        elif operator == ":":
            return self._cross(left, right)
        elif operator == "%in%":
            return self._cross(left, {frozenset().union(*right): None})
        elif left and operator == "*":
            left |= right | self._cross(left, right)
        elif left:
            left |= self._cross({frozenset().union(*left): None}, right)
        return left

    def _cross(self, left: _TermList, right: _TermList) -> _TermList:
        self._spend(sum(map(len, left)) * len(right) + sum(map(len, right)) * len(left))
        crossed: _TermList = {}
        for term in left:
            crossed |= dict.fromkeys(map(term.union, right))
            check_limit(len(crossed), MAX_COLUMNS, "terms")
        return crossed

    def _power(self, base: _TermList, exponent: Node) -> _TermList:
        if not isinstance(exponent, Number) or not 2 <= exponent.value < 2**31:
            raise FormulaError(
                f"invalid power {deparse(exponent)} in the formula: put arithmetic in I()"
            )
        terms = base
        for _ in range(int(exponent.value) - 1):
            terms, previous = self._cross(base, terms), terms
            if list(terms) == list(previous):
                break
        return terms

    def _spend(self, work: int) -> None:
        self._work += work
        check_limit(self._work, MAX_EXPANSION_WORK, "steps in expanding the formula's terms")
