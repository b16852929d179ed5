"""How a formula and the data that it names differ from R's."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import rcompat
from rcompat import RCompatError, declarations
from rcompat.base import as_table
from rcompat.formula import Terms, canonical_text, expand_terms, names_in, variable_names

from .._recording._model import Step
from ._mismatch import Mismatch, doubtful, shortened
from ._tables import Cells, cell_mismatches, cells_in, columns_mismatch, quoted, row_counts

#: Beside a formula, these may be given as values or as code.
_PER_ROW = ("subset", "weights", "offset")
MODEL_ARGUMENTS = ("formula", "data", *_PER_ROW)


def terms_in(arguments: Mapping[str, Any]) -> Terms | None:
    """None if the call has no formula and data that can be read."""
    if not isinstance(arguments.get("formula"), str):
        return None
    try:
        return expand_terms(arguments["formula"], variable_names(as_table(arguments.get("data"))))
    except RCompatError:
        return None


def variables_of(terms: Terms, with_response: bool = True) -> list[str]:
    """The names that the response, the terms and the offsets use; not those of removed terms."""
    used = {position for term in terms.members for position in term} | set(terms.offsets)
    used |= {0} if with_response and terms.has_response else set()
    return list({name: None for i in sorted(used) for name in names_in(terms.expressions[i])})


def model_mismatches(
    step: Step, r: Mapping[str, Any], port: Mapping[str, Any], theirs: Terms, ours: Terms
) -> list[Mismatch]:
    if _outline(theirs) != _outline(ours):
        return [_terms_mismatch(r["formula"], port["formula"], theirs, ours)]
    names = {name for terms in (theirs, ours) for x in terms.expressions for name in names_in(x)}
    tables = [cells_in(side["data"], "data", names) for side in (r, port)]
    assert tables[0] is not None and tables[1] is not None
    used = variables_of(theirs)
    is_plain = all(quoted(name) in table.columns for name in used for table in tables if table)
    found = cell_mismatches(tables[0], tables[1])
    has_extras = any(side.get(name) is not None for name in _PER_ROW for side in (r, port))
    if is_plain and not has_extras and not any(mismatch.certain for mismatch in found):
        return found

    # What counts is the frame: rows may be left out beforehand, or by subset, or by their NA.
    frames = _frame(r, theirs), _frame(port, ours)
    if frames[1] is None and tables[0].columns.keys() - tables[1].columns.keys():
        return [columns_mismatch("`data`", [*tables[0].columns], [*tables[1].columns])]
    if frames[0] is None or frames[1] is None:
        return found or [Mismatch("argument", "the model frames cannot be compared", certain=False)]
    in_frames = cell_mismatches(frames[0], frames[1])
    for name in sorted(frames[0].columns.keys() ^ frames[1].columns.keys()):
        side = "R" if name in frames[0].columns else "the port"
        in_frames.append(Mismatch("argument", f"only {side} has {name}", "pass what R passes"))
    if not any(mismatch.certain for mismatch in in_frames):
        return in_frames or doubtful(found[:1] * (tables[0].rows == tables[1].rows))
    seen = [_rows_seen(step, frame) for frame in frames if frame]
    if seen[0].rows == seen[1].rows and seen[0].columns.keys() == seen[1].columns.keys():
        if not any(mismatch.certain for mismatch in cell_mismatches(seen[0], seen[1])):
            return doubtful(in_frames)
    is_explained = any(mismatch.certain for mismatch in found) and (
        tables[0].rows == tables[1].rows or r.get("subset") is port.get("subset") is None
    )
    first, *others = sorted(found if is_explained else in_frames, key=lambda it: not it.certain)
    counts = seen[0].rows if step.rows is None else step.rows, seen[1].rows
    if first.cause != "rows" and counts[0] != counts[1] and seen[0].rows != seen[1].rows:
        first = replace(first, cause="rows", detail=f"{row_counts(*counts)}; {first.detail}")
    return [first, *others]


def _outline(terms: Terms) -> tuple[Any, ...]:
    offsets = [terms.names[position] for position in terms.offsets]
    return terms.response_name, terms.labels, terms.intercept, offsets


def _terms_mismatch(r: str, port: str, theirs: Terms, ours: Terms) -> Mismatch:
    if canonical_text(r) == canonical_text(port):  # so '.' stands for other columns
        names = [[*map(quoted, variables_of(terms))] for terms in (theirs, ours)]
        return columns_mismatch("`data`", names[0], names[1])
    written = [shortened(canonical_text(text), 200) for text in (r, port)]
    detail = f"the formula is {written[0]} in R, but {written[1]} in the port"
    return Mismatch("argument", detail, "use R's formula, with its terms in R's order")


def _frame(arguments: Mapping[str, Any], terms: Terms) -> Cells | None:
    """The evaluated variables, without those that the formula removes."""
    per_row: dict[str, Any] = {name: arguments.get(name) for name in _PER_ROW}
    try:
        table = rcompat.model_frame(
            arguments["formula"], arguments["data"], na_action="na.pass", **per_row
        )
    except (RCompatError, NotImplementedError):
        return None
    kept = {*terms.used_names, terms.response_name, *(terms.names[i] for i in terms.offsets)}
    removed = [name for name in terms.names if name not in kept]
    return cells_in(table.drop(columns=removed, errors="ignore"), "data")


def _rows_seen(step: Step, frame: Cells) -> Cells:
    learner = declarations.learner_of(step.function)
    return frame if learner is not None and learner.takes_missing else frame.complete()
