"""Any of R's objects as ours. A model goes to the family that declares its class."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .. import declarations
from ..base._errors import RCompatError, ReadError, warn
from ..robject import NULL, NUMERIC_KINDS, LimitError, RObject, check_nesting
from ._frames import data_frame
from ._language import code_of
from ._placeholder import placeholder, unknown_class
from ._values import LIST_CLASSES, atomic_value, list_value


def from_r(saved: RObject, *, strict: bool = True) -> Any:
    """The model, data or list that ``readRDS`` gives for this object.

    Parameters
    ----------
    saved
        From ``robject.read_file`` or ``robject.unserialize``.
    strict
        Whether it is an error if the object itself cannot be read. If not, it becomes an
        `RPlaceholder`, as an unreadable element of a list or column of a frame always does.
    """
    with np.errstate(all="ignore"):
        return _value(saved, 1) if strict else _part(saved, 1)


def _part(saved: RObject, depth: int) -> Any:
    try:
        return _value(saved, depth)
    except LimitError:
        raise
    except RCompatError as error:
        return placeholder(saved, error)


def _value(saved: RObject, depth: int) -> Any:
    check_nesting(depth)
    if saved is NULL:
        return None
    if reader := _declared_reader(saved):
        try:
            model = reader(saved)
        except NotImplementedError as error:
            raise ReadError(str(error)) from None
        if saved.get("problemType") is not NULL and saved.get("tuneValue") is not NULL:
            warn(
                "this model is the 'finalModel' of caret's train, which may have centred, scaled "
                "or dummy-coded its predictors; it does none of that to new rows"
            )
        return model
    if saved.kind == "language" and "formula" in saved.classes:
        return code_of(saved)
    if saved.kind not in ("list", "pairlist"):
        return atomic_value(saved)
    if "data.frame" in saved.classes:
        return data_frame(saved, lambda part: _part(part, depth + 1))
    if not set(saved.classes) <= LIST_CLASSES:
        raise unknown_class(saved)
    names = [tag or "" for tag in saved.tags] if any(saved.tags) else saved.names
    return list_value(names, [_part(part, depth + 1) for part in saved.value])


def _declared_reader(saved: RObject) -> Callable[[RObject], Any] | None:
    """By R's first class, since a subclass such as mgcv's ``gam`` predicts in its own way."""
    if not (saved.classes or saved.names) or not _may_be_a_result(saved):
        return None
    if saved.classes:
        # The package butcher puts a class of its own in front when it slims a model.
        own = [name for name in saved.classes if not name.startswith("butchered_")]
        found = declarations.class_named_in_r(own[0]) if own else None
    else:
        names = sorted(saved.names or ())
        found = next((x for x in declarations.classes() if sorted(x.r_fields) == names), None)
        found = found if found and _holds_labelled_rows(saved, found.r_fields) else None
    return found.from_r if found and found.reader else None


def _may_be_a_result(saved: RObject) -> bool:
    """Some results are numbers with a class, as pROC's areas are."""
    return saved.kind in ("list", "S4") or (saved.kind == "double" and bool(saved.classes))


def _holds_labelled_rows(saved: RObject, names: tuple[str, ...]) -> bool:
    """A user's own list may have the names of a classless model: a matrix and its rows' classes."""
    rows, classes = saved.get(names[0]), saved.get(names[-1])
    is_matrix = rows.kind in NUMERIC_KINDS and len(rows.shape) == 2
    return is_matrix and "factor" in classes.classes and rows.shape[0] == classes.length
