"""The protocol's preparation: from a user's table and formula to a `Problem`."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from rcompat.base import Column, Factor, Ints, as_factor, as_table, is_na
from rcompat.formula import Block, Terms, build_frame, expand_terms, names_in, quote_name

from .._errors import InputError
from ._tasks import Problem

_FEWEST_LEVELS_OF_AN_IDENTIFIER = 11


def columns_in_use(formula: str, names: Sequence[str]) -> list[str]:
    """The columns that the response or some term needs; not those that are only removed."""
    return _columns_of(_terms(formula, names), names)


def prepare(name: str, data: Any, formula: str, notes: Sequence[str] = ()) -> tuple[Problem, Ints]:
    """The problem, and the positions of the input's rows that it keeps.

    Variables are computed here, once, and renamed as ``read.csv`` would: several of R's learners
    cannot take a call or a backticked name in a formula.
    """
    table = as_table(data)
    terms = _terms(formula, table.names)
    notes = list(notes)
    if "Id" in table and "Id" in expand_terms(formula, table.names).used_names:
        if "Id" not in terms.used_names:
            notes.append("Column Id is left out, as in the protocol.")
    variables = _evaluate(terms, table)
    incomplete = np.logical_or.reduce([is_na(c) for parts in variables for c in parts.values()])
    kept = np.flatnonzero(~incomplete)
    if len(kept) == 0:
        empty = [n for parts in variables for n, column in parts.items() if is_na(column).all()]
        cause = f"{empty[0]} has no values" if empty and len(table) else "no row is complete"
        raise InputError(f"{name}: {cause}")

    safe_names: dict[str, str] = {}
    columns: dict[str, Column] = {}
    for position, parts in enumerate(variables):
        for label, whole in parts.items():
            column = _checked(name, label, whole[kept], position == 0, notes)
            if column is not None:
                safe_names[label] = _syntactic(label, columns)
                columns[safe_names[label]] = column
    problem = Problem(
        name,
        _formula_on(terms, [[safe_names[n] for n in p if n in safe_names] for p in variables]),
        columns,
        {
            "formula": formula,
            "rows": len(kept),
            "dropped_rows": len(table) - len(kept),
            "columns": {label: _type_text(columns[safe]) for label, safe in safe_names.items()},
            "notes": notes,
        },
    )
    return problem, kept


def _terms(formula: str, names: Sequence[str]) -> Terms:
    """The formula's terms, with only the variables that they use."""
    terms = expand_terms(formula, tuple(name for name in names if name != "Id"))
    if not terms.has_response:
        raise InputError(f"the formula {formula!r} has no response; write it as 'y ~ .'")
    if terms.offsets:
        raise InputError("most learners have no offset, so the protocol takes none")
    for expression in terms.expressions:
        for column in names_in(expression):
            if column not in names and column not in ("T", "F", "pi"):
                shown = ", ".join(map(quote_name, names[:30])) + ", ..." * (len(names) > 30)
                raise InputError(f"the formula names {column}, but the columns are: {shown}")
    members = [term for term in terms.members if term != (0,)]
    used = sorted({0}.union(*members))
    renumbered = tuple(tuple(map(used.index, term)) for term in members)
    variables = tuple(terms.variables[position] for position in used)
    return Terms(terms.formula, variables, True, terms.intercept, renumbered)


def _columns_of(terms: Terms, names: Sequence[str]) -> list[str]:
    wanted = {column for expression in terms.expressions for column in names_in(expression)}
    return [name for name in names if name in wanted]


def _evaluate(terms: Terms, table: Any) -> list[dict[str, Column]]:
    """Each variable's columns by name: one, unless it is a matrix such as ``poly(x, 2)``."""
    formula = f"{terms.variables[0]} ~ {' + '.join(terms.variables[1:]) or '1'}"
    frame = build_frame(formula, table, na_action="na.pass")
    if isinstance(frame.response, Block) or frame.response is None:
        raise InputError("the response must be a single column")
    variables = [{terms.names[0]: frame.response}]
    for name, value in frame.columns.items():
        if isinstance(value, Block):
            variables.append(
                {name + end: x.copy() for end, x in zip(value.suffixes, value.values.T)}
            )
        else:
            variables.append({name: value})
    return variables


def _checked(
    dataset: str, name: str, column: Column, is_response: bool, notes: list[str]
) -> Column | None:
    """The column as the engines get it, or None if it has a single value."""
    if isinstance(column, Factor):
        if is_response or column.levels.kind != "logical":
            column = as_factor(column, name).drop_unused()
        if is_response and "" in column.levels.labels:
            raise InputError(
                f"{dataset}: a class of {name} has an empty name; make it NA or name it"
            )
        distinct = int(np.count_nonzero(column.counts()))
        if distinct >= _FEWEST_LEVELS_OF_AN_IDENTIFIER and distinct > len(column) / 2:
            fix = (
                "" if is_response else f"; leave it out with '- {quote_name(name)}' in the formula"
            )
            raise InputError(
                f"{dataset}: {name} would be a factor with {distinct} levels in {len(column)} "
                f"rows, so it looks like an identifier or free text{fix}"
            )
    else:
        if np.isinf(column).any():
            raise InputError(f"{dataset}: {name} has infinite values")
        distinct = len(np.unique(column))
        if is_response and distinct == 2:
            notes.append(
                f"The response {name} has two values but is numeric, so this is regression. "
                "Make it a factor (--factor) to classify."
            )
        if not is_response and len(column) > 20 and (np.diff(column) == 1).all():
            notes.append(f"{name} counts the rows. If it is an identifier, leave it out.")
    if distinct > 1:
        return column
    if is_response:
        raise InputError(f"{dataset}: the response {name} has a single value")
    notes.append(f"Column {name} has a single value and is left out.")
    return None


def _syntactic(name: str, taken: Iterable[str]) -> str:
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    safe = re.sub(r"[^A-Za-z0-9_.]", ".", plain)[:100]
    if not safe[:1].isalpha() or quote_name(safe) != safe:
        safe = f"X{safe}"
    while safe in taken:
        safe += ".1"
    return safe


def _formula_on(terms: Terms, columns: list[list[str]]) -> str:
    members = [term for term in terms.members if all(columns[position] for position in term)]
    if not members:
        raise InputError("no predictor with more than one value is left")
    if all(len(term) == 1 for term in members) and len(members) == sum(map(bool, columns[1:])):
        right = "."
    else:
        codes = [names[0] if len(names) == 1 else f"({' + '.join(names)})" for names in columns]
        right = " + ".join(":".join(codes[position] for position in term) for term in members)
    return f"{columns[0][0]} ~ {right}{'' if terms.intercept else ' - 1'}"


def _type_text(column: Column) -> str:
    if not isinstance(column, Factor):
        return "numeric"
    if column.levels.kind == "logical":
        return "logical"
    labels = column.levels.labels
    shown = ", ".join(labels[:6]) + ", ..." * (len(labels) > 6)
    return f"{'ordered ' * column.levels.ordered}factor with {len(labels)} levels: {shown}"
