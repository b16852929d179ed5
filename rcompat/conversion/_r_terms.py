"""What a fit by formula leaves in R's object: terms, levels, contrasts, rows and model frame."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..base._columns import Factor
from ..base._times import counting
from ..formula import Block, DesignSpec, FrameSpec, Rows, Value, predvars_arguments
from ..formula._functions import function_named
from ..formula._syntax import Apply, Name, Node, Select, children
from ..formula._traits import traits_of
from ..robject import (
    NULL,
    RObject,
    call,
    data_frame,
    doubles,
    integers,
    list_of,
    strings,
    with_attributes,
    with_names,
)
from ._r_code import expression, formula_object
from ._to_r import index_labels, is_default, labelled, r_factor, r_times, to_r, unique_labels


def terms_object(
    spec: FrameSpec, intercept: bool | None = None, extras: Sequence[str] = ()
) -> RObject:
    """R's ``terms``. Some learners clear its ``intercept``, whatever the formula says.

    ``extras`` names the arguments, such as "offset", that joined the model frame.
    """
    terms = spec.terms
    factors = np.zeros((len(terms.variables), len(terms.members)))
    for column, (members, margins) in enumerate(zip(terms.members, terms.has_margin)):
        factors[list(members), column] = np.where(margins, 1, 2)
    by_term = with_names(integers(factors), terms.variable_labels, terms.labels)
    variables = list(zip(terms.names, terms.expressions))
    predvars = [_for_new_rows(node, spec.constants.get(name, {})) for name, node in variables]
    classes = {name: _data_class(spec, name, node) for name, node in variables}
    classes |= {f"({name})": "numeric" for name in extras}
    attributes = {
        "variables": call("list", *map(expression, terms.expressions)),
        "offset": integers(np.add(terms.offsets, 1)) if terms.offsets else NULL,
        "factors": by_term if terms.members else integers([]),
        "term.labels": strings(terms.labels),
        "order": integers([len(members) for members in terms.members]),
        "intercept": integers([terms.intercept if intercept is None else intercept]),
        "response": integers([terms.has_response]),
        "class": strings(["terms", "formula"]),
        "predvars": call("list", *predvars),
        "dataClasses": with_names(strings(classes.values()), classes),
    }
    return with_attributes(formula_of(spec), attributes)


def formula_of(spec: FrameSpec) -> RObject:
    constants = {
        name: to_r(value if np.isscalar(value) else np.asarray(value))
        for name, value in spec.scalars.items()
    }
    return formula_object(spec.terms.formula, constants)


def formula_as_given(made: RObject, spec: FrameSpec) -> RObject:
    """The formula of the call, in which a dot is not written out."""
    given, whole = made.get("formula"), formula_of(spec)
    is_formula = given.kind == "language" and given.value[0].value == "~"
    return with_attributes(given, whole.attributes) if is_formula else whole


def xlevels_object(spec: FrameSpec) -> RObject:
    return list_of({name: strings(labels) for name, labels in spec.xlevels.items()})


def contrasts_object(spec: DesignSpec) -> RObject | None:
    given = {
        name: strings(how)
        if isinstance(how, str)
        else labelled(how.values, spec.frame.levels[name].labels, how.names)
        for name, how in (spec.contrasts or {}).items()
    }
    return list_of(given) if given else None


def has_default_contrasts(spec: DesignSpec) -> bool:
    return all(
        how == ("contr.poly" if spec.frame.levels[name].ordered else "contr.treatment")
        for name, how in (spec.contrasts or {}).items()
    )


def row_labels(rows: Rows) -> list[str]:
    """The names of the kept rows. pandas' default index stands for R's 1 to n."""
    return np.delete(_selected_labels(rows), rows.omitted).tolist()


def matrix_row_labels(rows: Rows) -> list[str] | None:
    """The same for a fit to a matrix, whose rows need have no names."""
    return None if is_default(rows.source) else row_labels(rows)


def by_row(values: pd.Series | None, rows: Rows) -> RObject:
    """A value for each kept row, under R's names; NULL for None."""
    return NULL if values is None else with_names(to_r(values.array), row_labels(rows))


def na_action_object(rows: Rows) -> RObject | None:
    if not rows.n_dropped:
        return None
    dropped = with_names(integers(rows.omitted + 1), _selected_labels(rows)[rows.omitted])
    return with_attributes(dropped, {"class": strings("exclude" if rows.pads else "omit")})


def model_frame_object(
    variables: Mapping[str, Value], terms: RObject, rows: Rows, spec: FrameSpec | None = None
) -> RObject:
    """``spec`` tells which numbers are dates, times or durations."""
    units, durations = (spec.units, spec.durations) if spec else ({}, ())
    columns = {
        name: r_times(counting(x, units[name], name in durations))
        if name in units and isinstance(x, np.ndarray)
        else _variable(x)
        for name, x in variables.items()
    }
    classes = terms.attribute("dataClasses")
    for name, kind in zip(classes.names or (), classes.value or ()):
        if kind == "nmatrix.1" and name in columns:
            columns[name] = doubles(columns[name].doubles()[:, None])
    frame = data_frame(columns, row_labels(rows))
    return with_attributes(frame, {"terms": terms, "na.action": na_action_object(rows) or NULL})


def _selected_labels(rows: Rows) -> Any:
    index = rows.selected_index + 1 if is_default(rows.source) else rows.selected_index
    return np.array(unique_labels(index_labels(index)), dtype=object)


def _variable(value: Value) -> RObject:
    if isinstance(value, Block):
        matrix = labelled(value.values, None, value.names)
        survival = {"type": strings("right"), "class": strings("Surv")}
        return with_attributes(matrix, survival) if value.is_survival else matrix
    return r_factor(value) if isinstance(value, Factor) else doubles(value)


def _data_class(spec: FrameSpec, name: str, node: Node) -> str:
    if name in spec.blocks:
        return f"nmatrix.{len(spec.blocks[name])}"
    if (levels := spec.levels.get(name)) is not None:
        return "ordered" if levels.ordered else "character" if levels.from_text else levels.kind
    if name in spec.unlabelled:
        return "factor"
    if _is_matrix(node):
        return "nmatrix.1"
    return "other" if name in spec.units or _keeps_time(node, spec) else "numeric"


def _is_matrix(node: Node) -> bool:
    """Whether R's value is a matrix, as that of ``scale(x)`` is, though it has but one column."""
    if isinstance(node, Apply):
        traits = traits_of(function_named(node.function))
        if traits.keeping or node.function == "cbind":
            return True
        keeps_shape = traits.cellwise or traits.suffixes is not None or node.function == "ifelse"
        return keeps_shape and any(map(_is_matrix, node.arguments[:1]))
    return not isinstance(node, Select) and any(map(_is_matrix, children(node)))


def _keeps_time(node: Node, spec: FrameSpec) -> bool:
    """Whether R's value is a date, a time or a duration, which it does not count as numeric."""
    if isinstance(node, Apply) and node.function not in ("I", "abs", "round"):
        return node.function in ("as.Date", "as.POSIXct", "difftime", "as.difftime")
    if isinstance(node, Name):
        return node.name in spec.units
    return any(_keeps_time(part, spec) for part in children(node))


def _for_new_rows(node: Node, constants: dict[str, Any]) -> RObject:
    """The variable's call, with what it has learned from the training rows as arguments."""
    code, rewritten = expression(node), predvars_arguments(node, constants)
    if rewritten is None:
        return code
    given = list(zip(code.tags, code.value))[: 1 + rewritten.n_kept]
    pairs = [(tag, value) for tag, value in given if tag not in rewritten.arguments]
    pairs += [(tag, to_r(value)) for tag, value in rewritten.arguments.items()]
    code.tags, code.value = [tag for tag, _ in pairs], [value for _, value in pairs]
    return code
