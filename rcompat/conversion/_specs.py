"""A saved model's ``terms``, levels and contrasts as the specs that build new rows."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..base._columns import LOGICAL, Levels
from ..base._errors import FormulaError, ReadError
from ..formula import (
    Block,
    Contrast,
    DesignSpec,
    FrameSpec,
    Terms,
    canonical_text,
    constants_in_predvars,
    matrix_suffixes,
    names_in,
)
from ..formula._contrasts import choose_contrasts
from ..formula._limits import MAX_COLUMNS
from ..robject import (
    NULL,
    NUMERIC_KINDS,
    Fields,
    RObject,
    call,
    check_nesting,
    labels_of,
    levels_of,
    require,
    symbol,
)
from ._language import code_of

_FACTOR_CLASSES = ("factor", "ordered", "character")


class SavedTerms:
    """R's ``terms``. Its variables go by position, since R and we may spell a name differently."""

    def __init__(self, model: Fields) -> None:
        saved = model["terms"]
        self._attributes = attributes = Fields(saved.attributes, "the model's terms")
        attributes.check(attributes["variables"].kind == "language", "variables")
        parts = attributes["variables"].value[1:]
        if attributes.flag("response") and parts and (name := _name_if_unknown(parts[0])):
            attributes.check(saved.kind == "language" and saved.length == 3, "response")
            parts, saved = [name, *parts[1:]], call("~", name, saved.value[2])
        variables = tuple(canonical_text(code_of(x)) for x in parts)
        attributes.check(variables, "variables")
        members: tuple[tuple[int, ...], ...] = ()
        if attributes["factors"].length:
            by_term = attributes.numbers("factors", len(variables), None).T
            members = tuple(tuple(np.flatnonzero(term).tolist()) for term in by_term)
            attributes.check(all(members), "factors")
        switches = attributes.flag("response"), attributes.flag("intercept")
        if switches[0] and any(len(term) > 1 and term[0] == 0 for term in members):
            raise ReadError("the response is part of an interaction, so new rows cannot be built")
        self.terms = Terms(canonical_text(code_of(saved)), variables, *switches, members)
        classes, saved_names = attributes.labels("dataClasses"), attributes["dataClasses"].names
        attributes.check(saved_names and len(classes) >= len(variables), "dataClasses")
        #: Each variable's type in training, and its name in R's other fields, by our name.
        self.classes = dict(zip(self.terms.names, classes))
        self.r_names = dict(zip(self.terms.names, saved_names or ()))

    @property
    def response_class(self) -> str | None:
        return self.classes[self.terms.names[0]] if self.terms.has_response else None

    @property
    def factors(self) -> list[str]:
        """The predictors that are factors or text."""
        names = self.terms.names[self.terms.has_response :]
        return [name for name in names if self.classes[name] in _FACTOR_CLASSES]

    def levels_in(self, xlevels: Fields) -> dict[str, Sequence[str]]:
        return {name: xlevels.labels(self.r_names[name]) for name in self.factors}

    def frame_spec(self, labels: Mapping[str, Sequence[str]]) -> FrameSpec:
        """``labels`` holds the levels of the factors."""
        levels: dict[str, Levels] = {}
        blocks: dict[str, tuple[str, ...]] = {}
        constants = self._constants()
        for name, node in zip(self.terms.names, self.terms.expressions):
            kind = self.classes[name]
            if name in labels:
                levels[name] = levels_of(labels[name], kind == "ordered")
            elif kind == "logical":
                levels[name] = LOGICAL
            elif (matrix := re.fullmatch(r"nmatrix\.([0-9]{1,6})", kind)) and int(matrix[1]) > 1:
                self._attributes.check(int(matrix[1]) <= MAX_COLUMNS, "dataClasses")
                blocks[name] = matrix_suffixes(node, int(matrix[1]), constants.get(name, {}))
        return FrameSpec(self.terms, levels, blocks, constants, scalars=self._scalars())

    def design_spec(self, frame: FrameSpec, saved: Fields, intercept_column: bool) -> DesignSpec:
        """``saved`` holds R's contrasts; a factor without one gets R's default."""
        coded = {name: x for name, x in frame.levels.items() if name != self.terms.response_name}
        names = [name for name in coded if self.r_names[name] in saved]
        given = {name: _contrast(saved, self.r_names[name], len(coded[name])) for name in names}
        named = {name: how for name, how in given.items() if isinstance(how, str)}
        intercept = self.terms.intercept
        contrasts = choose_contrasts(coded, named) | given
        return DesignSpec(frame, contrasts, intercept, intercept and intercept_column)

    def _scalars(self) -> dict[str, Any]:
        """Single numbers that the formula names, if it was saved with the frame that had them."""
        home = self._attributes.get(".Environment")
        variables = home.value.variables if home.kind == "environment" else {}
        inner = {name for node in self.terms.expressions for name in names_in(node)}
        return {
            name: value.doubles().item()
            for name in sorted(inner - set(self.terms.names))
            if (value := variables.get(name, NULL)).kind in ("integer", "double")
            if value.length == 1 and not value.classes
        }

    def _constants(self) -> dict[str, dict[str, Any]]:
        """R writes what a function has learned from the training rows into ``predvars``."""
        calls = [code for _, code in self._attributes.get("predvars").items()[1:]]
        found: dict[str, dict[str, Any]] = {}
        for name, node, code in zip(self.terms.names, self.terms.expressions, calls):
            arguments = {tag: _plain(value) for tag, value in code.items() if tag}
            if constants := constants_in_predvars(node, arguments.get):
                found[name] = constants
        return found


def design_of(model: Fields, intercept_column: bool, **options: Any) -> DesignSpec:
    """For a model that has R's usual fields. ``options`` go to its `FrameSpec`."""
    saved = SavedTerms(model)
    frame = replace(saved.frame_spec(saved.levels_in(model.part("xlevels"))), **options)
    return saved.design_spec(frame, model.part("contrasts"), intercept_column)


def check_columns(design: DesignSpec, count: int, names: Sequence[str] | None = None) -> None:
    """Give ``names`` where R keeps no contrasts: other than the usual ones show only in those."""
    ours = design.names
    require(len(ours) == count, f"the formula makes {len(ours)} columns, but the model has {count}")
    terms, factors = design.terms, set(design.contrasts or ()) - set(design.frame.unlabelled)
    for our_name, saved_name, term in zip(ours, names or (), design.assign.tolist()):
        is_coded = all(terms.names[variable] in factors for variable in terms.members[term - 1])
        if is_coded and not bare_name(saved_name).startswith(bare_name(our_name)):
            raise ReadError(
                f"the model has the column '{saved_name}' in place of '{our_name}': it was fitted "
                "with contrasts that R did not save"
            )


def bare_name(name: str) -> str:
    """What is left of a name whether or not it went through R's ``make.names``."""
    return re.sub(r"[^A-Za-z0-9]", "", name).lstrip("X")


def _name_if_unknown(response: RObject) -> RObject | None:
    """New rows have no response, so one that needs a function which we lack can be a mere name."""
    code = code_of(response)
    try:
        canonical_text(code)
    except FormulaError:
        return symbol(code)
    return None


def _contrast(saved: Fields, name: str, levels: int) -> Contrast:
    if labels_of(saved[name]):
        return saved.labels(name, 1)[0]
    saved.check(saved[name].kind in NUMERIC_KINDS and saved[name].length, name)
    return Block(saved.numbers(name, levels, None), saved[name].dimnames(1))


def _plain(argument: RObject, depth: int = 1) -> Any:
    """A constant in a call as arrays, dicts and lists; None for code and for text."""
    check_nesting(depth)
    if argument.kind == "list":
        parts = [_plain(part, depth + 1) for part in argument.value]
        return dict(zip(argument.names, parts)) if argument.names else parts
    if argument.kind == "logical":
        return argument.doubles() != 0
    return argument.doubles() if argument.kind in NUMERIC_KINDS else None
