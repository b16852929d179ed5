"""Models that R saves without their factors' levels. Their columns' names show most of them."""

from collections.abc import Sequence
from dataclasses import replace

from ..base._errors import ReadError
from ..formula import DesignSpec
from ..robject import Fields
from ._specs import SavedTerms, bare_name, check_columns


def design_by_columns(
    model: Fields, names: Sequence[str], width: int, *, names_are_exact: bool
) -> DesignSpec:
    """For a matrix without an intercept's column. ``model`` may have ``xlevels`` for any factors.

    Names that went through R's ``make.names`` are not exact, so they give no label for certain.
    """
    saved, xlevels = SavedTerms(model), model.part("xlevels")
    labels: dict[str, Sequence[str]] = {
        name: xlevels.labels(saved.r_names[name])
        for name in saved.factors
        if saved.r_names[name] in xlevels
    }
    unsaved = [name for name in saved.factors if name not in labels]
    if unsaved:
        labels = _levels_in_names(saved, labels, unsaved, names)
    terms = saved.terms
    main = {terms.names[term[0]] for term in terms.members if len(term) == 1}
    unlabelled = tuple(
        name for name in unsaved if not (names_are_exact and name in main and all(labels[name]))
    )

    def design_for(known: dict[str, Sequence[str]]) -> DesignSpec:
        frame = replace(saved.frame_spec(known), unlabelled=unlabelled)
        return saved.design_spec(frame, model.part("contrasts"), intercept_column=False)

    hidden = [name for name in terms.used_names if name in unsaved and name not in main]
    if len(hidden) > 1:
        raise ReadError(f"R did not save the levels of {' and '.join(hidden)}, nor their numbers")
    for name in hidden:  # it is only in interactions, where each level adds as many columns
        two, three = (len(design_for(labels | {name: _numbered(n)}).names) for n in (2, 3))
        labels[name] = _numbered(2 + max(width - two, 0) // max(three - two, 1))
    design = design_for(labels)
    check_columns(design, width, names)
    return design


def _numbered(count: int) -> list[str]:
    return [f"(level {number + 1})" for number in range(count)]


def _levels_in_names(
    saved: SavedTerms, known: dict[str, Sequence[str]], unsaved: list[str], names: Sequence[str]
) -> dict[str, Sequence[str]]:
    """A factor's baseline has no column, and so gets an empty label."""
    terms, blocks = saved.terms, saved.frame_spec({}).blocks
    main = [terms.names[term[0]] for term in terms.members if len(term) == 1]
    spelling = dict(zip(terms.names, terms.variable_labels))
    has_products = len(main) < len(terms.members)
    found = known | dict.fromkeys(unsaved, _numbered(2))
    # Without an intercept, the first factor has a column for its first level too.
    position, has_all = 0, not terms.intercept
    for name, following in zip(main, [*main[1:], ""]):
        if name not in saved.factors and saved.classes[name] != "logical":
            position += len(blocks.get(name, "."))
            continue
        if name in unsaved:
            own, other, ends = bare_name(name), bare_name(following), list[str]()
            for column in names[position:]:
                bare, end = bare_name(column), column[len(spelling[name]) :]
                is_other = len(other) > len(own) and bare.startswith(other)
                repeats = has_products and any(end.startswith((f"{x}:", f"{x}.")) for x in ends)
                if is_other or repeats or not bare.startswith(own):
                    break
                ends.append(end)
            found[name] = [*[""] * (not has_all), *ends]
        position += len(found.get(name, "FT")) - (not has_all)
        has_all = False
    return found
