"""A saved model's ``terms``, levels and contrasts as the specs that build new rows."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..base._columns import LOGICAL, Levels
from ..base._errors import ReadError
from ..formula import Block, Contrast, DesignSpec, FrameSpec, Terms, canonical_text
from ..formula._contrasts import choose_contrasts
from ..formula._limits import MAX_COLUMNS
from ..formula._matrix_functions import polynomial_suffixes
from ..formula._syntax import Apply, Name, Node, Number
from ..robject._objects import NUMERIC_KINDS, Fields, RObject, labels_of, levels_of, require
from ._language import argument_of, code_of, function_of

_FACTOR_CLASSES = ("factor", "ordered", "character")


class SavedTerms:
    """R's ``terms``. Its variables go by position, since R and we may spell a name differently."""

    def __init__(self, model: Fields) -> None:
        saved = model["terms"]
        self._attributes = attributes = Fields(saved.attributes, "the model's terms")
        attributes.check(attributes["variables"].kind == "language", "variables")
        variables = tuple(canonical_text(code_of(x)) for x in attributes["variables"].value[1:])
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
                blocks[name] = _suffixes(node, int(matrix[1]), constants.get(name, {}))
        return FrameSpec(self.terms, levels, blocks, constants)

    def design_spec(self, frame: FrameSpec, saved: Fields, intercept_column: bool) -> DesignSpec:
        """``saved`` holds R's contrasts; a factor without one gets R's default."""
        coded = {name: x for name, x in frame.levels.items() if name != self.terms.response_name}
        names = [name for name in coded if self.r_names[name] in saved]
        given = {name: _contrast(saved, self.r_names[name], len(coded[name])) for name in names}
        named = {name: how for name, how in given.items() if isinstance(how, str)}
        intercept = self.terms.intercept
        contrasts = choose_contrasts(coded, named) | given
        return DesignSpec(frame, contrasts, intercept, intercept and intercept_column)

    def _constants(self) -> dict[str, dict[str, Any]]:
        """R writes what ``poly`` and ``scale`` have learned into the calls of ``predvars``."""
        calls = self._attributes.get("predvars")
        found: dict[str, dict[str, Any]] = {}
        for name, call in zip(self.terms.names, calls.value[1:] if calls.tags else ()):
            if function_of(call) == "poly" and argument_of(call, "coefs").kind == "list":
                found[name] = {"coefs": _recurrences(argument_of(call, "coefs"))}
            elif function_of(call) == "scale":
                given = {key: argument_of(call, key) for key in ("center", "scale")}
                found[name] = {key: x.doubles() for key, x in given.items() if x.kind == "double"}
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
    terms, factors = design.terms, design.contrasts or {}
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


def _contrast(saved: Fields, name: str, levels: int) -> Contrast:
    if labels_of(saved[name]):
        return saved.labels(name, 1)[0]
    saved.check(saved[name].kind in NUMERIC_KINDS and saved[name].length, name)
    return Block(saved.numbers(name, levels, None), saved[name].dimnames(1))


def _recurrences(coefs: RObject) -> tuple[tuple[Any, Any], ...]:
    found = []
    for part in [coefs] if coefs.names and "alpha" in coefs.names else coefs.value:
        fields = Fields.of(part, "a poly() term")
        alpha = fields.numbers("alpha", None)
        fields.check(len(alpha), "alpha")
        found.append((alpha, fields.numbers("norm2", len(alpha) + 2)))
    require(len({len(alpha) for alpha, _ in found}) == 1, "a poly() term has no single degree")
    return tuple(found)


def _suffixes(node: Node, width: int, constants: Mapping[str, Any]) -> tuple[str, ...]:
    """The names of a matrix variable's columns, of which ``terms`` has only the number."""
    names: Sequence[str] = ()
    match node:
        case Apply("scale" | "I" | "offset", (inner, *_), _):
            return _suffixes(inner, width, {})
        case Apply("cbind", parts, keywords):
            names = [k or (x.name if isinstance(x, Name) else "") for k, x in zip(keywords, parts)]
        case Apply("poly", parts, keywords):
            given = sum(not k and not isinstance(x, Number) for k, x in zip(keywords, parts))
            count = len(constants["coefs"]) if "coefs" in constants else given
            for degree in range(1, min(width, 100) + 1):
                if 1 < count <= 100 and math.comb(degree + count, count) - 1 == width:
                    names = polynomial_suffixes(count, degree)
    if len(names) == width and any(names):
        return tuple(names)
    return tuple(str(column + 1) for column in range(width))
