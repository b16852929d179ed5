"""R's ``update``, of a formula and of a fitted model."""

import importlib
from collections.abc import Container
from typing import Any, TypeVar

from ..base._call import Call, Model, r_function
from ..base._errors import ArgumentError
from ..base._table import as_table
from ..formula import expand_terms, update_formula, variable_names

_Updated = TypeVar("_Updated", bound=Model | str)


@r_function("stats::update")
def update(object: _Updated, formula_: str | None = None, **changes: Any) -> _Updated:
    """R's ``update``: a changed formula, or a model fitted again with changed arguments.

    Parameters
    ----------
    object : str or model
        A formula, or a fit that has its ``call``.
    formula_ : str, optional
        The new formula, in which ``.`` stands for what the old one had on that side.
    **changes
        Arguments of the function that made the fit. None puts one back to its default. A pickled
        model does not keep its data, so it needs ``data``.

    Returns
    -------
    str or model
        Of the same kind as ``object``.
    """
    formula = changes.pop("formula", None) if formula_ is None else formula_
    if isinstance(object, str):
        if changes or formula is None:
            raise TypeError("update() of a formula takes one other formula and nothing else")
        return update_formula(object, formula)  # type: ignore[return-value]
    call = getattr(object, "call", None)
    if not isinstance(call, Call):
        raise TypeError(f"update() does not apply to {type(object).__name__}")
    earlier = kept_arguments(object, changes) | getattr(object, "_restart", {})
    arguments = earlier | changes
    if formula is not None:
        if "formula" not in call.arguments:
            raise ArgumentError("this model was not fitted by a formula")
        data = as_table(call.arguments.get("data", arguments.get("data")))
        old = expand_terms(call.arguments["formula"], variable_names(data)).formula
        arguments["formula"] = update_formula(old, formula)
    function = getattr(importlib.import_module("rcompat"), call.function)
    reset = {name for name, value in changes.items() if value is None and name in earlier}
    return function(**{name: value for name, value in arguments.items() if name not in reset})


def kept_arguments(fit: Any, given: Container[str] = ()) -> dict[str, Any]:
    """The arguments of a fit's call, which must be whole but for those that are ``given``."""
    if fit.call is None:
        raise ArgumentError("this model has no call, so it cannot be fitted again")
    if absent := [name for name in fit.call._left_out if name not in given]:
        raise ArgumentError(f"a stored model does not keep {absent}; pass them to update() first")
    return fit.call.arguments
